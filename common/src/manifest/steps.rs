//! A tool's preview, and the steps that do its work.

use super::{Binding, Command, Statement};
use crate::template::{Condition, Lookup, Template};
use serde::{Deserialize, Serialize};

/// The most items that one `for_each` takes.
pub const MOST_ITEMS: usize = 1000;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PreviewBy {
    Handler,
    #[cfg_attr(not(feature = "steps"), serde(skip_deserializing))]
    Steps(Vec<Step>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    /// Later templates see its answer under it.
    pub name: String,
    pub action: Action,
    pub writes: bool,
    /// Whether a later template reads its answer.
    pub is_read: bool,
    pub when: Option<Condition>,
    pub for_each: Option<Template>,
    pub until: Option<Until>,
}

impl Step {
    /// What its templates read.
    pub fn reads(&self) -> Vec<&Lookup> {
        let rules = self.action.http().map_or(&[][..], |binding| &binding.refuse_when).iter();
        let details = rules.clone().flat_map(|rule| &rule.detail).flat_map(|detail| &detail.reads);
        let conditions = rules.map(|rule| &rule.condition).chain(&self.when);
        let conditions = conditions.chain(self.until.iter().map(|until| &until.condition));
        let templates =
            self.action.templates().into_iter().chain(&self.for_each).flat_map(Template::reads);
        templates.chain(conditions.flat_map(|Condition(own)| &own.reads)).chain(details).collect()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Http(Box<Binding>),
    Sql(Statement),
    Command(Box<Command>),
}

impl Action {
    pub fn http(&self) -> Option<&Binding> {
        if let Self::Http(binding) = self { Some(binding) } else { None }
    }

    /// The templates that decide what it does.
    pub fn templates(&self) -> Vec<&Template> {
        match self {
            Self::Http(binding) => binding.templates().collect(),
            Self::Sql(statement) => statement.values.iter().map(|(_, value)| value).collect(),
            Self::Command(command) => command.templates().collect(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Until {
    pub condition: Condition,
    /// The pause between two reads.
    pub every_ms: u64,
}
