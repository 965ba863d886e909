//! Writes the reference pages from the tables, and checks that the committed ones are current.

use crate::emit::markdown::{Markdown, code};
use crate::lint::{RULES, construct_wording};
use crate::load::form::describe;
use crate::load::keys::{self, Form, Key};
use crate::model::Knowledge;
use crate::model::host_limits::{AS_OF, Limit, REPORTS};
use crate::source::Kind;
use std::collections::HashMap;
use std::path::Path;
use std::{env, fs};

const REWRITE: &str = "TOOLCHARTER_REWRITE=1 cargo test -p toolcharter --lib reference";

fn check(name: &str, page: Markdown) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(name);
    let text = format!("<!-- Generated. To rewrite: {REWRITE} -->\n\n{}", page.finish());
    if env::var_os("TOOLCHARTER_REWRITE").is_some() {
        fs::write(&path, &text).unwrap();
    }
    let committed = fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    assert!(committed == text, "docs/{name} is out of date: run `{REWRITE}`");
}

#[test]
fn the_rule_reference_is_current() {
    let mut page = Markdown::default();
    page.heading(1, "Lint rules");
    page.block(
        "`toolcharter explain RULE` prints one of these, and [lint.md](lint.md) says how to run \
         them. An example shows only the keys that matter.",
    );
    let rows = RULES.iter().map(|rule| {
        let scope = if rule.needs == Knowledge::Published { "any server" } else { "specs" };
        let link = format!("[`{0}`](#{0})", rule.id);
        [link, rule.summary.into(), rule.severity().into(), scope.into()]
    });
    page.table(["Rule", "It checks", "Severity", "Applies to"], rows);
    for rule in RULES {
        page.heading(2, rule.id);
        page.block(rule.explained().trim_end());
    }
    page.heading(2, "Reported limits of hosts");
    page.block(format!(
        "`host-limits` and `schema-portable` rest on these GitHub issues and pull requests, as of \
         {AS_OF}. The reports were not reproduced, and a host may have changed since."
    ));
    let rows = REPORTS.iter().map(|report| {
        let limit = match report.limit {
            Limit::DescriptionChars(most) => format!("A description of {most} characters"),
            Limit::InstructionsChars(most) => format!("Instructions of {most} characters"),
            Limit::ToolName(most) => format!("A tool name of {most} of `A-Za-z0-9_-`"),
            Limit::PropertyName(most) => format!("A property name of {most} of `A-Za-z0-9_.-`"),
            Limit::ServerAndToolName(most) => format!("Server and tool name of {most} together"),
            Limit::SchemaBytes(most) => format!("An input schema of {most} bytes"),
            Limit::Tools(most) => format!("{most} tools"),
            Limit::Rejects(construct) => {
                format!("No schema with {}", construct_wording(construct).0)
            }
        };
        [limit, report.hosts.join(", "), report.source.into()]
    });
    page.table(["Limit", "Hosts", "Source"], rows);
    check("rules.md", page);
}

#[test]
fn the_key_reference_is_current() {
    let mut page = Markdown::default();
    page.heading(1, "Keys of the spec");
    page.block(
        "Every key of [a spec](spec.md); an unknown one is an error. Below, `NAME` is a key of your \
         choice and `[]` an item of a list. A required key is required only where its parent is \
         present.",
    );
    let mut listed = Listed::default();
    for kind in Kind::ALL {
        page.heading(2, &crate::released::words::capitalized(kind.noun()));
        page.block(format!("Schema for editors: `generated/{}`.", crate::emit::editor::path(kind)));
        page.table(["Key", "Value", "Meaning"], listed.rows("", keys::of(kind)));
    }
    check("spec-keys.md", page);
}

/// The maps whose keys have been listed, by the meanings of those keys. Each is listed once.
#[derive(Default)]
struct Listed(HashMap<Vec<&'static str>, String>);

impl Listed {
    fn rows(&mut self, prefix: &str, keys: &[Key]) -> Vec<[String; 3]> {
        let mut rows = Vec::new();
        for key in keys {
            let path = format!("{prefix}{}", key.name);
            let value = describe(key.form) + if key.required { "; required" } else { "" };
            rows.push([code(&path), value, key.meaning.into()]);
            let Some((path, inner)) = keys_within(path, key.form) else { continue };
            let first = self.0.entry(inner.iter().map(|key| key.meaning).collect()).or_default();
            if first.is_empty() {
                first.clone_from(&path);
                rows.extend(self.rows(&(path + "."), inner));
            } else if let Some([_, _, meaning]) = rows.last_mut() {
                *meaning += &format!(" Its keys are those of {}.", code(first));
            }
        }
        rows
    }
}

fn keys_within(path: String, form: Form) -> Option<(String, &'static [Key])> {
    match form {
        Form::Object(keys) => Some((path, keys)),
        Form::List(item) => keys_within(path + "[]", *item),
        Form::Map(value) => keys_within(path + ".NAME", *value),
        Form::Either(_, second) => keys_within(path, *second),
        _ => None,
    }
}
