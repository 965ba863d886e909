//! From JSON text to a tree.

use super::yaml::plain_scalar;
use super::{Data, Entries, Node, SIMPLIFY, TOO_DEEP, Text};
use crate::finding::{Findings, Span};
use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use std::rc::Rc;

/// JSON with comments and trailing commas, as people edit it, but nothing that hides a mistake.
fn options() -> ParseOptions {
    ParseOptions { allow_missing_commas: false, ..ParseOptions::default() }
}

pub fn parse(file: u32, text: &str, findings: &mut Findings) -> Option<Node> {
    let invalid = |fault: &dyn std::fmt::Display| {
        (format!("this is not valid JSON: {fault}"), "check the commas, quotes and brackets")
    };
    let too_deep = (TOO_DEEP.to_owned(), SIMPLIFY);
    let (range, (message, help)) = match parse_to_ast(text, &CollectOptions::default(), &options())
    {
        Ok(parsed) => match parsed.value.map(|value| convert(file, &value)) {
            Some(node) if !node.is_too_deep() => return Some(node),
            Some(_) => (0..0, too_deep),
            None => (0..0, invalid(&"it is empty")),
        },
        Err(error) => {
            let range = error.range().start..error.range().end;
            match error.kind() {
                ParseErrorKind::NestingDepthExceeded => (range, too_deep),
                fault => (range, invalid(fault)),
            }
        }
    };
    findings.error("yaml-syntax", Span::new(file, range), message).help(help);
    None
}

fn convert(file: u32, value: &Value) -> Node {
    let span = Span::new(file, value.start()..value.end());
    let data = match value {
        Value::NullKeyword(_) => Data::Null,
        Value::BooleanLit(flag) => return plain_scalar(&flag.value.to_string(), span),
        Value::NumberLit(number) => return plain_scalar(number.value, span),
        Value::StringLit(text) => Data::String((*text.value).into()),
        Value::Array(array) => {
            Data::List(Rc::new(array.elements.iter().map(|item| convert(file, item)).collect()))
        }
        Value::Object(object) => {
            // As in JavaScript, the last of two equal keys wins.
            let mut seen = std::collections::HashSet::new();
            let kept = object.properties.iter().rev().filter(|p| seen.insert(p.name.as_str()));
            let entries = kept.map(|property| {
                let span = Span::new(file, property.name.start()..property.name.end());
                (
                    Text { value: property.name.as_str().into(), span },
                    convert(file, &property.value),
                )
            });
            let mut entries: Vec<_> = entries.collect();
            entries.reverse();
            Data::Map(Entries::shared(entries))
        }
    };
    Node::new(data, span)
}
