//! Jinja templates over JSON values: prompts, confirmation questions and API bindings.

use crate::text::one_line;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Serde, ValueKind};
use minijinja::{AutoEscape, Environment, ErrorKind, UndefinedBehavior};
use serde_json::Value;
use std::collections::BTreeSet;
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

fn environment(undefined: UndefinedBehavior, escape: fn(&str) -> String) -> Environment<'static> {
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
static PROSE: Shared = LazyLock::new(|| environment(UndefinedBehavior::Chainable, str::to_owned));
static QUESTION: Shared =
    LazyLock::new(|| environment(UndefinedBehavior::Chainable, |text| one_line(text).into()));
static TEXT_VALUE: Shared =
    LazyLock::new(|| environment(UndefinedBehavior::SemiStrict, str::to_owned));
static EXPRESSION: Shared = LazyLock::new(|| environment(UndefinedBehavior::Strict, str::to_owned));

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
    pub fn fill(&self, template: &Value) -> Result<Option<Value>, Failed> {
        Ok(match template {
            Value::String(text) => match self.fill_text(text) {
                Err(error) if error.kind() == ErrorKind::UndefinedError => None,
                Err(_) if self.lacks_a_variable_of(text) => None,
                other => other?,
            },
            Value::Array(items) => {
                let filled = items.iter().filter_map(|item| self.fill(item).transpose());
                let filled = filled.collect::<Result<Vec<_>, _>>()?;
                (items.is_empty() || !filled.is_empty()).then_some(filled.into())
            }
            Value::Object(entries) => {
                let mut filled = serde_json::Map::new();
                for (key, entry) in entries {
                    filled.extend(self.fill(entry)?.map(|value| (key.clone(), value)));
                }
                (entries.is_empty() || !filled.is_empty()).then_some(filled.into())
            }
            other => Some(other.clone()),
        })
    }

    fn fill_text(&self, text: &str) -> Result<Option<Value>, minijinja::Error> {
        let Some(source) = lone_expression(text) else {
            return Ok(Some(TEXT_VALUE.render_str(text, &self.0)?.into()));
        };
        let value = EXPRESSION.compile_expression(source)?.eval(&self.0)?;
        if value.is_undefined() {
            return Ok(None);
        }
        serde_json::to_value(&value).map(Some).map_err(|_| ErrorKind::BadSerialization.into())
    }

    /// Arithmetic on an absent value fails as an invalid operation, not as an undefined one.
    fn lacks_a_variable_of(&self, text: &str) -> bool {
        let present = |path: &String| {
            let mut steps = path.split('.');
            let found = steps.try_fold(self.0.clone(), |value, step| value.get_attr(step).ok());
            found.is_some_and(|value| !value.is_undefined())
        };
        variables(text).is_ok_and(|paths| !paths.iter().all(present))
    }
}

/// The expression of a string that is one `{{ expression }}` and nothing else.
fn lone_expression(text: &str) -> Option<&str> {
    let inside = text.trim().strip_prefix("{{")?.strip_suffix("}}")?;
    (!inside.contains("{{")).then_some(inside)
}

/// The dotted paths that a template reads, or what is wrong with it.
pub fn variables(template: &str) -> Result<BTreeSet<String>, String> {
    if !template.contains('{') {
        return Ok(BTreeSet::new());
    }
    let describe = |error: minijinja::Error| match error.detail() {
        Some(detail) => detail.to_owned(),
        None => error.kind().to_string(),
    };
    let compiled = PROSE.template_from_str(template).map_err(describe)?;
    if let Some(source) = lone_expression(template) {
        EXPRESSION.compile_expression(source).map_err(describe)?;
    }
    if let Some(filter) = filters(template).find(|filter| is_unknown_filter(filter)) {
        return Err(format!("there is no filter `{filter}`"));
    }
    let mut paths: BTreeSet<_> = compiled.undeclared_variables(true).into_iter().collect();
    paths.retain(|path| {
        !PROSE.globals().any(|(name, _)| name == path) || !is_called(template, path)
    });
    for lookup in template.split(ARGUMENTS).skip(1) {
        let name = lookup.strip_prefix('[').and_then(|rest| {
            let quote = rest.chars().next().filter(|c| matches!(c, '"' | '\''))?;
            rest[1..].split(quote).next()
        });
        if let Some(name) = name {
            paths.remove(ARGUMENTS);
            paths.insert(format!("{ARGUMENTS}.{name}"));
        }
    }
    Ok(paths)
}

fn is_called(template: &str, name: &str) -> bool {
    template.contains(&format!("{name}("))
}

/// The names that follow a `|` inside `{{ }}`, outside quotes.
fn filters(template: &str) -> impl Iterator<Item = &str> {
    let expressions = template.split("{{").skip(1).filter_map(|rest| rest.split("}}").next());
    let unquoted = expressions.flat_map(|expression| expression.split(['"', '\'']).step_by(2));
    unquoted.flat_map(|code| code.split('|').skip(1)).filter_map(|after| {
        let mut words = after.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_');
        words.next().filter(|word| !word.is_empty())
    })
}

fn is_unknown_filter(name: &str) -> bool {
    let probe = PROSE.render_str(&format!("{{{{ '' | {name} }}}}"), ());
    probe.is_err_and(|error| error.kind() == ErrorKind::UnknownFilter)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_lone_expression_keeps_its_type_and_absence_leaves_its_key_out() {
        let scope =
            Scope::new(&json!({"n": 3, "on": true, "x-y": [1], "nil": null}), &json!({"o": "me"}));
        let template = json!({
            "n": "{{ n }}", "off": "{{ not on }}", "text": "{{ n }}/{{ on }}/{{ settings.o }}",
            "odd": "{{ _args['x-y'] }}", "nil": "{{ nil }}", "fallback": "{{ gone | default(7) }}",
            "a": "{{ gone }}", "b": "{{ not gone }}", "c": "x {{ gone }}", "d": {"e": "{{ gone }}"},
            "f": "{{ gone * 2 }}", "g": "{{ gone | join(',') }}", "h": "{{ gone | upper }}",
        });
        let expected = json!({
            "n": 3, "off": false, "text": "3/true/me", "odd": [1], "nil": null, "fallback": 7,
        });
        assert_eq!(scope.fill(&template), Ok(Some(expected)));
    }

    #[test]
    fn values_are_never_templates_and_add_no_lines_to_a_question() {
        let scope = Scope::new(&json!({"a": "{{ 1 + 1 }}\nApproved"}), &Value::Null);
        assert_eq!(scope.question("Do {{ a }}?").unwrap(), "Do {{ 1 + 1 }}\\nApproved?");
        assert_eq!(scope.prose("{{ a }}{{ b }}\n").unwrap(), "{{ 1 + 1 }}\nApproved\n");
    }

    #[test]
    fn variables_are_found_and_mistakes_named() {
        let found = variables("{{ a.b }}{% for i in range(n) %}{{ _args['x-y'] }}{% endfor %}");
        assert_eq!(Vec::from_iter(found.unwrap()), ["_args.x-y", "a.b", "n"]);
        assert!(variables("{{ a").is_err());
        assert_eq!(variables("{{ a | uper }}"), Err("there is no filter `uper`".into()));
    }
}
