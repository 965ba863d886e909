//! The check of a result that is JSON.

use super::check::Checker;
use super::definition::Definition;
use super::shorten::Rest;
use crate::call::{Contract, Denial, Fault};
use crate::exact_json::Scanned;
use crate::sources::Fetched;
use serde_json::Value;
use toolcharter_common::manifest::{Fit, LEFT_OUT, NEXT_CURSOR};
use toolcharter_common::schema::Problem;

impl Checker<'_> {
    /// A handler's result, under its wrapper. If it breaks the schema, the fault is the server's.
    pub(super) fn own_json(
        &self,
        definition: &Definition,
        json: serde_json::Result<String>,
        wrapper: Option<&str>,
    ) -> Result<String, Denial> {
        // Only the count is logged: a problem's path may hold a key that is itself a value.
        let invalid = |problems: usize, fault: Fault| {
            let tool = &definition.subject.name;
            Denial::internal(format_args!("event=invalid_output tool={tool} problems={problems}"))
                .with("Its result does not fit the tool's output schema.")
                .caused_by(fault)
        };
        let no_json = |error: serde_json::Error| invalid(0, Fault::of_error(&error));
        let unfit = |problems: Vec<Problem>| {
            let listed: Vec<String> = problems.iter().map(Problem::to_string).collect();
            let message = format!("the result breaks `output`: {}", listed.join("; "));
            invalid(problems.len(), Fault::new(message))
        };
        let mut json = json.map_err(no_json)?;
        if self.must_shorten(definition, json.len()) {
            let parsed = Scanned::new(&json).parse().map_err(no_json)?;
            validate(definition, &parsed.value).map_err(unfit)?;
            return self.tool_result(definition, &mut parsed.into(), wrapper);
        }
        self.check_size(json.len())?;
        let Contract { schemas, output, .. } = &definition.contract;
        if !self.redactor.may_find(&json)
            && output.is_some_and(|id| schemas.surely_accepts_text(id, &json))
        {
            return Ok(wrapped(wrapper, json));
        }
        let mut value: Value = serde_json::from_str(&json).map_err(no_json)?;
        // The text is searched too, since parsing drops all but the last of a repeated key.
        if self.redactor.may_find(&json)
            && (self.redactor.redact_json(&mut value) || self.redactor.finds_in_json_text(&json))
        {
            json = value.to_string();
        }
        validate(definition, &value).map_err(unfit)?;
        Ok(wrapped(wrapper, json))
    }

    #[cfg(feature = "_steps")]
    pub(super) fn must_edit(&self, definition: &Definition, json: &str) -> bool {
        self.must_shorten(definition, json.len()) || self.redactor.may_find(json)
    }

    /// Another system's data that needs no edit.
    #[cfg(feature = "_steps")]
    pub(super) fn fitting_json(
        &self,
        definition: &Definition,
        json: toolcharter_common::schema::Fitting,
        wrapper: Option<&str>,
    ) -> Result<String, Denial> {
        self.check_size(json.as_str().len())?;
        Ok(wrapped(wrapper_of_fetched(definition, wrapper, json.as_str()), json.into_string()))
    }

    /// Another system's data, as text. If it breaks the schema, the caller is told where.
    pub(super) fn fetched_json(
        &self,
        definition: &Definition,
        fetched: &mut Fetched,
    ) -> Result<String, Denial> {
        let mut text = fetched.json.to_text();
        if self.redactor.may_find(&text)
            && fetched.json.edit(|value| self.redactor.redact_json(value))
        {
            text = fetched.json.to_text();
        }
        if let Err(problems) = validate(definition, &fetched.json.value) {
            let first = problems.first().map(Problem::to_string).unwrap_or_default();
            let reason = format!("Its answer does not fit the declared output: {first}.");
            return Err(Denial::unusable_answer().with(reason));
        }
        Ok(text)
    }

    /// The same as a tool's result: an object within the limits, with the server's own fields.
    pub(super) fn tool_result(
        &self,
        definition: &Definition,
        fetched: &mut Fetched,
        wrapper: Option<&str>,
    ) -> Result<String, Denial> {
        let mut text = self.fetched_json(definition, fetched)?;
        let wrapper = wrapper_of_fetched(definition, wrapper, &text);
        if self.must_shorten(definition, text.len()) {
            self.shorten(definition, fetched, &mut text, wrapper)?;
        }
        self.check_size(text.len())?;
        let mut text = wrapped(wrapper, text);
        // Inside the structure, since some hosts show the model nothing else.
        if let Some(cursor) = fetched.page.as_mut().and_then(|page| page.next_cursor.take()) {
            add_field(&mut text, NEXT_CURSOR, cursor);
        }
        if !fetched.left_out.is_empty() {
            add_field(
                &mut text,
                LEFT_OUT,
                self.redactor.redacted(&fetched.left_out.join(" ")).into(),
            );
        }
        Ok(text)
    }

    fn must_shorten(&self, definition: &Definition, bytes: usize) -> bool {
        !definition.subject.writes && self.most_tokens.is_passed_by(bytes)
    }

    fn shorten(
        &self,
        definition: &Definition,
        fetched: &mut Fetched,
        text: &mut String,
        wrapper: Option<&str>,
    ) -> Result<(), Denial> {
        let cuts = self.most_tokens.shorten(&mut fetched.json, text);
        if cuts.is_empty() {
            return Ok(());
        }
        // Such as by `minItems`.
        if validate(definition, &fetched.json.value).is_err() {
            return Err(Denial::too_large("result_tokens", self.most_tokens.0));
        }
        let has_cursor = fetched.page.as_ref().is_some_and(|page| page.next_cursor.is_some());
        let mut rest = if has_cursor { Rest::Skipped } else { Rest::Unreachable };
        if let Some(page) = &mut fetched.page
            && let Some(cut) =
                cuts.iter().find(|cut| page.items.as_ref().is_some_and(|list| cut.is_at(list)))
        {
            page.next_cursor = Some((page.cursor_after)(cut.kept)?);
            rest = if cuts.len() == 1 { Rest::AtCursor } else { Rest::PartlyAtCursor };
        }
        fetched.left_out.extend(cuts.iter().map(|cut| cut.describe(wrapper)));
        fetched.left_out.push(self.most_tokens.advice(rest));
        Ok(())
    }
}

