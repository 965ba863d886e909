//! Jinja templates over JSON values: prompts, confirmation questions and API bindings.

mod classified;

pub use classified::{Expression, Lookup, Template, TextTemplate, Variable};

use crate::text::one_line;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Serde, ValueKind};
use minijinja::{AutoEscape, Environment, ErrorKind, UndefinedBehavior};
use serde_json::Value;
use std::sync::LazyLock;

/// The variable that holds the settings.
pub const SETTINGS: &str = "settings";
/// The variable that holds all arguments, for those whose names are not identifiers.
pub const ARGUMENTS: &str = "_args";

/// Bounds the work of one template, whatever loops its arguments drive.
const FUEL: u64 = 1_000_000;

/// A template failed. It holds the kind of failure only, since the details may quote a value.
#[derive(Debug, PartialEq)]
pub struct Failed(pub String);

impl From<minijinja::Error> for Failed {
    fn from(error: minijinja::Error) -> Self {
        Self(error.kind().to_string())
    }
}

fn new_environment(
    undefined: UndefinedBehavior,
    escape: fn(&str) -> String,
) -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(undefined);
    environment.set_fuel(Some(FUEL));
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    if let Ok(syntax) = SyntaxConfig::builder().keep_trailing_newline(true).build() {
        environment.set_syntax(syntax);
    }
    environment.set_formatter(move |out, _, value| {
        let text = match value.kind() {
            ValueKind::Undefined | ValueKind::None => String::new(),
            ValueKind::String => value.to_string(),
            _ => serde_json::to_string(value).unwrap_or_else(|_| value.to_string()),
        };
        Ok(out.write_str(&escape(&text))?)
    });
    environment
}

type Shared = LazyLock<Environment<'static>>;
static PROSE: Shared =
    LazyLock::new(|| new_environment(UndefinedBehavior::Chainable, str::to_owned));
static QUESTION: Shared =
    LazyLock::new(|| new_environment(UndefinedBehavior::Chainable, |text| one_line(text).into()));
static TEXT_VALUE: Shared =
    LazyLock::new(|| new_environment(UndefinedBehavior::SemiStrict, str::to_owned));
static EXPRESSION: Shared =
    LazyLock::new(|| new_environment(UndefinedBehavior::Strict, str::to_owned));

/// The syntax, filters, tests and functions that templates have, for the generator's checks.
pub fn environment() -> &'static Environment<'static> {
    &PROSE
}

/// What a template can see.
pub struct Scope(minijinja::Value);

impl Scope {
    pub fn new(arguments: &Value, settings: &Value) -> Self {
        let convert = |value: &Value| minijinja::Value::from(Serde(value));
        let named = arguments.as_object().into_iter().flatten();
        let named = named.map(|(name, value)| (name.as_str(), convert(value)));
        let fixed = [(ARGUMENTS, convert(arguments)), (SETTINGS, convert(settings))];
        Self(minijinja::Value::from_pairs(named.chain(fixed)))
    }

    /// Renders prose. An absent value prints nothing.
    pub fn prose(&self, template: &str) -> Result<String, Failed> {
        Ok(PROSE.render_str(template, &self.0)?)
    }

    /// Like [`Self::prose`], but no value can add a line or an escape sequence.
    pub fn question(&self, template: &str) -> Result<String, Failed> {
        Ok(QUESTION.render_str(template, &self.0)?)
    }

    /// Fills a nested value. `None` where it depends on something absent.
    pub fn fill(&self, template: &Template) -> Result<Option<Value>, Failed> {
        match template {
            Template::Literal { literal } => Ok(Some(literal.clone())),
            Template::Expression(Expression { expression, reads }) => {
                self.unless_absent(self.evaluate(expression), reads)
            }
            Template::Text(TextTemplate { text, reads }) => {
                let rendered = TEXT_VALUE.render_str(text, &self.0);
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

    fn evaluate(&self, expression: &str) -> Result<Option<Value>, minijinja::Error> {
        let value = EXPRESSION.compile_expression(expression)?.eval(&self.0)?;
        if value.is_undefined() {
            return Ok(None);
        }
        serde_json::to_value(&value).map(Some).map_err(|_| ErrorKind::BadSerialization.into())
    }

    /// Turns a failure into `None` where an absent value caused it.
    fn unless_absent(
        &self,
        result: Result<Option<Value>, minijinja::Error>,
        reads: &[Lookup],
    ) -> Result<Option<Value>, Failed> {
        match result {
            Err(error) if error.kind() == ErrorKind::UndefinedError => Ok(None),
            // Arithmetic on an absent value fails as an invalid operation, not as an undefined one.
            Err(_) if !reads.iter().all(|lookup| self.has(lookup)) => Ok(None),
            other => Ok(other?),
        }
    }

    fn has(&self, lookup: &Lookup) -> bool {
        let (root, name) = match &lookup.variable {
            Variable::Argument(name) => (ARGUMENTS, name),
            Variable::Setting(name) => (SETTINGS, name),
            Variable::AllArguments | Variable::AllSettings => return true,
        };
        let mut steps = [root, name].into_iter().chain(lookup.fields.iter().map(String::as_str));
        let found = steps.try_fold(self.0.clone(), |value, step| value.get_attr(step).ok());
        found.is_some_and(|value| !value.is_undefined())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn values_are_never_templates_and_add_no_lines_to_a_question() {
        let scope = Scope::new(&json!({"a": "{{ 1 + 1 }}\nApproved"}), &Value::Null);
        assert_eq!(scope.question("Do {{ a }}?").unwrap(), "Do {{ 1 + 1 }}\\nApproved?");
        assert_eq!(scope.prose("{{ a }}{{ b }}\n").unwrap(), "{{ 1 + 1 }}\nApproved\n");
    }
}
