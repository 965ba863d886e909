//! Resources and prompts whose text is in the spec.

use super::{Output, Source, Work};
use crate::call::{Content, Denial, Fault, Message, ResourceContent};
use crate::engines::Engines;
use crate::settings::Settings;
use crate::util::BoxFuture;
use serde_json::Value;
use std::sync::Arc;
use toolcharter_common::manifest;
use toolcharter_common::template::TextTemplate;

pub struct FixedContent(pub ResourceContent);

impl Source for FixedContent {
    fn run<'a>(&'a self, _: Work<'a>) -> BoxFuture<'a, Result<Output, Denial>> {
        Box::pin(async { Ok(Output::Resource(self.0.clone())) })
    }
}

/// Renders one definition's templates. They see no secret setting.
pub struct Renderer {
    pub definition: String,
    pub settings: Arc<Settings>,
    pub engines: Engines,
}

impl Renderer {
    fn render(&self, template: &TextTemplate, arguments: &Value) -> Result<String, Denial> {
        (self.engines.prose)(template, arguments, &self.settings.shown).map_err(|error| {
            Denial::internal(format_args!("event=template_failed definition={}", self.definition))
                .caused_by(Fault::new(error.0))
        })
    }
}

pub struct TemplatedContent {
    pub renderer: Renderer,
    pub template: TextTemplate,
}

impl Source for TemplatedContent {
    fn run<'a>(&'a self, work: Work<'a>) -> BoxFuture<'a, Result<Output, Denial>> {
        Box::pin(async move {
            let text = self.renderer.render(&self.template, &work.arguments)?;
            Ok(Output::Resource(ResourceContent::text(text)))
        })
    }
}

pub struct TemplatedMessages {
    pub renderer: Renderer,
    pub messages: Vec<manifest::Message>,
}

impl Source for TemplatedMessages {
    fn run<'a>(&'a self, work: Work<'a>) -> BoxFuture<'a, Result<Output, Denial>> {
        Box::pin(async move {
            let mut messages = Vec::new();
            for template in &self.messages {
                let text = self.renderer.render(&template.text, &work.arguments)?;
                messages.push(Message { role: template.role, content: Content::text(text) });
            }
            Ok(Output::Messages(messages))
        })
    }
}
