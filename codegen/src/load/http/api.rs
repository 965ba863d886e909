//! Reads `api:`.

use super::{check_names, refusal_rules};
use crate::finding::Findings;
use crate::load::{flag, text, texts};
use crate::model::{Api, Credential, OAuth};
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
        oauth: node.entry("oauth").map(|(key, node)| oauth(key, node, findings)),
    }
}

/// RFC 6749, section 3.3.
pub fn is_a_scope(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_graphic() && !"\"\\".contains(c))
}

fn oauth(key: &Text, node: &Node, findings: &mut Findings) -> OAuth {
    if !node.has_any(&["authorize_url", "client_secret"]) {
        findings
            .malformed(key.span, "client credentials need a `client_secret`")
            .help("add one, or an `authorize_url` at which a person allows access");
    }
    let scopes = texts(node, "scopes");
    for scope in scopes.iter().filter(|scope| !is_a_scope(scope)) {
        findings
            .malformed(scope.span, format!("`{scope}` cannot be a scope"))
            .help("write each scope as an item of its own, in ASCII and without quotes");
    }
    OAuth {
        credential: node.str_at("credential").unwrap_or("oauth").into(),
        authorize_url: text(node, "authorize_url"),
        token_url: text(node, "token_url").unwrap_or_default(),
        scopes,
        client_id: text(node, "client_id").unwrap_or_default(),
        client_secret: text(node, "client_secret"),
        sends_secret_in_body: node.str_at("client_secret_in") == Some("body"),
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
