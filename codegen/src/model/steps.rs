//! A tool's preview, and the steps that do its work.

use super::{Binding, Command, Sql, Tool};
use crate::tree::{Node, Text};
use toolcharter_common::template::{ANSWER, ITEM};
use toolcharter_common::text::unwrapped;

pub enum Preview {
    /// `preview: true`.
    Handler,
    Steps(Vec<Step>),
}

pub struct Step {
    pub name: Text,
    /// Whether it stands for a definition's own `sql` or `command`, and so has no name of its author's.
    pub is_alone: bool,
    pub action: Action,
    pub writes: bool,
    pub when: Option<Text>,
    pub for_each: Option<Node>,
    pub until: Option<Text>,
    pub every_ms: u64,
}

pub enum Action {
    Http(Box<Binding>),
    Sql(Box<Sql>),
    Command(Box<Command>),
}

impl Action {
    pub fn http(&self) -> Option<&Binding> {
        if let Self::Http(http) = self { Some(http) } else { None }
    }

    /// The templates that decide what it does.
    pub fn parts(&self) -> Vec<&Node> {
        match self {
            Self::Http(http) => http.parts().collect(),
            Self::Sql(sql) => sql.with.iter().map(|(_, expression)| expression).collect(),
            Self::Command(command) => command.parts().collect(),
        }
    }

    /// Whether it names the argument outside a template.
    pub fn names(&self, argument: &str) -> bool {
        match self {
            Self::Http(http) => http.placed.contains(argument),
            Self::Sql(sql) => sql.arguments().any(|(name, _)| name == argument),
            Self::Command(_) => false,
        }
    }

    /// The problem codes that it gives.
    pub fn codes(&self) -> Vec<&Text> {
        match self {
            Self::Http(http) => http.codes().collect(),
            Self::Sql(sql) => Vec::from_iter(&sql.one_row),
            Self::Command(command) => command.codes().collect(),
        }
    }

    /// What it does, on one line.
    pub fn label(&self) -> String {
        match self {
            Self::Http(http) => format!("{} {}", http.method, http.path),
            Self::Sql(sql) => unwrapped(&sql.statement),
            Self::Command(command) => command.label(),
        }
    }
}

impl Step {
    /// The variables that it sees beside the arguments, where the tool's steps have `names`.
    pub fn locals<'a>(&self, names: &[&'a str]) -> Vec<&'a str> {
        names.iter().copied().chain(self.for_each.as_ref().map(|_| ITEM)).collect()
    }
}

impl Tool {
    pub fn steps(&self) -> &[Step] {
        self.steps.as_deref().unwrap_or(&[])
    }

    pub fn preview_steps(&self) -> &[Step] {
        if let Some(Preview::Steps(steps)) = &self.preview { steps } else { &[] }
    }

    /// Those of the preview, and then the others.
    pub fn all_steps(&self) -> impl Iterator<Item = &Step> {
        self.preview_steps().iter().chain(self.steps())
    }

    pub fn step_names(&self) -> Vec<&str> {
        self.all_steps().filter(|step| !step.is_alone).map(|step| &*step.name).collect()
    }

    /// The variables that `result` sees beside the arguments.
    pub fn locals_of_result(&self) -> Vec<&str> {
        let has_one_answer = self.http.is_some() || self.steps().iter().any(|step| step.is_alone);
        self.step_names().into_iter().chain(has_one_answer.then_some(ANSWER)).collect()
    }

    /// Every request that it declares.
    pub fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.all_steps().filter_map(|step| step.action.http()).chain(&self.http)
    }

    pub fn has_handler(&self) -> bool {
        self.http.is_none() && self.steps.is_none()
    }
}
