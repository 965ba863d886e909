//! What changed between two versions of a server, and whom that hurts.

mod alternative;
pub mod baseline;
mod bindings;
pub mod command;
pub mod compatibility;
mod keywords;
mod offers;
pub mod report;
pub mod revision;
mod server;
mod tools;

use crate::model::{Knowledge, Spec};
use crate::source::Kind;
use crate::tree::Text;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Impact {
    /// A caller or a configuration that worked may now fail.
    Breaking,
    /// The server can do more than its operator agreed to.
    WidensReach,
    Added,
    Changed,
}

impl Impact {
    pub fn needs_review(self) -> bool {
        self <= Self::WidensReach
    }
}

/// Its fields are those of `diff --format json`.
#[derive(Debug, PartialEq, Serialize)]
pub struct Change {
    pub impact: Impact,
    pub kind: &'static str,
    pub subject: String,
    /// A dotted path into a schema, or an argument's name.
    pub parameter: Option<String>,
    /// Markdown that follows the subject.
    pub message: String,
    /// Whether the baseline holds it. `None` without one, and for a change that needs no review.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted: Option<bool>,
    /// What it has become, where the message does not say.
    #[serde(skip)]
    pub evidence: String,
}

/// The changes from `old` to `new`, the gravest first.
pub fn between(old: &Spec, new: &Spec) -> Vec<Change> {
    let are_specs = old.knowledge >= Knowledge::Spec && new.knowledge >= Knowledge::Spec;
    let mut diff = Diff { old, new, are_specs, changes: Vec::new() };
    if are_specs {
        server::compare(&mut diff);
    }
    tools::compare(&mut diff);
    offers::compare(&mut diff);
    diff.changes.sort_by_key(|change| change.impact);
    diff.changes
}

struct Diff<'a> {
    old: &'a Spec,
    new: &'a Spec,
    /// Otherwise only what a server publishes can be compared.
    are_specs: bool,
    changes: Vec<Change>,
}

impl Diff<'_> {
    fn about(&mut self, kind: Kind, name: &str) -> Notes<'_> {
        Notes { kind, name: name.into(), changes: &mut self.changes }
    }
}

/// Collects the changes of one definition.
struct Notes<'a> {
    kind: Kind,
    name: String,
    changes: &'a mut Vec<Change>,
}

impl Notes<'_> {
    fn add(&mut self, impact: Impact, message: impl Into<String>) {
        self.add_at("", impact, message);
    }

    fn add_at(&mut self, parameter: &str, impact: Impact, message: impl Into<String>) {
        self.changes.push(Change {
            impact,
            kind: self.kind.noun(),
            subject: self.name.clone(),
            parameter: (!parameter.is_empty()).then(|| parameter.into()),
            message: message.into(),
            accepted: None,
            evidence: String::new(),
        });
    }

    /// Says what the last change led to, so that accepting it does not accept the next edit too.
    fn with_evidence(&mut self, new: &impl Serialize) {
        if let Some(change) = self.changes.last_mut() {
            change.evidence = serde_json::to_string(new).unwrap_or_default();
        }
    }

    /// Adds the change if the two differ.
    fn compare<T: Serialize>(
        &mut self,
        old: T,
        new: T,
        impact: Impact,
        message: impl Into<String>,
    ) {
        if serde_json::to_string(&old).ok() != serde_json::to_string(&new).ok() {
            self.add(impact, message);
            self.with_evidence(&new);
        }
    }
}

/// The ids in `these` that `those` lack.
fn only_in<'a>(these: &'a [Text], those: &'a [Text]) -> impl Iterator<Item = &'a Text> {
    these.iter().filter(|id| !those.iter().any(|other| other.value == id.value))
}
