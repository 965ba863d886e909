//! A tool's preview, and the steps that do its work.

use super::{Binding, Tool};
use crate::tree::{Node, Text};
use toolcharter_common::template::{ANSWER, ITEM};

pub enum Preview {
    /// `preview: true`.
    Handler,
    Steps(Vec<Step>),
}

pub struct Step {
    pub name: Text,
    pub http: Binding,
    pub writes: bool,
    pub when: Option<Text>,
    pub for_each: Option<Node>,
    pub until: Option<Text>,
    pub every_ms: u64,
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
        self.all_steps().map(|step| &*step.name).collect()
    }

    /// The variables that `result` sees beside the arguments.
    pub fn locals_of_result(&self) -> Vec<&str> {
        self.step_names().into_iter().chain(self.http.as_ref().map(|_| ANSWER)).collect()
    }

    /// Every request that it declares.
    pub fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.all_steps().map(|step| &step.http).chain(&self.http)
    }

    pub fn has_handler(&self) -> bool {
        self.http.is_none() && self.steps.is_none()
    }
}
