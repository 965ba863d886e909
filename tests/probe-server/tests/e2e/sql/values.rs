//! Values on their way into a statement, and out of a row.

use super::database::{Database, UNCHANGED};
use crate::support::*;
use serde_json::{Value, json};

on_both!(values_arrive_whole_and_in_the_declared_type, no_string_changes_a_statement,);

const STORE: &str = r#"
effect: write
input:
  properties:
    { big: { type: integer }, price: { type: string }, ratio: { type: number }, flag: { type: boolean },
      moment: { type: string }, day: { type: string }, id: { type: string }, extra: { type: object },
      tags: { type: array }, absent: { type: string } }
sql: INSERT INTO kinds (big, price, ratio, flag, moment, day, id, extra, tags, absent)
  VALUES (:big, :price, :ratio, :flag, :moment, :day, :id, :extra, :tags, :absent)"#;

const LOAD: &str = r#"
sql: { statement: "SELECT *, big AS digits FROM kinds", one_row: closed }
output:
  properties:
    { big: { type: integer }, price: { type: string }, ratio: { type: number }, flag: { type: boolean },
      moment: { type: string }, day: { type: string }, id: { type: string },
      extra: { type: object, additionalProperties: true }, tags: { type: array, items: { type: [string, "null"] } },
      absent: { type: [string, "null"] }, blob: { type: string }, digits: { type: string } }"#;

fn values_arrive_whole_and_in_the_declared_type(database: Database) {
    database.run(database.either(
        "CREATE TABLE kinds (big integer, price text, ratio real, flag integer, moment text, day text,
             id text, extra text, tags text, absent text, blob blob DEFAULT x'00ff10')",
        r"CREATE TABLE kinds (big bigint, price numeric, ratio float8, flag boolean, moment timestamptz, day date,
             id uuid, extra jsonb, tags text[], absent text, blob bytea DEFAULT '\x00ff10')",
    ));
    let mut row = json!({
        "big": i64::MIN + 1,
        "price": "12345678901234567890.123456789010",
        "ratio": 0.1,
        "flag": true,
        "moment": "2024-02-29T23:59:59.000001Z",
        "day": "0987-06-05",
        "id": "0190a1b2-c3d4-7e5f-8a9b-0c1d2e3f4a5b",
        "extra": { "a": [1, "é", null], "b": { "c": u64::MAX } },
        "tags": ["a,b", "\"{\\", "NULL", null, ""],
    });
    let shop = database.shop("", &[("store", STORE), ("load", LOAD)]);
    let mut client = shop.client(&[]);
    assert_eq!(client.call_answering("store", row.clone(), yes()), r#"{"changed":1}"#);
    row["absent"] = Value::Null;
    row["blob"] = "AP8Q".into();
    row["digits"] = row["big"].to_string().into();
    assert_eq!(client.structure("load", json!({})), row);
}

#[test]
#[ignore = "needs PostgreSQL's programs on the PATH"]
fn postgres_types_have_a_json_form() {
    let forms = [
        ("123456789012345678901234567890.10", "123456789012345678901234567890.10"),
        ("-0.00001200", "-0.00001200"),
        ("1e8::numeric", "100000000"),
        ("'NaN'::numeric", r#""NaN""#),
        ("'-Infinity'::float8", r#""-Infinity""#),
        ("0.1::real", "0.1"),
        ("'2024-01-01 01:30+02'::timestamptz", r#""2023-12-31T23:30:00Z""#),
        ("'1969-12-31 23:59:59.5'::timestamp", r#""1969-12-31T23:59:59.5""#),
        ("'infinity'::date", r#""infinity""#),
        ("'24:00'::time", r#""24:00:00""#),
        ("'10:30:00.25+05:30'::timetz", r#""10:30:00.25+05:30""#),
        ("'1 year -2 days 1.5 seconds'::interval", r#""P12M-2DT1.5S""#),
        ("'1 hour'::interval", r#""P0M0DT3600S""#),
        ("ARRAY[[1, 2], [NULL, 4]]", "[[1,2],[null,4]]"),
        ("'{}'::integer[]", "[]"),
        ("'[1.000000000000000000001]'::jsonb", "[1.000000000000000000001]"),
        ("'calm'::mood", r#""calm""#),
        ("'10.0.0.0/8'::cidr", r#""10.0.0.0/8""#),
    ];
    let database = Database::postgres();
    database.run("CREATE TYPE mood AS ENUM ('calm')");
    let columns = forms.iter().enumerate().map(|(at, (sql, _))| format!("{sql} AS c{at:02}"));
    let all = format!("sql: {}", json!(format!("SELECT {}", Vec::from_iter(columns).join(", "))));
    let shop = database.shop("", &[("all", &all), ("odd", "sql: SELECT point(1, 2) AS spot")]);
    let mut client = shop.client(&[]);
    let fields = forms.iter().enumerate().map(|(at, (_, json))| format!("\"c{at:02}\":{json}"));
    assert_eq!(
        client.call("all", json!({})),
        format!("[{{{}}}]", Vec::from_iter(fields).join(","))
    );
    assert_has(
        &client.call("odd", json!({})),
        "`spot` (point) has no form in JSON. Select it with `::text`.",
    );
}

const ECHO: &str = r#"
input: { properties: { text: { type: string } } }
sql:
  statement: >-
    SELECT CAST(:text AS text) AS same, CAST(:framed AS text) AS framed,
    (SELECT count(*) FROM books WHERE title = :text) AS found /* :text */
  with: { framed: "<{{ text }}>" }
  one_row: closed"#;

const NOTE: &str = "effect: write\ninput: { properties: { text: { type: string } } }\n\
    sql: INSERT INTO notes (note) VALUES (:text)";

fn no_string_changes_a_statement(database: Database) {
    const PARTS: [&str; 26] = [
        "'",
        "''",
        "\"",
        "`",
        "\\",
        "\\'",
        ";",
        "--",
        "/*",
        "*/",
        "$$",
        "$1",
        "?",
        "?1",
        ":text",
        "@a",
        "%",
        ")",
        " OR 1=1",
        "; DELETE FROM books",
        " UNION SELECT 1",
        "\n",
        "{{ text }}",
        "é",
        "ʼ",
        "\u{1f4d6}",
    ];
    database.run("CREATE TABLE notes (note text)");
    let limits = "limits: { calls_per_second: 100000 }";
    let shop = database.shop(limits, &[("echo", ECHO), ("note", NOTE)]);
    let mut client = shop.client(&[]);
    let mut random = fastrand::Rng::with_seed(16);
    let mut noted = Vec::new();
    for round in 0..300 {
        let text: String = (0..random.usize(1..7)).map(|_| random.choice(PARTS).unwrap()).collect();
        let echoed: Value =
            serde_json::from_str(&client.call("echo", json!({ "text": text }))).unwrap();
        assert_eq!(echoed, json!({ "same": text, "framed": format!("<{text}>"), "found": 0 }));
        if round % 10 == 0 {
            assert_eq!(
                client.call_answering("note", json!({ "text": text }), yes()),
                r#"{"changed":1}"#
            );
            noted.push(text);
        }
    }
    assert_eq!(database.column("SELECT note FROM notes"), noted);
    assert_eq!(database.books(), UNCHANGED);
}
