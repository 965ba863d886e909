//! `formats: check`, under `serve`.

use crate::support::mock::Api;
use crate::support::spec::Shop;
use crate::support::*;
use serde_json::json;

fn tool(since: &str) -> String {
    let input = format!(
        "input: {{ properties: {{ since: {{ type: string, description: A day., {since} }} }} }}"
    );
    format!("{input}\nhttp: {{ method: GET, path: /all }}")
}

fn shop(server: &str, since: &str) -> Shop {
    Shop::new(server, &[("list", &tool(since))], Api::answering(|_| ("200 OK".into(), Vec::new())))
}

#[test]
fn a_format_is_checked_only_where_the_spec_says_so_and_a_blank_is_always_absent() {
    for (server, sent) in [("formats: check", 2), ("", 3)] {
        let shop = shop(server, "format: date");
        let mut client = shop.client(&[]);
        let answers =
            ["2024-02-29", "", "last year"].map(|day| client.call("list", json!({ "since": day })));
        let all = ["GET /all?since=2024-02-29", "GET /all", "GET /all?since=last%20year"];
        assert_eq!(shop.requests(), all[..sent]);
        assert_eq!(answers[2].starts_with("Needs: `since` must be a calendar date"), sent == 2);
    }
}

#[test]
fn lint_finds_a_misspelt_format_and_a_default_that_breaks_one() {
    let printed = output(shop("", "format: datetime").home.toolcharter(&["lint"])).1;
    assert_has(&printed, "did you mean `date-time`?");
    let errors = shop("formats: check", "format: date, default: soon").errors();
    assert_has(&errors, "must be a calendar date");
    let errors = shop("rust: { formats: { date: 'Date; fn x() {}' } }", "format: date").errors();
    assert_has(&errors, "is not the path of a type");
}
