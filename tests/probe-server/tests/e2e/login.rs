//! `api.oauth` on a laptop: `login`, renewing a token, and client credentials.

use crate::support::authorization::{API_OAUTH, Accounts, query_of, redirect_from};
use crate::support::spec::Shop;
use crate::support::*;
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

const TOOLS: &[(&str, &str)] = &[
    ("look", "http: { method: GET, path: /shop, answer: content }"),
    ("peek", "http: { method: GET, path: /window, credentials: [] }"),
    ("close", "effect: write\nhttp: { method: POST, path: /closed, answer: content }"),
];
const AS_ADA: &str = r#"{"echo":"Bearer [redacted]","person":"ada"}"#;

fn shop(oauth: &str) -> (Shop, Accounts) {
    let accounts = Accounts::default();
    (Shop::new(oauth, TOOLS, accounts.api()), accounts)
}

/// Runs `login` with a browser that comes back to where `answer` says. Returns the exit status.
fn log_in_with(mut command: Command, answer: impl FnOnce(&str) -> String) -> Option<i32> {
    let mut process =
        Process(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let printed = BufReader::new(process.0.stdout.as_mut().unwrap()).lines();
    let url = printed.map(Result::unwrap).find(|line| line.starts_with("http")).unwrap();
    let asked = query_of(&url);
    assert_eq!((&*asked["scope"], &*asked["tenant"]), ("read write", "1"));
    let visit = |url: &str| {
        let (address, path) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
        let _idle = web::Connection::open(address);
        web::Connection::open(address).send(&format!("GET /{path}"), &[], "").head().status
    };
    assert_eq!(visit(&format!("{}?code=other&state=other", asked["redirect_uri"])), 400);
    assert_eq!(visit(&answer(&url)), 200);
    process.exit_code()
}

fn log_in(shop: &Shop) {
    assert_eq!(
        log_in_with(shop.command(&["login"]), |url| redirect_from(url, "ada".into())),
        Some(0)
    );
}

fn look(shop: &Shop) -> String {
    output(shop.command(&["call", "look"])).1.lines().next().unwrap().into()
}

#[test]
fn the_refusals_command_logs_in_and_a_running_server_follows() {
    let (shop, _) = shop(API_OAUTH);
    let mut client = shop.client(&[]);
    let refusal = client.call("close", json!({}));
    assert_starts(&refusal, "Refused: not_connected:");
    assert_has(&refusal, "`, with SHOP_KEY set, in their own terminal");
    assert!(shop.requests().is_empty());

    let mut as_printed = shop.home.program("/bin/sh", &["-c", refusal.split('`').nth(1).unwrap()]);
    as_printed.env("SHOP_KEY", API_KEY);
    assert_eq!(log_in_with(as_printed, |url| redirect_from(url, "ada".into())), Some(0));
    assert_eq!(client.call("look", json!({})), AS_ADA);
    assert_has(&client.call("peek", json!({})), "401");

    let mut elsewhere = shop.command(&["call", "look"]);
    let other_api = Accounts::default().api();
    elsewhere.env("SHOP_API_URL", &other_api.url);
    assert_starts(&output(elsewhere).1, "Refused: not_connected:");

    assert_has(&output(shop.command(&["logout"])).1, "The token is dropped");
    assert_eq!(client.call("close", json!({})), refusal);
    assert_has(&output(shop.command(&["logout"])).1, "No token was kept.");
}

#[test]
fn a_login_that_is_denied_keeps_the_earlier_token() {
    let (shop, _) = shop(API_OAUTH);
    log_in(&shop);
    let denied = |url: &str| {
        let asked = query_of(url);
        format!("{}?error=access_denied&state={}", asked["redirect_uri"], asked["state"])
    };
    assert_eq!(log_in_with(shop.command(&["login"]), denied), Some(1));
    assert_eq!(look(&shop), AS_ADA);
}

#[test]
fn calls_in_several_processes_share_one_refresh() {
    let (shop, accounts) = shop(API_OAUTH);
    accounts.tokens().expires_in = json!("0");
    log_in(&shop);
    accounts.tokens().expires_in = json!(3600);
    let mut clients = [shop.client(&[]), shop.client(&[])];
    let paused = shop.api.pause.lock().unwrap();
    let first = clients[0].send("tools/call", call("look", json!({})));
    eventually(|| (shop.requests().len() == 2).then_some(()));
    // The call that began the refresh is gone, and its answer must be kept all the same.
    clients[0].cancel(&first);
    for client in &mut clients {
        for _ in 0..8 {
            client.send("tools/call", call("look", json!({})));
        }
        client.request("tools/list", json!({}));
    }
    drop(paused);
    for client in &mut clients {
        for _ in 0..8 {
            assert_eq!(text(&client.next()), AS_ADA);
        }
    }
    assert_eq!(accounts.tokens().requests, ["authorization_code", "refresh_token"]);
}

#[test]
fn after_a_401_a_read_is_repeated_with_a_new_token_and_a_write_is_not() {
    let (shop, accounts) = shop(API_OAUTH);
    log_in(&shop);
    accounts.tokens().access.clear();
    assert_eq!(look(&shop), AS_ADA);

    accounts.tokens().access.clear();
    let mut client = shop.client(&[]);
    assert_has(
        &client.call_answering("close", json!({}), yes()),
        "Bad Bearer [redacted]. A write is sent only once, but the token is renewed",
    );
    assert_eq!(client.call_answering("close", json!({}), yes()), AS_ADA);
    assert_eq!(shop.writes().iter().filter(|each| *each == "POST /closed").count(), 2);
}

#[test]
fn only_a_revoked_token_is_dropped() {
    let (shop, accounts) = shop(API_OAUTH);
    accounts.tokens().expires_in = json!(0);
    log_in(&shop);
    accounts.tokens().is_down = true;
    assert_has(
        &look(&shop),
        "upstream_error: The API call failed. The API's authorization server is failing",
    );
    accounts.tokens().is_down = false;
    let mut with_a_wrong_secret = shop.command(&["call", "look"]);
    with_a_wrong_secret.env("SHOP_KEY", "wrong");
    assert_has(&output(with_a_wrong_secret).1, "refused with `invalid_client`");
    let mut with_another_key = shop.command(&["call", "look"]);
    with_another_key.env("TOOLCHARTER_SIGNING_KEY", "k".repeat(32));
    assert_has(&output(with_another_key).1, "event=credential_unreadable");
    assert_eq!(look(&shop), AS_ADA);

    accounts.tokens().refresh.clear();
    let refusal = look(&shop);
    assert_has(
        &refusal,
        "The API no longer takes their earlier token. The person connects it by running",
    );
    let asked = accounts.tokens().requests.len();
    assert_starts(&look(&shop), "Refused: not_connected:");
    assert_eq!(accounts.tokens().requests.len(), asked);
}

#[test]
fn without_an_authorize_url_the_server_gets_one_token_of_its_own() {
    let own = API_OAUTH.replace("authorize_url: /authorize?tenant=1", "client_secret_in: body");
    let (shop, accounts) = shop(&own);
    let mut client = shop.client(&[]);
    for expected in 1..3 {
        for _ in 0..5 {
            client.send("tools/call", call("look", json!({})));
        }
        for _ in 0..5 {
            assert_has(text(&client.next()), "the server, for read write");
        }
        assert_eq!(accounts.tokens().requests, vec!["client_credentials"; expected]);
        accounts.tokens().access.clear();
    }
    assert_has(&shop.api.received()[0].body, "client_secret=");
    assert_has(&output(shop.command(&["login"])).1, "nobody logs in");
}

#[test]
fn a_token_in_a_setting_serves_until_there_is_a_client() {
    let either = format!(
        "{}    credential: token\n  credentials:\n    token: {{ default: true, headers: {{ Authorization: \"Bearer {{{{ settings.key }}}}\" }} }}\n",
        API_OAUTH.replace("client_id: shop", "client_id: \"{{ settings.other_url }}\"")
    );
    let (mut shop, accounts) = shop(&either);
    assert_has(&look(&shop), "It does not use OAuth until SHOP_OTHER_URL holds the id of a client");
    assert_has(&output(shop.command(&["login"])).1, "nobody can log in until SHOP_OTHER_URL");
    accounts.tokens().access.insert(API_KEY.into(), "operator".into());
    assert_has(&look(&shop), "operator");

    shop.variables.push(("SHOP_OTHER_URL", "shop".into()));
    assert_starts(&look(&shop), "Refused: not_connected:");
    log_in(&shop);
    assert_eq!(look(&shop), AS_ADA);
}

#[test]
fn an_example_with_canned_answers_needs_no_login() {
    let tool = "http: { method: GET, path: /shop }\nexamples:\n  - arguments: {}\n    requests: [{ method: GET, path: /shop }]";
    let shop = Shop::new(API_OAUTH, &[("look", tool)], Accounts::default().api());
    assert_has(&output(shop.command(&["test"])).1, "1 passed, 0 failed");
    assert!(shop.requests().is_empty());
}
