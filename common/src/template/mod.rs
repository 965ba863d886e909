//! Jinja templates over JSON values: prompts, confirmation questions and API bindings.

mod classified;
mod environments;
mod parsed;

pub use classified::{Condition, Expression, Lookup, Template, TextTemplate, Variable};

use environments::{EXPRESSION, PROSE, QUESTION, TEXT_VALUE};
use minijinja::value::Serde;
use minijinja::{Environment, ErrorKind};
use serde_json::Value;

/// The variable that holds the settings.
pub const SETTINGS: &str = "settings";
/// The variable that holds all arguments, for those whose names are not identifiers.
pub const ARGUMENTS: &str = "_args";
/// The variable that holds what a source answered.
pub const ANSWER: &str = "answer";
/// The variable that holds one item of a step's list.
pub const ITEM: &str = "item";
/// The variable that holds the status of an HTTP answer.
pub const STATUS: &str = "status";

/// A template failed. It holds the kind of failure only, since the details may quote a value.
#[derive(Debug, PartialEq)]
pub struct Failed(pub String);

impl From<minijinja::Error> for Failed {
    fn from(error: minijinja::Error) -> Self {
        Self(error.kind().to_string())
    }
}

/// The syntax, filters, tests and functions that templates have, for the generator's checks.
pub fn environment() -> &'static Environment<'static> {
    &PROSE
}

/// What a template can see. Clones share the values.
#[derive(Clone)]
pub struct Scope(minijinja::Value);

impl Scope {
    pub fn new(arguments: &Value, settings: &Value) -> Self {
        let arguments = Self(minijinja::Value::from(Serde(arguments)));
        arguments.with_converted(ARGUMENTS, arguments.0.clone()).with(SETTINGS, settings)
    }

    /// This scope with one more variable, which hides any other of its name.
    #[must_use]
    pub fn with(&self, name: &str, value: &Value) -> Self {
        self.with_converted(name, minijinja::Value::from(Serde(value)))
    }

    /// This scope with a variable that is absent, whatever else has its name.
    #[must_use]
    pub fn without(&self, name: &str) -> Self {
        self.with_converted(name, minijinja::Value::UNDEFINED)
    }

    fn with_converted(&self, name: &str, value: minijinja::Value) -> Self {
        let variables = self.0.as_object().and_then(|map| map.try_iter_pairs());
        let added = (minijinja::Value::from(name), value);
        Self(minijinja::Value::from_pairs(variables.into_iter().flatten().chain([added])))
    }

    pub fn holds(&self, Condition(condition): &Condition) -> Result<bool, Failed> {
        let value = condition.parsed.evaluate(&PROSE, &condition.expression, &self.0);
        let is_true = value.map(|value| Some(value.is_true()));
        Ok(self.unless_absent(is_true, &condition.reads)?.unwrap_or(false))
    }

    /// Renders prose. An absent value prints nothing.
    pub fn prose(&self, template: &TextTemplate) -> Result<String, Failed> {
        Ok(template.parsed.render(&PROSE, &template.text, &self.0)?)
    }

    /// Like [`Self::prose`], but no value can add a line or an escape sequence.
    pub fn question(&self, template: &TextTemplate) -> Result<String, Failed> {
        Ok(template.parsed.render(&QUESTION, &template.text, &self.0)?)
    }

    /// Fills a nested value. `None` where it depends on something absent.
    pub fn fill(&self, template: &Template) -> Result<Option<Value>, Failed> {
        match template {
            Template::Literal { literal } => Ok(Some(literal.clone())),
            Template::Expression(expression) => {
                self.unless_absent(self.evaluate(expression), &expression.reads)
            }
            Template::Text(TextTemplate { text, reads, parsed }) => {
                let rendered = parsed.render(&TEXT_VALUE, text, &self.0);
                self.unless_absent(rendered.map(|text| Some(text.into())), reads)
            }
            Template::List(items) => {
                let mut filled = Vec::new();
                for item in items {
                    filled.extend(self.fill(item)?);
                }
                Ok((items.is_empty() || !filled.is_empty()).then_some(filled.into()))
            }
            Template::Object(entries) => {
                let mut filled = serde_json::Map::new();
                for (key, entry) in entries {
                    filled.extend(self.fill(entry)?.map(|value| (key.clone(), value)));
                }
                Ok((entries.is_empty() || !filled.is_empty()).then_some(filled.into()))
            }
        }
    }

    fn evaluate(&self, expression: &Expression) -> Result<Option<Value>, minijinja::Error> {
        let value = expression.parsed.evaluate(&EXPRESSION, &expression.expression, &self.0)?;
        if value.is_undefined() {
            return Ok(None);
        }
        serde_json::to_value(&value).map(Some).map_err(|_| ErrorKind::BadSerialization.into())
    }

    /// Turns a failure into `None` where an absent value caused it.
    fn unless_absent<T>(
        &self,
        result: Result<Option<T>, minijinja::Error>,
        reads: &[Lookup],
    ) -> Result<Option<T>, Failed> {
        match result {
            Err(error) if error.kind() == ErrorKind::UndefinedError => Ok(None),
            // Arithmetic on an absent value fails as an invalid operation, not as an undefined one.
            Err(_) if !reads.iter().all(|lookup| self.has(lookup)) => Ok(None),
            other => Ok(other?),
        }
    }

    pub fn has(&self, lookup: &Lookup) -> bool {
        self.find(lookup).is_some()
    }

    /// The value that `lookup` reads, unless it is absent.
    pub fn value_of(&self, lookup: &Lookup) -> Option<Value> {
        serde_json::to_value(self.find(lookup)?).ok()
    }

    fn find(&self, lookup: &Lookup) -> Option<minijinja::Value> {
        let (root, name) = match &lookup.variable {
            Variable::Argument(name) if lookup.is_local => (None, name),
            Variable::Argument(name) => (Some(ARGUMENTS), name),
            Variable::Setting(name) => (Some(SETTINGS), name),
            Variable::AllArguments => return self.0.get_attr(ARGUMENTS).ok(),
            Variable::AllSettings => return self.0.get_attr(SETTINGS).ok(),
        };
        let mut steps =
            root.into_iter().chain([name].into_iter().chain(&lookup.fields).map(String::as_str));
        let found = steps.try_fold(self.0.clone(), |value, step| value.get_attr(step).ok());
        found.filter(|value| !value.is_undefined())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn values_are_never_templates_and_add_no_lines_to_a_question() {
        let template = |text| TextTemplate::new(text, Vec::new());
        let scope = Scope::new(&json!({"a": "{{ 1 + 1 }}\nApproved"}), &Value::Null);
        assert_eq!(scope.question(&template("Do {{ a }}?")).unwrap(), "Do {{ 1 + 1 }}\\nApproved?");
        assert_eq!(scope.prose(&template("{{ a }}{{ b }}\n")).unwrap(), "{{ 1 + 1 }}\nApproved\n");
    }
}
