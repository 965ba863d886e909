//! Makes a tool's output of what was fetched.

use super::retype::retyped;
use super::{Fetched, Output};
use crate::call::{Content, Contract, Denial};
use serde_json::{Value, json};
use toolcharter_common::manifest::Fit;
use toolcharter_common::schema::{Id, Position, Schemas};
use toolcharter_common::template::{Failed, Scope, Template};
use toolcharter_common::text::{excerpt, series};

const MOST_FIELDS_NAMED: usize = 12;

/// The way of saying "nothing" that the schema takes, if it takes one.
pub fn nothing(schemas: &Schemas, output: Id) -> Option<Value> {
    [Value::Null, json!([]), json!({})].into_iter().find(|empty| schemas.accepts(output, empty))
}

impl Output {
    /// Most answers need no repair, and so no `Value`. `None` for those that may.
    #[cfg(any(feature = "api", feature = "_sql"))]
    pub(super) fn in_one_pass(json: &str, contract: &Contract) -> Option<Self> {
        let fitting = contract.schemas.cut_text(contract.output?, json)?;
        // Of an answer with nothing left, the general way says what was left out.
        (fitting.as_str() != "{}").then_some(Self::Fitting(fitting))
    }
}

impl Fetched {
    /// The value of a tool's `result`.
    pub(super) fn of_result(result: &Template, scope: &Scope) -> Result<Self, Denial> {
        let value = scope.fill(result).map_err(|Failed(kind)| {
            Denial::unusable_answer().with(format!("Its answer does not suit `result` ({kind})."))
        })?;
        let of_no_fields = matches!(result, Template::Object(_)).then(|| json!({}));
        Ok(value.or(of_no_fields).unwrap_or_default().into())
    }

    /// For data whose own types say little: a database's rows, and what templates give.
    pub(super) fn in_declared_types(mut self, contract: &Contract) -> Self {
        if let (Some(output), Fit::Strict) = (contract.output, contract.fit) {
            self.json = retyped(self.json, &Position::root(&contract.schemas, output));
        }
        self
    }

    /// Without what the output does not declare. Without an output, as text.
    pub(super) fn into_output(mut self, contract: &Contract) -> Output {
        match (contract.output, contract.fit) {
            (Some(output), Fit::Strict) => self.cut_strictly(&contract.schemas, output),
            (Some(output), Fit::Loose) => self.cut_loosely(&contract.schemas, output),
            (None, _) => {
                let text =
                    self.json.value.as_str().map_or_else(|| self.json.to_text(), str::to_owned);
                return Output::Content(vec![Content::text(text)]);
            }
        }
        Output::Fetched(Box::new(self))
    }

    /// Also repairs what can be without loss.
    fn cut_strictly(&mut self, schemas: &Schemas, output: Id) {
        let value = &mut self.json.value;
        if value.is_null() {
            *value = nothing(schemas, output).unwrap_or_default();
        }
        // Before pruning too, or JSON in a string would bring its undeclared fields along.
        schemas.convert(output, value);
        schemas.prune(output, value);
        schemas.convert(output, value);
    }

    /// An answer of which nothing is left is not passed off as empty.
    fn cut_loosely(&mut self, schemas: &Schemas, output: Id) {
        // The data only describes the content beside it.
        if !self.beside.is_empty() {
            return;
        }
        let value = &mut self.json.value;
        let names = value.as_object().into_iter().flat_map(|fields| fields.keys());
        let names: Vec<String> =
            names.take(MOST_FIELDS_NAMED).map(|name| format!("`{}`", excerpt(name, 40))).collect();
        schemas.prune_loosely(output, value);
        if !names.is_empty() && value.as_object().is_some_and(|fields| fields.is_empty()) {
            let names = series(&names, "and");
            self.left_out
                .push(format!("The answer's fields {names}: the output declares none of them."));
        }
    }
}
