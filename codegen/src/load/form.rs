//! Checks a document against the tables of keys. What is wrong is reported and taken out, so that
//! the readers after it see only what the format allows.

use super::keys::{Form, Key};
use crate::finding::Findings;
use crate::tree::Node;
use toolcharter_common::text::{nearest, series};

/// Returns whether `node` is a map at all.
pub fn check_object(
    node: &mut Node,
    keys: &'static [Key],
    what: &str,
    findings: &mut Findings,
) -> bool {
    if !node.is_map() {
        let finding =
            findings.malformed(node.span, format!("{what} must be a map, but is {}", node.kind()));
        finding.help(format!("write keys such as `{}: ...`", keys[0].name));
        return false;
    }
    let names = || keys.iter().map(|key| key.name);
    let mut accounted_for = Vec::new();
    let mut dropped = Vec::new();
    for (name, value) in node.entries_mut() {
        let Some(key) = keys.iter().find(|key| key.name == &**name) else {
            findings
                .malformed(name.span, format!("unknown key `{name}` in {what}"))
                .suggest(name, names());
            accounted_for.extend(nearest(name, names()));
            dropped.push(name.value.clone());
            continue;
        };
        // A key with nothing after it is as good as none, unless the value may be anything.
        let is_blank = value.is_null() && !matches!(key.form, Form::Anything);
        if !is_blank {
            accounted_for.push(key.name);
        }
        if is_blank || !check(value, key.form, key.name, findings) {
            dropped.push(name.value.clone());
        }
    }
    for key in keys.iter().filter(|key| key.required && !accounted_for.contains(&key.name)) {
        let at = node.entries().first().map_or(node.span, |(first, _)| first.span);
        let finding = findings.malformed(at, format!("{what} has no `{}`", key.name));
        finding.help(format!("add `{}:` with {}", key.name, describe(key.form)));
    }
    if !dropped.is_empty() {
        node.retain(|name, _| !dropped.contains(&name.value));
    }
    true
}

fn check(node: &mut Node, form: Form, name: &str, findings: &mut Findings) -> bool {
    if !has_outline(node, form) {
        let message = format!("`{name}` must be {}, but is {}", describe(form), node.kind());
        let help = match form {
            Form::List(_) => "put it in brackets, or write one `- item` a line".into(),
            Form::Text if node.is_map() => {
                "text that holds `: ` or starts with `{` needs quotes around it".into()
            }
            Form::Count => "write plain digits, such as `1000`".into(),
            _ => format!("write {}", describe(form)),
        };
        findings.malformed(node.span, message).help(help);
        return false;
    }
    match form {
        Form::Text => *node = node.as_text().map(Node::from).unwrap_or_default(),
        Form::Choice(choices) => {
            let given = node.as_text().unwrap_or_default();
            if !choices.contains(&&*given) {
                let message = format!("`{name}` cannot be `{given}`");
                findings.malformed(node.span, message).suggest(&given, choices.iter().copied());
                return false;
            }
        }
        Form::Object(keys) => {
            if node.is_null() {
                *node = Node::map([]).at(node.span);
            }
            check_object(node, keys, &format!("`{name}`"), findings);
        }
        Form::List(item) => {
            let items = node.items().iter().cloned();
            let good = items
                .filter_map(|mut each| check(&mut each, *item, name, findings).then_some(each));
            *node = Node::list(good.collect::<Vec<_>>()).at(node.span);
        }
        Form::Map(value) => {
            let entries = node.entries_mut().iter_mut();
            let mut verdicts: Vec<_> =
                entries.map(|(key, each)| check(each, *value, key, findings)).collect();
            verdicts.reverse();
            node.retain(|_, _| verdicts.pop().unwrap_or(true));
        }
        Form::Either(first, second) => {
            return check(
                node,
                if has_outline(node, *second) { *second } else { *first },
                name,
                findings,
            );
        }
        Form::Flag | Form::Count | Form::Scalar | Form::Schema | Form::Anything => {}
    }
    true
}

fn has_outline(node: &Node, form: Form) -> bool {
    match form {
        Form::Text | Form::Scalar | Form::Choice(_) => {
            node.as_str().is_some() || node.spelling.is_some()
        }
        Form::Flag => node.as_bool().is_some(),
        Form::Count => node.as_number().is_some_and(|number| number.is_u64()),
        Form::Schema => node.is_map() || node.as_bool().is_some(),
        Form::Object(_) => node.is_map() || node.is_null(),
        Form::Map(_) => node.is_map(),
        Form::List(_) => node.is_list(),
        Form::Either(first, second) => has_outline(node, *first) || has_outline(node, *second),
        Form::Anything => true,
    }
}

pub fn describe(form: Form) -> String {
    match form {
        Form::Text => "text".into(),
        Form::Flag => "`true` or `false`".into(),
        Form::Count => "a whole number".into(),
        Form::Scalar => "text, a number or a boolean".into(),
        Form::Choice(all) => {
            series(&all.iter().map(|each| format!("`{each}`")).collect::<Vec<_>>(), "or")
        }
        Form::Schema => "a JSON Schema".into(),
        Form::Anything => "any value".into(),
        Form::Object(_) | Form::Map(_) => "a map".into(),
        Form::List(item @ Form::Choice(_)) => format!("a list of {}", describe(*item)),
        Form::List(_) => "a list".into(),
        Form::Either(first, second) => format!("{}, or {}", describe(*first), describe(*second)),
    }
}
