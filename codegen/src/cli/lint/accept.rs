//! `lint --accept`: writes an exception for each of today's errors.

use crate::analysis::Analysis;
use crate::cli::waivers::{self, NEVER_WAIVED, Waivers};
use crate::cli::{files, insert};
use crate::finding::{Finding, Level};
use crate::lint::{self, sensitive};
use crate::model::Knowledge;
use crate::source::{File, Kind};
use crate::tree::Node;
use toolcharter_common::text::{counted, series};

/// What a file of exceptions starts as.
pub const NEW_FILE: &str = "\
# Findings of `toolcharter lint` that are accepted for now, each with a reason and a date.
spec_version: 1
";

/// Returns what to tell the person.
pub fn write(analysis: &Analysis, reason: &str, warnings_too: bool) -> Result<String, String> {
    let sources = &analysis.sources;
    let is_server = |file: &&File| Kind::of(&file.path) == Some(Kind::Server);
    let is_in_broken_file = |each: &Finding| each.span.file == 1 && each.level == Level::Blocks;
    let file = match analysis.spec.knowledge {
        Knowledge::Whole => sources.files.iter().find(is_server),
        // A listing is followed by its file of exceptions.
        _ if analysis.is_listing => {
            sources.files.get(1).filter(|_| !analysis.findings.iter().any(is_in_broken_file))
        }
        _ => None,
    };
    let Some(file) = file else {
        return Ok("Nothing was accepted: mend what does not load first.".into());
    };

    let (mut waivers, mut covered, mut left) = (Waivers::new(), 0, Vec::new());
    for finding in analysis.findings.iter().filter(|f| warnings_too || f.level != Level::Warns) {
        match finding.subject.as_deref().filter(|subject| can_waive(finding, subject)) {
            Some(subject) => {
                waivers.entry(finding.rule).or_default().insert(subject);
                covered += 1;
            }
            None => left.push(format!("`{}`", finding.rule)),
        }
    }
    let path = sources.root.join(&file.path);
    // The next run is to find the file, also when there was nothing to put in it.
    if !waivers.is_empty() || !path.exists() {
        let exceptions = waivers::entries(&waivers, |_| reason);
        let additions = Node::map([("exceptions", exceptions)]);
        let text = insert::merged(&file.text, &additions, &file.path)?;
        files::replace(&path, &File { text, ..file.clone() }.encoded())?;
    }
    let mut report = match covered {
        0 => "There was nothing to accept.".into(),
        _ => format!(
            "Accepted {} in {}, due for review in {} days.",
            counted(covered, "finding"),
            path.display(),
            waivers::DAYS_TO_REVIEW
        ),
    };
    left.sort();
    left.dedup();
    if !left.is_empty() {
        report += &format!(" `--accept` does not cover {}.", series(&left, "or"));
    }
    Ok(report)
}

pub fn covers_any(analysis: &Analysis) -> bool {
    let mut errors = analysis.findings.iter().filter(|finding| finding.level != Level::Warns);
    (analysis.is_listing || analysis.spec.knowledge == Knowledge::Whole)
        && errors.any(|each| each.subject.as_ref().is_some_and(|subject| can_waive(each, subject)))
}

/// No exception applies to what keeps a definition from loading, or to an exception's own faults.
/// A name that holds a secret is not written down.
fn can_waive(finding: &Finding, subject: &str) -> bool {
    let is_of_a_rule = lint::rule(finding.rule).is_some_and(|rule| rule.check.is_some());
    let takes_an_exception =
        is_of_a_rule || finding.level != Level::Blocks && finding.rule != "exception-current";
    takes_an_exception
        && !NEVER_WAIVED.contains(&finding.rule)
        && sensitive::masked(subject) == subject
}
