//! The stage that lets a result leave only within its size, true to its schema, and without secrets.

use super::definition::{Definition, OutputKind};
use super::run::Finished;
use crate::call::{Block, Content, Denial, Format, Reply, ResourceContent};
use crate::redact::Redactor;
use crate::sources::Output;
use serde_json::Value;
use std::sync::Arc;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::schema::Problem;

pub struct Checker {
    /// The limit `result_bytes`.
    pub most_bytes: usize,
    pub redactor: Arc<Redactor>,
}

impl Checker {
    pub fn check(&self, finished: Finished) -> Result<Reply, Denial> {
        let (definition, output) = finished.into_parts();
        self.reply(definition, output).map_err(|denial| {
            if definition.subject.writes { denial.after_a_successful_write() } else { denial }
        })
    }

    fn reply(&self, definition: &Definition, output: Output) -> Result<Reply, Denial> {
        match (&definition.output_kind, output) {
            (OutputKind::Structure { wrapper }, Output::Json(json)) => {
                Ok(structured(wrapper, self.own_json(definition, json)?))
            }
            (OutputKind::Structure { wrapper }, Output::Fetched(value)) => {
                Ok(structured(wrapper, self.fetched_json(definition, value)?))
            }
            (OutputKind::Content, Output::Content(mut blocks)) => {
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
            _ => Err(Denial::internal(format_args!("event=mismatched_output"))),
        }
    }

    fn check_size(&self, bytes: usize) -> Result<(), Denial> {
        if bytes > self.most_bytes {
            return Err(Denial::too_large("result_bytes", self.most_bytes));
        }
        Ok(())
    }

    /// A handler's result. If it breaks the schema, the fault is the server's.
    fn own_json(
        &self,
        definition: &Definition,
        json: serde_json::Result<String>,
    ) -> Result<String, Denial> {
        // Only the count is logged: a problem's path may hold a key that is itself a value.
        let invalid = |problems: usize| {
            let tool = &definition.subject.name;
            Denial::internal(format_args!("event=invalid_output tool={tool} problems={problems}"))
                .with("Its result does not fit the tool's output schema.")
        };
        let mut json = json.map_err(|_| invalid(0))?;
        self.check_size(json.len())?;
        let mut value: Value = serde_json::from_str(&json).map_err(|_| invalid(0))?;
        // The text is searched too, since parsing drops all but the last of a repeated key.
        if self.redactor.may_find(&json)
            && (self.redactor.redact_json(&mut value) || self.redactor.finds_in_json_text(&json))
        {
            json = value.to_string();
        }
        validate(definition, &value).map_err(|problems| invalid(problems.len()))?;
        Ok(json)
    }

    /// Another system's data. If it breaks the schema, the caller is told where.
    fn fetched_json(&self, definition: &Definition, mut value: Value) -> Result<String, Denial> {
        let mut json = value.to_string();
        if self.redactor.may_find(&json) && self.redactor.redact_json(&mut value) {
            json = value.to_string();
        }
        if let Err(problems) = validate(definition, &value) {
            let first = problems.first().map(Problem::to_string).unwrap_or_default();
            let reason = format!("Its answer does not fit the declared output: {first}.");
            return Err(Denial::built_in(BuiltIn::UpstreamError).with(reason));
        }
        self.check_size(json.len())?;
        Ok(json)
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

fn validate(definition: &Definition, value: &Value) -> Result<(), Vec<Problem>> {
    let schemas = &definition.contract.schemas;
    match definition.contract.output {
        Some(output) if !schemas.accepts(output, value) => Err(schemas.problems(output, value)),
        _ => Ok(()),
    }
}

fn structured(wrapper: &Option<String>, json: String) -> Reply {
    Reply::Structured(match wrapper {
        Some(key) => format!("{{\"{key}\":{json}}}"),
        None => json,
    })
}
