//! Reads, and what holds them to reading.

use super::database::{Database, UNCHANGED};
use crate::support::*;
use serde_json::json;

on_both!(
    rows_come_as_objects_cut_to_the_output,
    a_read_cannot_write,
    ten_million_rows_cost_no_more_than_the_limit,
    a_resource_can_be_a_statement,
);

const SEARCH: &str = r#"
input: { properties: { part: { type: string, default: "" }, most: { type: integer, default: 2 } } }
sql:
  statement: SELECT * FROM books WHERE title LIKE :pattern AND title <> ':most' ORDER BY id LIMIT :most
  with: { pattern: "%{{ part }}%" }
output: { type: array, items: { properties: { title: { type: string } } } }"#;

const ONE: &str = r#"
input: { properties: { copies: { type: integer } } }
sql: { statement: "SELECT id, title FROM books WHERE copies = :copies", one_row: closed }"#;

fn rows_come_as_objects_cut_to_the_output(database: Database) {
    let shop = database.shop("", &[("search", SEARCH), ("one", ONE)]);
    let mut client = shop.client(&["--read-only"]);
    let mut search = |arguments| client.structure("search", arguments)["items"].take();
    assert_eq!(search(json!({})), json!([{ "title": "Emma" }, { "title": "Ulysses" }]));
    assert_eq!(search(json!({ "part": "ld", "most": 9 })), json!([{ "title": "Walden" }]));
    assert_eq!(search(json!({ "part": "none" })), json!([]));
    assert_eq!(client.call("one", json!({ "copies": 2 })), r#"{"id":1,"title":"Emma"}"#);
    assert_starts(&client.call("one", json!({})), "Refused: closed");
    assert_starts(&client.call("one", json!({ "copies": 1 })), "Refused: too_many_rows");
}

fn a_read_cannot_write(database: Database) {
    let outside = Home::new();
    let file = outside.path("copy").display().to_string();
    let (attach, vacuum) = (format!("ATTACH '{file}' AS other"), format!("VACUUM INTO '{file}'"));
    let copy = format!("COPY books TO '{file}'");
    let own = database.either(
        vec![
            "WITH doomed AS (SELECT 2 AS id) DELETE FROM books WHERE id IN doomed RETURNING id",
            &attach,
            &vacuum,
            "VACUUM",
            "PRAGMA query_only = OFF",
            "PRAGMA user_version = 7",
            "PRAGMA journal_mode = WAL",
            "PRAGMA writable_schema = ON",
        ],
        vec![
            "WITH gone AS (DELETE FROM books WHERE id = 2 RETURNING id) SELECT * FROM gone",
            "SELECT wipe()",
            "SELECT nextval('tickets')",
            "SELECT * INTO other FROM books",
            "EXPLAIN ANALYZE DELETE FROM books WHERE id = 2",
            "SET default_transaction_read_only = off",
            "SET TRANSACTION READ WRITE",
            "DO $$ BEGIN DELETE FROM books WHERE id = 2; END $$",
            &copy,
        ],
    );
    database.run(database.either(
        "",
        "CREATE SEQUENCE tickets;
         CREATE FUNCTION wipe() RETURNS integer AS 'DELETE FROM books WHERE id = 2 RETURNING id' LANGUAGE sql",
    ));
    let shared =
        ["DELETE FROM books WHERE id = 2 RETURNING id", "CREATE TEMP TABLE other (a text)"];
    // As a reading tool, as a preview, and as a read between writes.
    let mut tools = Vec::new();
    for (index, statement) in own.iter().chain(&shared).map(|text| json!(text)).enumerate() {
        let touch = "UPDATE books SET copies = 9";
        tools.push((format!("read_{index}"), format!("sql: {statement}")));
        tools.push((
            format!("preview_{index}"),
            format!("effect: write\npreview: [{{ name: seen, sql: {statement} }}]\nsql: {touch}"),
        ));
        tools.push((
            format!("between_{index}"),
            format!(
                "effect: write\nsteps:\n- {{ name: first, sql: {touch} }}\n\
                 - {{ name: look, sql: {{ statement: {statement}, only_reads: It looks. }} }}"
            ),
        ));
    }
    let tools: Vec<_> = tools.iter().map(|(name, keys)| (&**name, &**keys)).collect();
    let shop = database.shop("", &tools);
    let mut client = shop.client(&[]);
    for (name, keys) in tools {
        let answer = match name.starts_with("between") {
            true => client.call_answering(name, json!({}), yes()),
            false => client.call(name, json!({})),
        };
        assert!(answer.starts_with("Refused: not_permitted"), "{keys}: {answer}");
    }
    assert_eq!(database.books(), UNCHANGED);
    assert!(!outside.path("copy").exists());
}

#[test]
#[ignore = "needs PostgreSQL's programs on the PATH"]
fn a_read_leaves_no_setting_to_the_next_call() {
    let database = Database::postgres();
    let tools = [
        ("hide", "sql: SELECT set_config('search_path', 'nowhere', false)"),
        ("loosen", "sql: SELECT set_config('transaction_read_only', 'off', true)"),
        ("count", "sql: SELECT count(*)::text AS books FROM books"),
    ];
    let shop = database.shop("", &tools);
    let mut client = shop.client(&[]);
    assert_has(&client.call("hide", json!({})), "nowhere");
    assert_starts(&client.call("loosen", json!({})), "Refused: ");
    assert_eq!(client.call("count", json!({})), r#"[{"books":"3"}]"#);
}

fn ten_million_rows_cost_no_more_than_the_limit(database: Database) {
    let counted = "input: { properties: { rows: { type: integer } } }\nsql: \
        WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < :rows) SELECT i FROM n";
    let shop = database.shop("limits: { result_bytes: 1000000 }", &[("count", counted)]);
    let mut client = shop.client(&[]);
    assert_eq!(client.call("count", json!({ "rows": 2 })), r#"[{"i":1},{"i":2}]"#);
    let before = client.process.memory("VmHWM");
    assert_starts(
        &client.call("count", json!({ "rows": 10_000_000 })),
        "Refused: result_too_large",
    );
    // The rows would take 130 MB. The text of 1 MB doubles as it grows.
    let grown = client.process.memory("VmHWM") - before;
    assert!(grown < 4000, "{grown} kB");
    assert_eq!(client.call("count", json!({ "rows": 1 })), r#"[{"i":1}]"#);
}

fn a_resource_can_be_a_statement(database: Database) {
    let shop = database.shop("", &[("one", ONE)]);
    shop.home.write(
        "spec/resources/book.yaml",
        "name: book\ntitle: Read a book\ndescription: Gives one book.\nuse_cases: [all]\npermissions: [all]\n\
         uri: shop://books/{id}\nvariables: { id: { description: The book's id. } }\n\
         sql: { statement: 'SELECT * FROM books WHERE id = :id', one_row: closed }\n\
         output: { properties: { title: { type: string } } }\n",
    );
    let mut client = shop.client(&[]);
    let mut read =
        |id| client.request("resources/read", json!({ "uri": format!("shop://books/{id}") }));
    let content = read(3)["result"]["contents"][0].take();
    assert_eq!(content["text"], r#"{"title":"Walden"}"#);
    assert_eq!(content["mimeType"], "application/json");
    assert_has(text(&read(4)), "closed");
}
