//! The example in `examples/library`, on a copy of its catalogue.

use crate::support::stdio::Client;
use crate::support::*;
use rusqlite::Connection;
use rusqlite::types::Value as Cell;
use serde_json::json;
use std::fs;

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/library");

#[test]
fn the_library_searches_and_names_the_books_that_it_deletes() {
    let home = Home::new();
    fs::copy(format!("{EXAMPLE}/books.db"), home.path("books.db")).unwrap();
    let spec = format!("{EXAMPLE}/spec");
    let serve = |args: &[&str]| {
        home.toolcharter(&[&["serve", &spec, "--", "--catalogue", "books.db"], args].concat())
    };
    let (status, printed) = output(serve(&["test"]));
    assert_eq!(status, 0, "{printed}");
    let mut client = Client::of(serve(&[]), NEW, forms());
    let wells = json!({ "author": "H. G. Wells" });
    let asked = client.request("tools/call", call("delete_books", wells.clone())).to_string();
    assert_has(&asked, "Delete 2 books by H. G. Wells?");
    assert_has(&asked, "The Time Machine");
    assert_eq!(client.call_answering("delete_books", wells, yes()), r#"{"changed":2}"#);
    assert_eq!(client.structure("search_books", json!({ "words": "wells" }))["items"], json!([]));
    let on_loan = client.call_answering("delete_books", json!({ "author": "Mary Shelley" }), yes());
    assert_starts(&on_loan, "Refused: constraint_violated");
}

#[test]
fn the_committed_catalogue_is_what_its_script_makes() {
    let made = Connection::open_in_memory().unwrap();
    made.execute_batch(&fs::read_to_string(format!("{EXAMPLE}/books.sql")).unwrap()).unwrap();
    let committed = Connection::open(format!("{EXAMPLE}/books.db")).unwrap();
    for table in ["books", "loans"] {
        let cells = |database: &Connection| {
            let mut all = database.prepare(&format!("SELECT * FROM {table}")).unwrap();
            let columns = 0..all.column_count();
            let rows = all.query_map([], |row| columns.clone().map(|at| row.get(at)).collect());
            rows.unwrap().map(Result::unwrap).collect::<Vec<Vec<Cell>>>()
        };
        assert_eq!(
            cells(&committed),
            cells(&made),
            "`git restore examples/library/books.db` resets it"
        );
    }
}
