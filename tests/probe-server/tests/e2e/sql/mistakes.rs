//! What `lint` and `test` find in a spec's statements.

use super::database::{Database, UNCHANGED, shop_at};
use crate::support::mock::Api;
use crate::support::spec::Shop;
use crate::support::*;
use serde_json::json;

on_both!(test_prepares_every_statement_and_runs_none, a_column_in_another_case_is_named);

fn test_prepares_every_statement_and_runs_none(database: Database) {
    let titles = "output: { type: array, items: { properties: { title: { type: string } } } }";
    let tools = [
        ("good", &*format!("sql: SELECT id, title FROM books\n{titles}")),
        (
            "wipe",
            "effect: destructive\npreview: [{ name: seen, sql: SELECT * FROM loans }]\nsql: DELETE FROM loans",
        ),
        ("misspelt", "sql: SELECT titel FROM books"),
        ("short", &format!("sql: SELECT id FROM books\n{titles}")),
        ("shape", "sql: SELECT id FROM books\noutput: { properties: { id: {} } }"),
    ];
    let (status, printed) = output(database.shop("", &tools).command(&["test"]));
    assert_eq!(status, 1, "{printed}");
    let line =
        |start: &str| printed.lines().find(|line| line.starts_with(start)).unwrap_or(&printed);
    for name in ["good statement ... ok", "wipe statement seen ... ok", "wipe statement ... ok"] {
        assert_has(&printed, name);
    }
    assert_has(line("misspelt"), "titel");
    assert_has(line("short"), "`output` declares `title`, but the statement gives only `id`.");
    assert_has(line("shape"), "The statement gives a list of rows, and `output` is an object.");
    assert_eq!(database.books(), UNCHANGED);
    assert_eq!(database.column("SELECT CAST(book AS text) FROM loans"), ["1"]);
}

fn a_column_in_another_case_is_named(database: Database) {
    let tool = "effect: destructive
preview: [{ name: book, sql: { statement: SELECT Title FROM books LIMIT 1, one_row: closed } }]
confirm: Delete {{ book.Title }}?
sql: DELETE FROM loans";
    let refusal = database.shop("", &[("act", tool)]).client(&[]).call("act", json!({}));
    assert_starts(&refusal, "Refused: upstream_error: The call failed.");
    assert_has(&refusal, "no `Title` in `book`, only `title`");
}

#[test]
fn a_password_in_the_spec_is_an_error() {
    let server = "database: { url: 'postgres://shop:q8Zr2LmX0v@db.internal/shop' }";
    let errors = Shop::new(server, &[("act", "sql: SELECT 1")], Api::start(&[])).errors();
    assert_has(&errors, "error[no-secrets]");
    assert!(!errors.contains("q8Zr2LmX0v"), "{errors}");
}

#[test]
fn a_mistake_in_a_statement_is_found_at_its_line() {
    let input = "input: { properties: { author: { type: string } } }";
    for (statement, line, finding) in [
        (
            "|\n  SELECT a::text, ':auther', \":c\" -- :d\n  FROM books\n  WHERE author = :auther",
            11,
            "`:auther` is no argument",
        ),
        ("SELECT :author; DELETE FROM books", 8, "more than one statement"),
        ("SELECT '{{ author }}'", 8, "a statement is no template"),
        ("COMMIT", 8, "a statement cannot be COMMIT"),
        ("{ statement: 'SELECT :author', with: { other: 1 } }", 8, "the statement has no `:other`"),
        ("{ statement: 'SELECT :key', with: { key: '{{ settings.key }}' } }", 8, "secret"),
        ("{ statement: 'SELECT :author', only_reads: false }", 8, "`only_reads` takes a reason"),
        ("{ statement: 'SELECT :author', changes_at_most: 1 }", 8, "runs read-only"),
    ] {
        let errors = shop_at("", "", &[("act", &format!("{input}\nsql: {statement}"))]).errors();
        assert_has(&errors, finding);
        assert_has(&errors, &format!("act.yaml:{line}:"));
        assert!(errors.matches("is no argument").count() <= 1, "{errors}");
    }
}
