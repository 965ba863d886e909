//! Reads and checks `sql:` and `database:`.

mod scan;

use super::templates::{RULE, Visible};
use super::{only_reads, text};
use crate::finding::Findings;
use crate::jinja;
use crate::model::{Server, Sql};
use crate::tree::Node;
use toolcharter_common::manifest::DatabaseKind;

/// They would end or split the one transaction of a tool's writes.
const TRANSACTION_WORDS: [&str; 9] =
    ["ABORT", "BEGIN", "COMMIT", "END", "PREPARE", "RELEASE", "ROLLBACK", "SAVEPOINT", "START"];

/// `node` is the statement, or a map that holds it.
pub fn read(node: &Node, findings: &mut Findings) -> Option<Sql> {
    let statement = node.get("statement").unwrap_or(node).as_text()?;
    let scanned = scan::scan(&statement).unwrap_or_else(|(fault, help)| {
        findings.malformed(statement.span, fault).help(help);
        scan::Scanned { first_word: "?".into(), ..Default::default() }
    });
    if scanned.first_word.is_empty() {
        findings.malformed(statement.span, "this statement is empty").help("write one in SQL");
    } else if TRANSACTION_WORDS.contains(&&*scanned.first_word) {
        findings
            .malformed(statement.span, format!("a statement cannot be {}", scanned.first_word))
            .help("remove it: a tool's writes share one transaction already");
    }
    let with = node.entries_at("with").to_vec();
    for (name, _) in with.iter().filter(|(name, _)| !scanned.names.contains(&&**name)) {
        findings
            .malformed(name.span, format!("the statement has no `:{name}`"))
            .help("use it there, or remove it here")
            .suggest(name, scanned.names.iter().copied());
    }
    let names = scanned.names.iter().map(|&name| name.into()).zip(scanned.offsets);
    Some(Sql {
        names: names.collect(),
        pieces: scanned.pieces,
        with,
        changes_at_most: node.get("changes_at_most").and_then(|most| most.as_number()?.as_u64()),
        one_row: text(node, "one_row"),
        only_reads: only_reads(node, "statement", findings),
        statement: statement.clone(),
    })
}

pub fn check(sql: &Sql, visible: Visible, findings: &mut Findings) {
    let at = sql.statement.span;
    if visible.server.is_some_and(|server| server.database.is_none()) {
        findings
            .malformed(at, "`sql` needs a database")
            .help("add `database:` with a `url` to `server.yaml`");
    }
    if !jinja::reads(&sql.statement, &[]).is_empty() {
        findings
            .error(RULE, at, "a statement is no template")
            .help("write `:name`, without quotes; `with` binds a name to an expression");
    }
    let Some(known) = visible.arguments else { return check_expressions(sql, visible, findings) };
    for (name, colon) in sql.arguments().filter(|(name, _)| !known.contains(&&**name)) {
        findings
            .error(RULE, at, format!("`:{name}` is no argument"))
            .within(&sql.statement, *colon..colon + 1 + name.len())
            .help(format!("declare `{name}`, or bind it under `with`"))
            .suggest(name, known.iter().copied())
            .parameter(name);
    }
    check_expressions(sql, visible, findings);
}

fn check_expressions(sql: &Sql, visible: Visible, findings: &mut Findings) {
    for (_, expression) in &sql.with {
        Visible { secrets: false, ..visible }.check_all(expression, findings);
    }
}

pub fn check_database(server: &Server, findings: &mut Findings) {
    let Some(url) = &server.database else { return };
    let visible =
        Visible { server: Some(server), arguments: Some(&[]), secrets: true, locals: &[] };
    visible.check_is_the_same_for_all(url, findings);
    if !url.trim_start().starts_with('{') && DatabaseKind::of_url(url).is_none() {
        findings
            .malformed(url.span, "this is not the address of a database")
            .help("write `sqlite:PATH`, `postgres://HOST/NAME` or `{{ settings.database_url }}`");
    }
}
