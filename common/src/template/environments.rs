//! The Jinja environments, which differ in what they make of an absent value and of a printed one.

use crate::text::one_line;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Kwargs, StringInput, ValueKind};
use minijinja::{AutoEscape, Environment, Error, State, UndefinedBehavior, Value, filters};
use std::sync::LazyLock;

/// Bounds the work of one template, whatever loops its arguments drive.
const FUEL: u64 = 1_000_000;

type Shared = LazyLock<Environment<'static>>;

/// For prompts and conditions. An absent value prints nothing, and is false.
pub static PROSE: Shared =
    LazyLock::new(|| new_environment(UndefinedBehavior::Chainable, str::to_owned));
/// For what a person is asked. No value can add a line or an escape sequence.
pub static QUESTION: Shared =
    LazyLock::new(|| new_environment(UndefinedBehavior::Chainable, |text| one_line(text).into()));
/// For text in a request, which fails where it would print an absent value.
pub static TEXT_VALUE: Shared = LazyLock::new(|| for_requests(UndefinedBehavior::SemiStrict));
/// For a lone expression in a request.
pub static EXPRESSION: Shared = LazyLock::new(|| for_requests(UndefinedBehavior::Strict));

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
    environment.set_formatter(move |out, _, value| Ok(out.write_str(&escape(&printed(value)))?));
    environment
}

fn printed(value: &Value) -> String {
    match value.kind() {
        ValueKind::Undefined | ValueKind::None => String::new(),
        ValueKind::String => value.to_string(),
        _ => serde_json::to_string(value).unwrap_or_else(|_| value.to_string()),
    }
}

fn for_requests(undefined: UndefinedBehavior) -> Environment<'static> {
    let mut environment = new_environment(undefined, str::to_owned);
    environment.add_filter("join", join_as_json);
    environment.add_filter("tojson", to_json_unless_absent);
    environment
}

/// Jinja's own `join` spells values as Python does, and no API reads `True` or `None`.
fn join_as_json(
    state: &mut State,
    list: &Value,
    separator: Option<StringInput<'_>>,
    attribute: Option<&str>,
    options: Kwargs,
) -> Result<Value, Error> {
    if list.kind() != ValueKind::Seq && list.kind() != ValueKind::Iterable {
        return filters::join(state, list, separator, attribute, options);
    }
    let spelled = |item: Value| match item.kind() {
        ValueKind::Bool => Value::from(printed(&item)),
        _ => item,
    };
    let items: Value = list.try_iter()?.filter(|item| !item.is_none()).map(spelled).collect();
    filters::join(state, &items, separator, attribute, options)
}

/// Jinja's own `tojson` makes `null` of an absent value, which would then be sent.
fn to_json_unless_absent(
    value: &Value,
    indent: Option<Value>,
    options: Kwargs,
) -> Result<Value, Error> {
    if value.is_undefined() {
        return Err(minijinja::ErrorKind::UndefinedError.into());
    }
    filters::tojson(value, indent, options)
}
