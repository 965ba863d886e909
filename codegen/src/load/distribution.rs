//! Reads `distribution`. A package's name ends up in commands and file names, so it is checked here.

use super::text;
use crate::finding::Findings;
use crate::model::Distribution;
use crate::tree::Node;

pub fn read(server: &Node, findings: &mut Findings) -> Distribution {
    let Some((key, node)) = server.entry("distribution") else { return Distribution::default() };
    let mut name = |key, is_valid: fn(&str) -> bool, help| {
        let name = text(node, key)?;
        if !is_valid(&name) {
            findings.malformed(name.span, format!("`{name}` cannot name that package")).help(help);
        }
        Some(name)
    };
    Distribution {
        span: Some(key.span),
        install: text(node, "install"),
        update: text(node, "update"),
        npm: name("npm", is_npm_name, "write `name` or `@scope/name`, in lower case"),
        pypi: name("pypi", is_word, "write letters and digits, with `-`, `_` or `.` between them"),
        image: name("image", is_image_name, "write `HOST/OWNER/NAME` in lower case, with no tag"),
        registry_name: text(node, "registry_name"),
        bundle_url: text(node, "bundle_url"),
    }
}

fn is_word(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    text.starts_with(is_plain)
        && text.ends_with(is_plain)
        && text.chars().all(|c| is_plain(c) || matches!(c, '-' | '_' | '.'))
}

fn is_lower_word(text: &str) -> bool {
    is_word(text) && !text.contains(char::is_uppercase)
}

fn is_npm_name(name: &str) -> bool {
    match name.strip_prefix('@').and_then(|scoped| scoped.split_once('/')) {
        Some((scope, own)) => is_lower_word(scope) && is_lower_word(own),
        None => is_lower_word(name),
    }
}

fn is_image_name(name: &str) -> bool {
    let Some((authority, path)) = name.split_once('/') else { return false };
    let (host, port) = authority.split_once(':').unwrap_or((authority, "443"));
    is_word(host) && port.parse::<u16>().is_ok() && path.split('/').all(is_lower_word)
}
