//! Applies a spec's exceptions, and reports those that are unknown, unused or overdue.

use super::{RULES, rule};
use crate::finding::{Findings, Level};
use crate::model::date::Date;
use crate::model::{Exception, Knowledge, Spec};
use std::collections::{HashMap, HashSet};

pub const RULE: &str = "exception-current";

type RuleAndSubject<'a> = (&'a str, Option<&'a str>);

fn key(exception: &Exception) -> RuleAndSubject<'_> {
    (&exception.rule, exception.subject.as_deref())
}

pub fn apply(spec: &Spec, today: Date, findings: &mut Findings) {
    let exceptions = &spec.server.exceptions;
    let first: HashMap<RuleAndSubject, usize> =
        exceptions.iter().map(key).zip(0..exceptions.len()).rev().collect();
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
    for tool in spec.tools.iter().filter(|tool| tool.http.is_none() && !tool.writes()) {
        used.extend(first.get(&("method-matches-effect", Some(&*tool.about.name))));
    }
    for (index, exception) in exceptions.iter().enumerate() {
        let (name, subject) =
            (&exception.rule, exception.subject.as_ref().unwrap_or(&spec.server.name));
        findings.subject = Some(subject.value.clone());
        if rule(name).is_none() {
            let finding =
                findings.add(RULE, Level::Fails, name.span, format!("there is no rule `{name}`"));
            finding
                .help("`toolcharter explain` lists them")
                .suggest(name, RULES.iter().map(|rule| rule.id));
        } else if !used.contains(&index) && spec.knowledge == Knowledge::Whole {
            let message = format!("this exception to `{name}` covers no finding");
            findings
                .add(RULE, Level::Fails, name.span, message)
                .help("remove it, or correct its `subject`");
        } else if exception.review_by < today {
            let message =
                format!("this exception to `{name}` was due for review on {}", exception.review_by);
            let finding = findings.add(RULE, Level::Fails, exception.review_span, message);
            finding.help("meet the rule and remove it, or set a new `review_by`");
        }
    }
}
