//! The stage that lets a result leave only within its size, true to its schema, and without secrets.

use super::definition::{Definition, OutputKind};
use super::run::Finished;
use super::shorten::TokenLimit;
use crate::call::{Block, Content, Denial, Format, Reply, ResourceContent};
use crate::redact::Redactor;
use crate::sources::Output;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::limits::Limits;

/// For one result.
pub struct Checker<'r> {
    limits: Limits,
    pub most_tokens: TokenLimit,
    pub redactor: &'r Redactor,
}

/// `limits` are the server's.
pub fn check(finished: Finished, limits: Limits, redactor: &Redactor) -> Result<Reply, Denial> {
    let (definition, output) = finished.into_parts();
    let limits = limits.with(definition.limits);
    let most_tokens = TokenLimit(limits.result_tokens);
    Checker { limits, most_tokens, redactor }.reply(definition, output).map_err(|denial| {
        if definition.subject.writes { denial.after_a_successful_write() } else { denial }
    })
}

impl Checker<'_> {
    fn reply(&self, definition: &Definition, output: Output) -> Result<Reply, Denial> {
        match (&definition.output_kind, output) {
            (OutputKind::Structure { wrapper }, Output::Json { json, mut beside }) => {
                let json = self.own_json(definition, json, wrapper.as_deref())?;
                if !beside.is_empty() {
                    self.check_size(json.len() + beside.iter().map(Content::size).sum::<usize>())?;
                    self.check_blocks(beside.iter_mut())?;
                }
                Ok(Reply::Structured { json, beside })
            }
            (OutputKind::Structure { wrapper }, Output::Fetched(mut fetched)) => {
                let json = self.tool_result(definition, &mut fetched, wrapper.as_deref())?;
                self.check_blocks(fetched.beside.iter_mut())?;
                Ok(Reply::Structured { json, beside: fetched.beside })
            }
            #[cfg(feature = "_steps")]
            (OutputKind::Structure { wrapper }, Output::Fitting(json))
                if !self.must_edit(definition, json.as_str()) =>
            {
                let json = self.fitting_json(definition, json, wrapper.as_deref())?;
                Ok(Reply::Structured { json, beside: Vec::new() })
            }
            #[cfg(feature = "_steps")]
            (_, Output::Fitting(json)) => {
                let fetched = super::structure::parse_to_edit(json.as_str(), self.limits)?;
                self.reply(definition, Output::Fetched(Box::new(fetched)))
            }
            (OutputKind::Resource { mime_type }, Output::Fetched(mut fetched)) => {
                let data = self.fetched_json(definition, &mut fetched)?;
                self.check_size(data.len())?;
                let mime_type = mime_type.clone();
                Ok(Reply::Resource(ResourceContent { data, format: Format::Json, mime_type }))
            }
            (OutputKind::Content, Output::Content(mut blocks)) => {
                if !definition.subject.writes && self.most_tokens.0 > 0 {
                    // First, since half a secret would no longer be found.
                    for block in &mut blocks {
                        if let Block::Text(text) = &mut block.0 {
                            self.redactor.redact(text);
                        }
                    }
                    self.most_tokens.shorten_blocks(&mut blocks);
                }
                self.check_blocks(blocks.iter_mut())?;
                Ok(Reply::Content(blocks))
            }
            (OutputKind::Resource { mime_type }, Output::Resource(mut content)) => {
                self.check_size(content.data.len())?;
                self.redact_resource(&mut content)?;
                content.mime_type = content.mime_type.or(mime_type.clone());
                Ok(Reply::Resource(content))
            }
            (OutputKind::Messages { description }, Output::Messages(mut messages)) => {
                self.check_blocks(messages.iter_mut().map(|message| &mut message.content))?;
                Ok(Reply::Prompt { description: description.clone(), messages })
            }
            // The limit on size does not apply, since the list is sent a page at a time.
            (OutputKind::Instances, Output::Instances(mut instances)) => {
                for instance in &mut instances {
                    self.redactor.redact(&mut instance.uri);
                    self.redactor.redact(&mut instance.title);
                }
                Ok(Reply::Instances(instances))
            }
            (OutputKind::Completions, Output::Completions(mut values)) => {
                self.check_size(serde_json::to_string(&values).map_or(0, |json| json.len()))?;
                for value in &mut values {
                    self.redactor.redact(value);
                }
                Ok(Reply::Completions(values))
            }
            _ => Err(Denial::mismatched_output()),
        }
    }

    pub(super) fn check_size(&self, bytes: usize) -> Result<(), Denial> {
        if bytes > self.limits.result_bytes {
            return Err(Denial::too_large("result_bytes", self.limits.result_bytes));
        }
        Ok(())
    }

    fn check_blocks<'a>(
        &self,
        blocks: impl Iterator<Item = &'a mut Content>,
    ) -> Result<(), Denial> {
        let mut bytes = 0;
        for content in blocks {
            bytes += content.size();
            self.check_size(bytes)?;
            match &mut content.0 {
                Block::Text(text) => self.redactor.redact(text),
                Block::Image { base64, mime_type } | Block::Audio { base64, mime_type } => {
                    self.check_binary(base64)?;
                    self.redactor.redact(mime_type);
                }
                Block::Link { uri, name } => {
                    self.redactor.redact(uri);
                    self.redactor.redact(name);
                }
                Block::Embedded { uri, content } => {
                    self.redactor.redact(uri);
                    self.redact_resource(content)?;
                }
            }
        }
        Ok(())
    }

    fn redact_resource(&self, content: &mut ResourceContent) -> Result<(), Denial> {
        if let Some(mime_type) = &mut content.mime_type {
            self.redactor.redact(mime_type);
        }
        match content.format {
            Format::Base64 => self.check_binary(&content.data)?,
            Format::Text | Format::Json => self.redactor.redact(&mut content.data),
        }
        Ok(())
    }

    /// Binary data would not survive an edit, so it is withheld whole.
    fn check_binary(&self, base64: &str) -> Result<(), Denial> {
        if self.redactor.finds_in_base64(base64) {
            let reason = "The result holds one of the server's secret settings.";
            return Err(Denial::built_in(BuiltIn::NotPermitted).with(reason));
        }
        Ok(())
    }
}