/// Data that was cut in one pass has not been held to the limit on parsed answers yet.
#[cfg(feature = "_steps")]
pub(super) fn parse_to_edit(
    json: &str,
    limits: toolcharter_common::limits::Limits,
) -> Result<Fetched, Denial> {
    use toolcharter_common::json_cost::JsonCost;

    let (scanned, most_bytes) = (Scanned::new(json), limits.parsed_answer_bytes());
    if JsonCost::exceeds(json.as_bytes(), most_bytes / scanned.copies()) {
        return Err(Denial::too_large("parsed size of an answer", most_bytes));
    }
    Ok(scanned.parse().map_err(|_| Denial::unusable_answer())?.into())
}

fn validate(definition: &Definition, value: &Value) -> Result<(), Vec<Problem>> {
    let schemas = &definition.contract.schemas;
    match definition.contract.output.filter(|_| definition.contract.fit == Fit::Strict) {
        Some(output) if !schemas.accepts(output, value) => Err(schemas.problems(output, value)),
        _ => Ok(()),
    }
}

/// A loose output goes by what came, and not by what was `declared`.
fn wrapper_of_fetched<'a>(
    definition: &Definition,
    declared: Option<&'a str>,
    json: &str,
) -> Option<&'a str> {
    match (definition.contract.fit, json.bytes().next()) {
        (Fit::Strict, _) => declared,
        (Fit::Loose, Some(b'{')) => None,
        (Fit::Loose, Some(b'[')) => Some("items"),
        (Fit::Loose, _) => Some("value"),
    }
}

fn wrapped(wrapper: Option<&str>, json: String) -> String {
    match wrapper {
        Some(key) => format!("{{\"{key}\":{json}}}"),
        None => json,
    }
}

/// Adds to the text of an object.
fn add_field(object: &mut String, name: &str, text: String) {
    object.pop();
    let comma = if object.ends_with('{') { "" } else { "," };
    object.push_str(&format!("{comma}\"{name}\":{}}}", Value::from(text)));
}
