//! Writes, and the transaction that they share.

use super::database::{Database, ENDLESS, UNCHANGED};
use crate::support::*;
use rustix::process::Signal;
use serde_json::json;

on_both!(
    a_delete_names_its_rows_and_is_held_to_them,
    a_broken_rule_is_a_refusal_and_undoes_the_steps_before,
    too_many_changes_are_rolled_back,
    a_kill_between_two_writes_leaves_nothing_half_done,
    the_time_limit_stops_the_statement_and_undoes_the_writes,
);

const CALL: &str = "tools/call";

const DELETE: &str = r#"
effect: destructive
input: { properties: { copies: { type: integer } } }
preview: [{ name: books, sql: "SELECT title FROM books WHERE copies = :copies ORDER BY id" }]
details: { Books: "{{ books | map(attribute='title') | list }}" }
sql: DELETE FROM books WHERE copies = :copies"#;

fn a_delete_names_its_rows_and_is_held_to_them(database: Database) {
    let shop = database.shop("", &[("delete", DELETE)]);
    let mut client = shop.client(&[]);
    let params = call("delete", json!({ "copies": 1 }));
    let asked = client.request(CALL, params.clone());
    for title in ["Ulysses", "Walden"] {
        assert_has(&asked["result"]["inputRequests"].to_string(), title);
    }
    assert_eq!(database.books(), UNCHANGED);
    database.run("INSERT INTO books VALUES (4, 'Ivanhoe', 1)");
    assert_has(text(&client.request(CALL, retry(params, &asked, yes()))), "changed");
    assert_eq!(database.books(), format!("{UNCHANGED}, Ivanhoe 1"));
    assert_eq!(client.call_answering("delete", json!({ "copies": 1 }), yes()), r#"{"changed":3}"#);
    assert_eq!(database.books(), "Emma 2");
}

const ADD_AND_LEND: &str = r#"
effect: write
input: { properties: { title: { type: string }, copies: { type: integer }, shift: { type: integer, default: 0 } } }
steps:
  - name: book
    sql: { statement: "INSERT INTO books VALUES (4, :title, :copies) RETURNING id", one_row: closed }
  - name: loan
    sql: { statement: "INSERT INTO loans VALUES (:book)", with: { book: "{{ book.id + shift }}" } }
result: { id: "{{ book.id }}", loans: "{{ loan.changed }}" }"#;

fn a_broken_rule_is_a_refusal_and_undoes_the_steps_before(database: Database) {
    let shop = database.shop("", &[("add", ADD_AND_LEND)]);
    let mut client = shop.client(&[]);
    for (arguments, cause) in [
        (json!({ "title": "Emma" }), "title"),
        (json!({}), "title"),
        (json!({ "title": "Kim", "copies": -1 }), "copies"),
        (json!({ "title": "Kim", "shift": 5 }), "foreign key"),
    ] {
        let refusal = client.call_answering("add", arguments, yes());
        assert_starts(&refusal, "Refused: constraint_violated");
        assert_has(&refusal.to_lowercase(), cause);
        assert_has(&refusal, "Nothing was changed.");
        assert_eq!(database.column("SELECT title FROM books").len(), 3);
    }
    let added = client.call_answering("add", json!({ "title": "Kim", "copies": 1 }), yes());
    assert_eq!(added, r#"{"id":4,"loans":1}"#);
    assert_eq!(database.books(), format!("{UNCHANGED}, Kim 1"));
}

fn too_many_changes_are_rolled_back(database: Database) {
    let restock = "effect: write\ninput: { properties: { copies: { type: integer } } }\n\
        sql: { statement: 'UPDATE books SET copies = 5 WHERE copies = :copies', changes_at_most: 1 }";
    let shop = database.shop("", &[("restock", restock)]);
    let mut client = shop.client(&[]);
    let mut restock = |copies| client.call_answering("restock", json!({ "copies": copies }), yes());
    let refusal = restock(1);
    assert_starts(&refusal, "Refused: too_many_rows");
    assert_has(&refusal, "would change 2 rows, and may change 1");
    assert_eq!(restock(7), r#"{"changed":0}"#);
    assert_eq!(restock(2), r#"{"changed":1}"#);
    assert_eq!(database.books(), "Emma 5, Ulysses 1, Walden 1");
}

/// Its first step changes every book, and its second never ends.
fn stuck_write() -> String {
    format!(
        "effect: write\nsteps:\n- {{ name: first, sql: UPDATE books SET copies = 0 }}\n\
         - {{ name: second, sql: 'INSERT INTO loans SELECT * FROM ({ENDLESS}) AS never' }}"
    )
}

const TOUCH: &str = "effect: write\nsql: UPDATE books SET copies = copies";

fn a_kill_between_two_writes_leaves_nothing_half_done(database: Database) {
    let tools = [
        ("stuck", &*stuck_write()),
        ("touch", TOUCH),
        ("sum", "sql: SELECT sum(copies) AS n FROM books"),
    ];
    let shop = database.shop("", &tools);
    let mut client = shop.client(&[]);
    let asked = client.request(CALL, call("stuck", json!({})));
    client.send(CALL, retry(call("stuck", json!({})), &asked, yes()));
    eventually(|| database.has_open_writes().then_some(()));
    client.process.signal(Signal::KILL);
    client.process.exit_code();
    let mut client = shop.client(&[]);
    assert_eq!(client.call("sum", json!({})), r#"[{"n":4}]"#);
    // Nothing keeps its locks.
    assert_eq!(client.call_answering("touch", json!({}), yes()), r#"{"changed":3}"#);
    assert_eq!(database.books(), UNCHANGED);
}

fn the_time_limit_stops_the_statement_and_undoes_the_writes(database: Database) {
    let shop = database.shop("limits: { call_seconds: 2 }", &[("stuck", &stuck_write())]);
    let mut client = shop.client(&[]);
    let refusal = client.call_answering("stuck", json!({}), yes());
    assert_starts(&refusal, "Refused: timed_out");
    assert_has(&refusal, "Nothing was changed.");
    eventually(|| (!database.has_open_writes()).then_some(()));
    assert_eq!(database.books(), UNCHANGED);
    client.finish();
}
