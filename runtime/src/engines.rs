//! The regex and template engines, which together are over a third of a server's binary. The gate
//! reaches them only through here, so the linker drops one that the generated code does not name.

use crate::own_types::OwnTypes;
use serde_json::Value;
use toolcharter_common::manifest::{Manifest, Tool};
use toolcharter_common::schema::{Formats, Schemas};
use toolcharter_common::template::{Failed, Scope, TextTemplate};

/// Renders a template over arguments and settings.
type Render = fn(&TextTemplate, &Value, &Value) -> Result<String, Failed>;

/// The engines that a spec needs. Without its engine, a pattern matches nothing and a template fails.
#[derive(Clone, Copy)]
pub struct Engines {
    pub(crate) new_schemas: fn() -> Schemas,
    pub(crate) prose: Render,
    pub(crate) question: Render,
    pub(crate) own_types: OwnTypes,
}

impl Engines {
    /// Neither engine.
    pub const NONE: Self = Self {
        new_schemas: Schemas::without_patterns,
        prose: unlinked,
        question: unlinked,
        own_types: OwnTypes::NONE,
    };

    /// Links the regex engine.
    pub fn with_patterns(self) -> Self {
        Self { new_schemas: Schemas::default, ..self }
    }

    /// Links the part of the regex engine that most patterns need: no backtracking, no Unicode tables.
    pub fn with_plain_patterns(self) -> Self {
        Self { new_schemas: Schemas::with_plain_patterns, ..self }
    }

    /// Links the template engine.
    pub fn with_templates(self) -> Self {
        Self {
            prose: |text, arguments, settings| Scope::new(arguments, settings).prose(text),
            question: |text, arguments, settings| Scope::new(arguments, settings).question(text),
            ..self
        }
    }

    /// Has the gate try arguments on the author's own types.
    pub fn with_own_types(self, own_types: OwnTypes) -> Self {
        Self { own_types, ..self }
    }
}

/// What `format` means in a tool's arguments. In a result it means nothing.
pub fn formats_of_arguments(tool: &Tool, manifest: &Manifest) -> Formats {
    match (manifest.checks_formats, tool.has_handler()) {
        (true, _) => Formats::Checked,
        (false, true) => Formats::Ignored,
        (false, false) => Formats::NeverBlank,
    }
}

fn unlinked(_: &TextTemplate, _: &Value, _: &Value) -> Result<String, Failed> {
    Err(Failed("no template engine".into()))
}
