//! Fills in what the person is shown, from the arguments and the preview.

use super::missing::{self, Probe};
use crate::call::{Denial, Detail};
use serde_json::Value;
use toolcharter_common::template::{Failed, Scope, Template, TextTemplate};

/// A question that does not show what its author meant it to would get an uninformed yes.
fn unshowable(what: &str, Failed(kind): Failed) -> Denial {
    let reason =
        format!("{what} cannot be filled in from the preview ({kind}), so nobody was asked.");
    Denial::unusable_answer().with(reason)
}

pub struct Question {
    text: TextTemplate,
    probe: Probe,
}

impl Question {
    pub fn new(text: &TextTemplate) -> Self {
        Self { text: text.clone(), probe: Probe::of_text(text) }
    }

    pub fn filled(&self, scope: &Scope) -> Result<String, Denial> {
        let filled = match self.probe.lacking(scope, true) {
            Some(lacking) => Err(Failed(format!("it has {}", missing::words(&lacking, scope)))),
            None => scope.question(&self.text),
        };
        filled.map_err(|failed| unshowable("The question", failed))
    }
}

/// A lone expression may give a list. What is absent gives no value.
pub fn detail(label: &str, template: &Template, scope: &Scope) -> Result<Detail, Denial> {
    let value = match template {
        Template::Text(text) => scope.prose(text).map(|text| Some(text.into())),
        other => scope.fill(other),
    };
    let values = match value.map_err(|failed| unshowable(&format!("The line `{label}`"), failed))? {
        None | Some(Value::Null) => Vec::new(),
        Some(Value::Array(items)) => items,
        Some(one) => vec![one],
    };
    let text =
        |value: Value| if let Value::String(text) = value { text } else { value.to_string() };
    Ok(Detail { label: label.into(), values: values.into_iter().map(text).collect() })
}
