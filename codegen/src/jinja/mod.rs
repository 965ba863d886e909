//! What a Jinja template is and what it reads, according to minijinja's own parser.

#[cfg(all(test, feature = "cli"))]
mod tests;
mod uses;

pub use uses::{UnknownFilter, Uses, VariableUse, is_function};

use crate::tree::{Data, Node};
use minijinja::machinery::{Token, parse, parse_expr, tokenize};
use toolcharter_common::template::{Expression, Lookup, Template, TextTemplate, environment};

/// What `source` uses, or its syntax error.
pub fn uses(source: &str) -> Result<Uses, String> {
    if !has_tags(source) {
        return Ok(Uses::default());
    }
    match parse(source, "template", environment().syntax().clone()) {
        Ok(root) => Ok(Uses::of_template(&root)),
        Err(error) => Err(error.detail().map_or_else(|| error.kind().to_string(), str::to_owned)),
    }
}

/// What `source` reads. A broken template reads nothing; the loader reports it.
pub fn reads(source: &str) -> Vec<Lookup> {
    uses(source).unwrap_or_default().lookups()
}

/// A value of `api` or `http`, with each of its strings classified.
pub fn classify(node: &Node) -> Template {
    match &node.data {
        Data::String(source) => classify_string(source),
        Data::List(items) => Template::List(items.iter().map(classify).collect()),
        Data::Map(entries) => Template::Object(
            entries.iter().map(|(key, value)| (key.to_string(), classify(value))).collect(),
        ),
        _ => Template::Literal { literal: node.to_value() },
    }
}

/// `source` as a template that renders to a string, whatever it holds.
pub fn as_text(source: &str) -> TextTemplate {
    TextTemplate { text: source.into(), reads: reads(source) }
}

fn classify_string(source: &str) -> Template {
    if !has_tags(source) {
        return Template::Literal { literal: source.into() };
    }
    // White space around a lone expression is layout, such as the line end of a YAML block.
    if let Some(expression) = lone_expression(source.trim()) {
        return Template::Expression(expression);
    }
    match constant_text(source) {
        Some(text) => Template::Literal { literal: text.into() },
        None => Template::Text(as_text(source)),
    }
}

/// A shortcut for plain text: every tag opens with a brace.
fn has_tags(source: &str) -> bool {
    source.contains('{')
}

/// The expression of a template that is one `{{ expression }}`, comments aside.
fn lone_expression(source: &str) -> Option<Expression> {
    let tokens = tokenize(source, false, environment().syntax().clone());
    let tokens: Vec<_> = tokens.collect::<Result<_, _>>().ok()?;
    let [(Token::VariableStart, _), inside @ .., (Token::VariableEnd, _)] = &tokens[..] else {
        return None;
    };
    if inside.iter().any(|(token, _)| matches!(token, Token::VariableEnd)) {
        return None;
    }
    let (start, end) = (inside.first()?.1.start_offset, inside.last()?.1.end_offset);
    let expression = source.get(start as usize..end as usize)?;
    let reads = Uses::of_expression(&parse_expr(expression).ok()?).lookups();
    Some(Expression { expression: expression.into(), reads })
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
