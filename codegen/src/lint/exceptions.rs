//! Applies a spec's exceptions, and reports those that are unknown, unused or overdue.

use super::{RULES, rule};
use crate::finding::{Findings, Level};
use crate::model::date::Date;
use crate::model::{Exception, Knowledge, Spec};
use crate::tree::Text;
use std::collections::{HashMap, HashSet};

pub const RULE: &str = "exception-current";

type RuleAndSubject<'a> = (&'a str, Option<&'a str>);

/// Each subject of an exception; a single `None` for one that covers every definition.
fn subjects_of(exception: &Exception) -> Vec<Option<&Text>> {
    match &exception.subjects[..] {
        [] => vec![None],
        named => named.iter().map(Some).collect(),
    }
}

pub fn apply(spec: &Spec, today: Date, findings: &mut Findings) {
    let exceptions = &spec.server.exceptions;
    // The first to name a subject covers it, as the index of the exception and of the subject.
    let mut first: HashMap<RuleAndSubject, (usize, usize)> = HashMap::new();
    for (index, exception) in exceptions.iter().enumerate() {
        for (position, subject) in subjects_of(exception).into_iter().enumerate() {
            let key = (&*exception.rule, subject.map(|subject| &**subject));
            first.entry(key).or_insert((index, position));
        }
    }
    let mut used = HashSet::new();
    findings.list.retain(|finding| {
        let covering = [finding.subject.as_deref(), None]
            .into_iter()
            .find_map(|s| first.get(&(finding.rule, s)));
        used.extend(covering.copied());
        covering.is_none()
    });
    // Lint cannot see which HTTP method a handler uses. An exception that names such a tool lets it
    // use any, and so counts as used.
    for tool in spec.tools.iter().filter(|tool| tool.has_handler() && !tool.writes()) {
        used.extend(first.get(&("method-matches-effect", Some(&*tool.about.name))));
    }
    // In a spec that does not load whole, what an exception covers may only be out of sight.
    let sees_all = spec.knowledge != Knowledge::Spec;
    for (index, exception) in exceptions.iter().enumerate() {
        let name = &exception.rule;
        let mut unused = subjects_of(exception).into_iter().enumerate().collect::<Vec<_>>();
        let is_shared = unused.len() > 1;
        unused.retain(|(position, _)| !used.contains(&(index, *position)));
        let subject = exception.subjects.first().filter(|_| !is_shared);
        findings.subject = Some(subject.unwrap_or(&spec.server.name).value.clone());
        if rule(name).is_none() {
            let finding =
                findings.add(RULE, Level::Fails, name.span, format!("there is no rule `{name}`"));
            finding
                .help("`toolcharter explain` lists them")
                .suggest(name, RULES.iter().map(|rule| rule.id));
        } else if !unused.is_empty() && sees_all {
            for (_, subject) in unused {
                report_unused(name, subject.filter(|_| is_shared), findings);
            }
        } else if exception.review_by < today {
            let message =
                format!("this exception to `{name}` was due for review on {}", exception.review_by);
            let finding = findings.add(RULE, Level::Fails, exception.review_span, message);
            finding.help("meet the rule and remove it, or set a new `review_by`");
        }
    }
}

/// `one_of_many` is the idle subject of an exception that has several.
fn report_unused(rule: &Text, one_of_many: Option<&Text>, findings: &mut Findings) {
    let message = format!("this exception to `{rule}` covers no finding");
    match one_of_many {
        Some(subject) => findings
            .add(RULE, Level::Fails, subject.span, format!("{message} of `{subject}`"))
            .help("take it out of `subjects`"),
        None => findings
            .add(RULE, Level::Fails, rule.span, message)
            .help("remove it, or correct the names that it covers"),
    };
}
