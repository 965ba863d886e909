//! What a Jinja template is and what it reads, according to minijinja's own parser.
//!
//! `locals` are the variables that a template's place adds to the arguments and the settings.

mod forms;
mod openings;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod uses;
mod words;

pub use forms::{joined_argument, lone_path};
pub use uses::{UnknownFilter, Uses, VariableUse, is_function};
pub use words::{option_before, reads_only_settings, start_of};

use crate::tree::{Data, Node};
use minijinja::machinery::{Token, parse, parse_expr, tokenize};
use toolcharter_common::template::{
    Condition, Expression, Lookup, Template, TextTemplate, environment,
};

/// What `source` uses, or its syntax error.
pub fn uses(source: &str, locals: &[&str]) -> Result<Uses, String> {
    if !has_tags(source) {
        return Ok(Uses::default());
    }
    match parse(source, "template", environment().syntax().clone()) {
        Ok(root) => Ok(Uses::of_template(&root, locals)),
        Err(error) => Err(error.detail().map_or_else(|| error.kind().to_string(), str::to_owned)),
    }
}

/// What `source` reads. A broken template reads nothing; the loader reports it.
pub fn reads(source: &str, locals: &[&str]) -> Vec<Lookup> {
    uses(source, locals).unwrap_or_default().lookups()
}

/// A value of `api` or `http`, with each of its strings classified.
pub fn classify(node: &Node, locals: &[&str]) -> Template {
    match &node.data {
        Data::String(source) => classify_string(source, locals),
        Data::List(items) => {
            Template::List(items.iter().map(|item| classify(item, locals)).collect())
        }
        Data::Map(entries) => Template::Object(
            entries.iter().map(|(key, value)| (key.to_string(), classify(value, locals))).collect(),
        ),
        _ => Template::Literal { literal: node.to_value() },
    }
}

/// `source` as a template that renders to a string, whatever it holds.
pub fn as_text(source: &str, locals: &[&str]) -> TextTemplate {
    TextTemplate::new(source, reads(source, locals))
}

/// Anything but a lone expression is never true; the loader reports it.
pub fn as_condition(source: &str, locals: &[&str]) -> Condition {
    Condition(lone_expression(source, locals).unwrap_or(Expression::new("false", Vec::new())))
}

fn classify_string(source: &str, locals: &[&str]) -> Template {
    if !has_tags(source) {
        return Template::Literal { literal: source.into() };
    }
    if let Some(expression) = lone_expression(source, locals) {
        return Template::Expression(expression);
    }
    match constant_text(source) {
        Some(text) => Template::Literal { literal: text.into() },
        None => Template::Text(as_text(source, locals)),
    }
}

/// A shortcut for plain text: every tag opens with a brace.
fn has_tags(source: &str) -> bool {
    source.contains('{')
}

/// The expression of a template that is one `{{ expression }}`, comments aside.
pub fn lone_expression(source: &str, locals: &[&str]) -> Option<Expression> {
    // White space around it is layout, such as the line end of a YAML block.
    let expression = lone_source(source.trim())?;
    let reads = Uses::of_expression(&parse_expr(expression).ok()?, locals).lookups();
    Some(Expression::new(expression, reads))
}

/// What stands between the braces of a lone expression.
fn lone_source(source: &str) -> Option<&str> {
    let tokens = tokenize(source, false, environment().syntax().clone());
    let tokens: Vec<_> = tokens.collect::<Result<_, _>>().ok()?;
    let [(Token::VariableStart, _), inside @ .., (Token::VariableEnd, _)] = &tokens[..] else {
        return None;
    };
    if inside.iter().any(|(token, _)| matches!(token, Token::VariableEnd)) {
        return None;
    }
    let (start, end) = (inside.first()?.1.start_offset, inside.last()?.1.end_offset);
    source.get(start as usize..end as usize)
}

/// The output of a template that holds only text, comments and `{% raw %}`.
fn constant_text(source: &str) -> Option<String> {
    let mut text = String::new();
    for token in tokenize(source, false, environment().syntax().clone()) {
        let Ok((Token::TemplateData(data), _)) = token else { return None };
        text.push_str(data);
    }
    Some(text)
}
