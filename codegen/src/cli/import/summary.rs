//! What an import prints about its plan.

use super::{Plan, Remark};
use std::collections::HashMap;
use toolcharter_common::text::counted;

/// How many subjects a note names, before it counts the rest.
const MOST_SUBJECTS: usize = 20;

pub fn lines(plan: &Plan) -> Vec<String> {
    let skipped =
        plan.skipped.iter().map(|each| format!("not imported: {}: {}", each.subject, each.text));
    let mut lines: Vec<_> = skipped.chain(grouped(&plan.notes)).collect();
    let (tools, present, skipped) = (plan.imported.len(), plan.present.len(), plan.skipped.len());
    let mut summary = format!("Imported {}", counted(tools, "tool"));
    let types = plan.files.len() - tools;
    if types > 0 {
        summary += &format!(" and {}", counted(types, "type"));
    }
    if present > 0 {
        summary += &format!("; {present} already in the spec");
    }
    if skipped > 0 {
        summary += &format!("; {skipped} not imported");
    }
    if tools + present + skipped == 0 {
        summary += "; the file describes none";
    }
    lines.push(summary + ".");
    if tools > 0 && plan.exceptions > 0 {
        let exceptions = counted(plan.exceptions, "exception");
        lines.push(format!("Wrote {exceptions} to `server.yaml`, due for review in 30 days."));
    }
    lines
}

/// One line for each text, with all that it is about.
fn grouped(notes: &[Remark]) -> Vec<String> {
    let (mut texts, mut subjects) = (Vec::new(), HashMap::<&str, Vec<&str>>::new());
    for Remark { subject, text } in notes {
        let alike = subjects.entry(text).or_default();
        texts.extend(alike.is_empty().then_some(&**text));
        alike.push(subject);
    }
    let line = |text: &str| {
        let all = &subjects[text];
        let (named, others) = all.split_at(all.len().min(MOST_SUBJECTS));
        let others =
            if others.is_empty() { "".into() } else { format!(" and {} more", others.len()) };
        format!("note: {}{others}: {text}", named.join(", "))
    };
    texts.into_iter().map(line).collect()
}
