//! Reads `api:`.

use super::{check_names, refusal_rules};
use crate::finding::Findings;
use crate::load::{flag, text};
use crate::model::{Api, Credential};
use crate::tree::{Node, Text};

pub fn read(node: &Node, findings: &mut Findings) -> Api {
    check_names(node, findings);
    let credentials = node.entries_at("credentials").iter();
    Api {
        base_url: text(node, "base_url").unwrap_or_default(),
        base_path: text(node, "base_path"),
        headers: node.get("headers").cloned(),
        query: node.get("query").cloned(),
        credentials: credentials.map(|(name, node)| credential(name, node, findings)).collect(),
        files_from: text(node, "files_from"),
        refuse_when: refusal_rules(node),
    }
}

fn credential(name: &Text, node: &Node, findings: &mut Findings) -> Credential {
    check_names(node, findings);
    if !node.has_any(&["headers", "query", "cookies"]) {
        findings
            .malformed(name.span, format!("the credential `{name}` sends nothing"))
            .help("give it `headers`, `query` or `cookies`");
    }
    Credential {
        name: name.clone(),
        is_default: flag(node, "default"),
        headers: node.get("headers").cloned(),
        query: node.get("query").cloned(),
        cookies: node.get("cookies").cloned(),
    }
}
