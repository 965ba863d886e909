//! Reads `exceptions`: in `server.yaml`, or in a file of their own for a server that has no spec.

use super::{text, texts};
use crate::finding::Findings;
use crate::model::{Exception, date};
use crate::tree::Node;

pub fn read(parent: &Node, findings: &mut Findings) -> Vec<Exception> {
    parent.items_at("exceptions").iter().filter_map(|each| exception(each, findings)).collect()
}

#[cfg(feature = "cli")]
pub fn read_file(file: u32, text: &str, findings: &mut Findings) -> Vec<Exception> {
    use super::{form, keys, server};
    let mut exceptions = Vec::new();
    for mut node in crate::tree::yaml::parse(file, text, findings).documents {
        if form::check_object(&mut node, keys::EXCEPTIONS_FILE, "this file", findings) {
            server::check_spec_version(&node, findings);
            exceptions.extend(read(&node, findings));
        }
    }
    exceptions
}

fn exception(node: &Node, findings: &mut Findings) -> Option<Exception> {
    let (reason, date) = (node.get("reason")?.as_text()?, node.get("review_by")?.as_text()?);
    if reason.trim().is_empty() {
        findings
            .malformed(reason.span, "this exception gives no reason")
            .help("say why the rule cannot be met");
    }
    let Some(review_by) = date::parse(&date) else {
        findings
            .malformed(date.span, format!("`{date}` is not a date"))
            .help("write it as `YYYY-MM-DD`");
        return None;
    };
    let mut subjects = texts(node, "subjects");
    if let Some(list) = node.get("subjects").filter(|_| subjects.is_empty()) {
        findings
            .malformed(list.span, "this exception names no subject")
            .help("remove the exception; without `subjects` it would cover every definition");
        return None;
    }
    subjects.extend(text(node, "subject"));
    let rule = node.get("rule")?.as_text()?;
    Some(Exception { rule, subjects, reason, review_by, review_span: date.span })
}
