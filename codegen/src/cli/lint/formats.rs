//! Findings for programs: JSON, SARIF 2.1.0 and GitHub's workflow commands.

use crate::lint::RULES;
use crate::report::Entry;
use serde_json::{Value, json};
use toolcharter_common::uri_template::encode_path;

pub fn json(entries: &[Entry]) -> String {
    serde_json::to_string_pretty(entries).unwrap_or_default() + "\n"
}

pub fn sarif(entries: &[Entry]) -> String {
    let rules = RULES.iter().map(|rule| {
        let help = message_string(&rule.explained());
        json!({
            "id": rule.id,
            "shortDescription": { "text": message_string(rule.summary) },
            "help": { "text": help, "markdown": help },
        })
    });
    let results = entries.iter().map(|entry| {
        json!({
            "ruleId": entry.rule,
            "level": entry.severity,
            "message": { "text": message_string(&format!("{}; {}", entry.message, entry.help)) },
            "locations": [{ "physicalLocation": {
                "artifactLocation": { "uri": uri(&entry.file) },
                "region": { "startLine": entry.line, "startColumn": entry.column },
            }}],
        })
    });
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "toolcharter",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.collect::<Value>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Value>(),
        }],
    });
    format!("{log:#}\n")
}

/// In SARIF, `{0}` is a placeholder, so a literal brace is doubled (section 3.11.5).
fn message_string(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

fn uri(path: &str) -> String {
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    format!("{scheme}{}", encode_path(path))
}

pub fn github(entries: &[Entry]) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let command = |entry: &Entry| {
        let Entry { severity, line, column, rule, .. } = entry;
        let (file, text) =
            (property(&entry.file), data(&format!("{}\n{}", entry.message, entry.help)));
        format!("::{severity} file={file},line={line},col={column},title={rule}::{text}\n")
    };
    entries.iter().map(command).collect()
}
