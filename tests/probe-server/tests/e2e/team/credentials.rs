//! The server acts as the person who calls.

use super::*;
use crate::support::authorization::{API_OAUTH, Accounts};

const SENT: &str = "  headers: { Authorization: \"Bearer {{ settings.key }}\" }\n";
const OWN_KEY: &str = "  key: { description: Your key., per_caller: true }\n";

/// Its API knows the keys of two people, and the operator's.
fn with_own_keys() -> (Team, Accounts) {
    let accounts = Accounts::default();
    for (key, person) in [("key-of-ada", "ada"), ("key-of-bob", "bob"), (API_KEY, "operator")] {
        accounts.tokens().access.insert(key.into(), person.into());
    }
    (Team::new(SENT, OWN_KEY, accounts.api()).started(&[]), accounts)
}

fn save(key: &str) -> [(&str, &str); 2] {
    [("intent", "save"), ("setting.key", key)]
}

#[test]
fn each_person_gives_their_own_key_and_takes_it_back() {
    let (team, accounts) = with_own_keys();
    let (ada, bob) = (team.caller("ada"), team.caller("bob"));
    let refusal = ada.call("close");
    assert_starts(
        &refusal,
        "Refused: not_connected: The person's account is not connected. Their `key` is missing.",
    );
    assert!(team.api.received().is_empty(), "the operator's variable serves nobody else");
    assert_has(&team.with_token(SHARED_TOKEN).call("look"), r#""person":"operator""#);
    assert_eq!(
        ada.request("resources/read", json!({ "uri": "shop://safe" })).1["result"]["contents"][0]["text"],
        "Gold."
    );

    let link = link_in(&refusal);
    let (mut adas, mut bobs) = (team.browser("ada"), team.browser("bob"));
    assert_eq!(bobs.open(link).heading(), "This link is another person's");
    assert_eq!(adas.open_and_submit(link, &save("two\nlines")).heading(), "Nothing was saved");
    assert_eq!(adas.send(link, Some(&save("key-of-bob")), &[]).head.status, 403);
    let page = adas.open_and_submit(link, &save(" key-of-ada\n"));
    assert!(page.heading() == "Connected" && !page.html.contains("key-of"));
    assert_starts(&bob.call("look"), "Refused: not_connected:");
    bobs.open_and_submit(link_in(&bob.call("look")), &save("key-of-bob"));

    adas.submit(&page, &save(""));
    for (caller, person) in [(&ada, "ada"), (&bob, "bob")] {
        assert_eq!(
            caller.call("look"),
            format!(r#"{{"echo":"Bearer [redacted]","person":"{person}"}}"#)
        );
    }
    assert!(files_holding(&team.home, "key-of").is_empty());
    let instructions = ada.request("server/discover", json!({})).1["result"]["instructions"].take();
    assert_eq!(link_in(instructions.as_str().unwrap()), link);

    accounts.tokens().access.remove("key-of-ada");
    let revoked = ada.call("look");
    assert_has(&revoked, "Bad Bearer [redacted]");
    assert_eq!(link_in(&revoked), link);

    assert_eq!(adas.submit(&page, &[("intent", "disconnect")]).heading(), "Connect your account");
    assert_eq!(ada.call("close"), refusal);
    let team = team.started(&[]);
    assert_has(&team.caller("bob").call("look"), r#""person":"bob""#);
}

#[test]
fn one_call_leads_a_person_through_connecting_and_approving() {
    let (team, _) = with_own_keys();
    let (ada, mut browser) = (team.caller("ada").with(links()), team.browser("ada"));
    let close = || call("close", json!({}));
    let mut asked = ada.answer(close());
    for (key, form) in
        [("connect", &save("key-of-ada")[..]), ("approve", &[("decision", "approve")])]
    {
        let mut waiting = ada.begin("tools/call", after_link(close(), &asked, "accept"));
        browser.open_and_submit(
            asked["result"]["inputRequests"][key]["params"]["url"].as_str().unwrap(),
            form,
        );
        asked = waiting.answer(NEW, "tools/call").1;
    }
    assert_has(text(&asked), r#""person":"ada""#);
}

#[test]
fn on_stdio_it_is_a_variable_and_a_hosted_server_needs_none() {
    let (team, _) = with_own_keys();
    assert_has(&output(team.local_command(&["call", "look"])).1, r#""person":"operator""#);
    let without = |mut command: Command| {
        command.env_remove("SHOP_KEY");
        command
    };
    assert_has(
        &output(without(team.local_command(&[]))).1,
        "the setting `key` is missing: set SHOP_KEY",
    );
    let command = without(team.hosted(team.local_command(&[])));
    let team = team.running(command);
    assert_has(
        &team.with_token(SHARED_TOKEN).call("look"),
        "Whoever starts the server gives it in SHOP_KEY.",
    );
}

#[test]
fn a_caller_whom_the_server_cannot_sign_in_does_not_get_the_operators_key() {
    let team = with_own_keys().0;
    let command = team.local_command(&["--http", "--allow-host", "shop.example.com"]);
    let team = team.running(command);
    assert_starts(&team.with_token("checked-by-a-proxy").call("look"), "Refused: not_connected:");
    assert!(team.api.received().is_empty());
}

#[test]
fn each_person_allows_access_at_the_api_for_themselves() {
    let accounts = Accounts::default();
    let secret = "  key: { description: Secret of the client., secret: true }\n";
    let team = Team::new(API_OAUTH, secret, accounts.api()).started(&[]);
    let (ada, bob) = (team.caller("ada"), team.caller("bob"));
    let (mut adas, mut bobs) = (team.browser("ada"), team.browser("bob"));
    let (adas_page, bobs_page) =
        (adas.open(link_in(&ada.call("look"))), bobs.open(link_in(&bob.call("look"))));

    // One person begins, and gets another to finish.
    let begun = adas.send(
        &adas_page.url,
        Some(&[("token", adas_page.token()), ("intent", "authorize")]),
        &[],
    );
    assert_eq!(bobs.open(begun.location()).heading(), "This cannot be finished here");
    assert!(accounts.tokens().requests.is_empty());

    assert_eq!(adas.submit(&adas_page, &[("intent", "authorize")]).heading(), "Connected");
    assert_starts(&bob.call("look"), "Refused: not_connected:");
    assert_has(&team.with_token(SHARED_TOKEN).call("look"), "with its command `login`");
    bobs.submit(&bobs_page, &[("intent", "authorize")]);
    for (caller, person) in [(&ada, "ada"), (&bob, "bob")] {
        assert_eq!(
            caller.call("look"),
            format!(r#"{{"echo":"Bearer [redacted]","person":"{person} at the API"}}"#)
        );
    }
    assert!(files_holding(&team.home, "-0f3c").is_empty());

    adas.submit(&adas_page, &[("intent", "disconnect")]);
    assert_starts(&ada.call("look"), "Refused: not_connected:");
    assert_has(&bob.call("look"), "bob at the API");
}

#[test]
fn what_all_callers_share_cannot_be_one_callers_own() {
    let own = "  key: { description: Your key., per_caller: true, default: a }\n";
    let team = Team::new(&API_OAUTH.replace("[read, write]", "[read write]"), own, agreeing_api());
    let (status, printed) = output(team.home.toolcharter(&["lint"]));
    assert_eq!(status, 1);
    for message in [
        "a secret without a default",
        "this is the same for all callers, and `key` is `per_caller`",
        "`read write` cannot be a scope",
    ] {
        assert_has(&printed, message);
    }
}
