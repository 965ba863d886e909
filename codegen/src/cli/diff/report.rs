//! Changes as release notes, and as JSON.

use super::{Change, Impact};
use crate::emit::markdown::{Markdown, code};
use crate::lint::sensitive::masked;
use crate::released::words::capitalized;

const SECTIONS: [(Impact, &str); 4] = [
    (Impact::Breaking, "Breaking changes"),
    (Impact::WidensReach, "Wider reach"),
    (Impact::Added, "Added"),
    (Impact::Changed, "Changed"),
];

pub fn markdown(changes: &[Change]) -> String {
    if changes.is_empty() {
        return "No changes.\n".into();
    }
    let mut page = Markdown::default();
    for (impact, heading) in SECTIONS {
        let lines = changes.iter().filter(|change| change.impact == impact).map(|change| {
            let Change { kind, subject, message, .. } = change;
            // A message has a subject of its own, or else goes on from the name.
            let joint = if message.starts_with("the ") { ":" } else { "" };
            let mark = if change.accepted == Some(true) { " (Accepted.)" } else { "" };
            masked(&format!("{} {}{joint} {message}.{mark}", capitalized(kind), code(subject)))
        });
        let lines: Vec<_> = lines.collect();
        if !lines.is_empty() {
            page.heading(3, heading);
            page.bullets(lines);
        }
    }
    page.finish()
}

pub fn json(mut changes: Vec<Change>) -> String {
    for Change { subject, parameter, message, .. } in &mut changes {
        [subject, message].into_iter().chain(parameter).for_each(|text| *text = masked(text));
    }
    serde_json::to_string_pretty(&changes).unwrap_or_default() + "\n"
}
