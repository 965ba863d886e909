//! The yes of a person who has signed in.

use super::*;

const APPROVE: &[(&str, &str)] = &[("decision", "approve")];

fn close() -> Value {
    call("close", json!({}))
}

#[test]
fn the_link_in_the_refusal_leads_its_caller_to_one_yes() {
    let team = Team::plain(&["--audit-log", "audit.jsonl"]);
    let write = call("close", json!({ "note": "<b>Back soon</b>" }));
    let refusal = text(&team.caller("ada").answer(write.clone())).to_owned();
    assert_starts(&refusal, "Needs confirmation: Close the shop?");
    assert!(!refusal.contains("terminal") && files_holding(&team.home, "Back soon").is_empty());

    // What waits outlasts the process, and belongs to the person and not to their token.
    let team = team.started(&["--audit-log", "audit.jsonl"]);
    let mut browser = team.browser("ada");
    let page = browser.open(link_in(&refusal));
    assert_has(&page.html, "&lt;b&gt;Back soon");
    assert_has(&page.html, "Signed in as <b>ada@example.com</b>");
    assert_eq!(page.head.header("x-frame-options"), Some("DENY"));
    assert_has(page.head.header("content-security-policy").unwrap(), "frame-ancestors 'none'");
    assert_eq!(browser.submit(&page, APPROVE).heading(), "Approved");

    assert_starts(&team.caller("ada").call("close"), "Needs confirmation:");
    assert_starts(text(&team.caller("bob").answer(write.clone())), "Needs confirmation:");
    assert_eq!(team.writes(), 0);
    assert_eq!(text(&team.caller("ada").answer(write.clone())), "Done.");
    assert_eq!(text(&team.caller("ada").answer(write.clone())), refusal);
    assert_eq!(browser.submit(&page, APPROVE).heading(), "This form is out of date");
    assert_starts(text(&team.caller("ada").answer(write)), "Needs confirmation:");
    assert_eq!(team.writes(), 1);

    let pseudonym = output(team.local_command(&["pseudonym", "ada"])).1;
    let lines = crate::audit::lines(&team.home);
    let done = lines.iter().find(|line| line["outcome"] == "ok").unwrap();
    assert_eq!(
        (&done["approved_by"], &done["caller"]),
        (&json!("page"), &json!(pseudonym.lines().next()))
    );
    assert_eq!(lines.iter().filter(|line| line["caller"] != done["caller"]).count(), 1);
    assert!(!json!(lines).to_string().contains("\"ada"));
}

#[test]
fn nothing_that_the_model_or_another_person_holds_gets_through_the_page() {
    let team = Team::plain(&[]);
    let ada = team.caller("ada");
    let refusal = ada.call("close");
    let link = link_in(&refusal);
    let (mut own, mut other, mut model) =
        (team.browser("ada"), team.browser("bob"), team.browser("nobody"));
    let page = own.open(link);
    let form = [("token", page.token()), APPROVE[0]];

    let with_token = [("Authorization", &*ada.authorization)];
    assert_starts(model.send(link, None, &with_token).location(), &team.issuer.url());
    assert_eq!(model.send(link, Some(&form), &with_token).head.status, 403);

    let seen = other.open(link);
    assert_eq!((seen.head.status, seen.html.contains("Close the shop")), (404, false));
    assert_eq!(other.submit(&page, APPROVE).head.status, 404);
    let others_page = other.open(link_in(&team.caller("bob").call("close")));

    for (form, headers) in [
        (APPROVE, &[][..]),
        (&[("token", others_page.token()), APPROVE[0]], &[]),
        (&form, &[("Origin", "https://other.example.com")]),
        (&form, &[("Sec-Fetch-Site", "same-site")]),
    ] {
        assert_eq!(own.send(link, Some(form), headers).head.status, 403);
    }
    assert_eq!(
        own.open(&format!("{link}?decision=approve&token={}", page.token())).heading(),
        "Close the shop?"
    );
    assert_eq!(own.open(&format!("{PUBLIC_URL}/approve/..%2Fkey")).head.status, 404);
    assert_has(
        &terminal::answering(team.local_command(&["approve"]), "y").1,
        "No write is waiting.",
    );

    assert_eq!((ada.call("close"), team.writes()), (refusal.clone(), 0));
    assert_eq!(own.submit(&page, &[("decision", "deny")]).heading(), "Denied");
    assert_eq!(own.open(link).head.status, 404);
}

#[test]
fn only_the_issuers_answer_to_this_browser_signs_it_in() {
    let team = Team::plain(&[]);
    let refusal = team.caller("ada").call("close");
    let link = link_in(&refusal);
    let mut browser = team.browser("ada");
    for (claim, value, reason) in [
        ("nonce", "other", "is for another sign-in"),
        ("azp", "other", "is for another sign-in"),
        ("aud", PUBLIC_URL, "is for another audience"),
        ("iss", "https://other.example.com", "is from another issuer"),
    ] {
        let at_issuer = browser.send(link, None, &[]);
        let back = browser.sign_in(at_issuer.location(), |claims| claims[claim] = value.into());
        assert_has(&browser.open(&back).html, reason);
    }
    let at_issuer = browser.send(link, None, &[]);
    let back = browser.sign_in(at_issuer.location(), |_| {});
    assert_eq!(team.browser("bob").open(&back).heading(), "This cannot be finished here");
    assert_has(
        &browser.open(&format!("{back}&iss=https://other.example.com")).html,
        "is not who answered",
    );
    assert!(browser.cookies.is_empty());

    assert_eq!(browser.open(link).head.status, 200);
    assert_has(browser.send(&format!("{link}?switch"), None, &[]).location(), "prompt=login");
    assert_eq!(browser.send(link, None, &[]).head.status, 303);
}

#[test]
fn a_host_with_url_elicitation_gets_the_link_and_its_call_waits_for_the_page() {
    let team = Team::plain(&[]);
    let ada = team.caller("ada").with(links());
    let ask = || {
        let asked = ada.answer(close());
        let question = &asked["result"]["inputRequests"]["approve"]["params"];
        assert_eq!(question["mode"], "url");
        (question["url"].as_str().unwrap().to_owned(), asked)
    };
    let (link, asked) = ask();
    let stolen = team.caller("bob").with(links()).answer(after_link(close(), &asked, "accept"));
    assert_has(text(&stolen), "`requestState` is expired, used, altered or for another call");
    let mut waiting = ada.begin("tools/call", after_link(close(), &asked, "accept"));
    let mut browser = team.browser("ada");
    let page = browser.open(&link);
    assert_eq!(team.writes(), 0, "opening the page is no yes");
    browser.submit(&page, APPROVE);
    assert_eq!(text(&waiting.answer(NEW, "tools/call").1), "Done.");

    let (link, asked) = ask();
    assert_eq!(link_in(text(&ada.answer(after_link(close(), &asked, "cancel")))), link);
    browser.open_and_submit(&link, &[("decision", "deny")]);
    assert_has(text(&ada.answer(after_link(close(), &asked, "accept"))), "It was not approved");

    let (link, asked) = ask();
    assert_has(text(&ada.answer(after_link(close(), &asked, "decline"))), "It was not approved");
    assert_eq!((browser.open(&link).head.status, team.writes()), (404, 1));
}

#[test]
fn a_session_is_sent_the_link_and_told_when_the_page_is_done() {
    let team = Team::plain(&["--confirm", "outside"]);
    let ada = team.caller("ada").with(json!({ "elicitation": { "form": {}, "url": {} } }));
    let session = ada.open_session().unwrap();
    let mut stream = ada.in_session(&session, "tools/call", close());
    let question = stream.event(OLD, "");
    let reply = json!({ "jsonrpc": "2.0", "id": question["id"], "result": yes() });
    assert_eq!(team.caller("bob").send(&reply, &[("Mcp-Session-Id", &session)]).head().status, 404);
    assert_eq!(ada.send(&reply, &[("Mcp-Session-Id", &session)]).head().status, 202);

    let mut browser = team.browser("ada");
    let page = browser.open(question["params"]["url"].as_str().unwrap());
    assert_eq!(team.writes(), 0);
    browser.submit(&page, APPROVE);
    assert_eq!(
        stream.event(OLD, "")["params"]["elicitationId"],
        question["params"]["elicitationId"]
    );
    assert_eq!(text(&stream.event(OLD, "tools/call")), "Done.");
}

#[test]
fn a_hosts_form_counts_for_its_own_caller_and_an_unanswered_one_leads_to_the_page() {
    let team = Team::plain(&[]);
    let [ada, bob] = ["ada", "bob"].map(|person| team.caller(person).with(forms()));
    let asked = ada.answer(close());
    assert_starts(text(&bob.answer(retry(close(), &asked, yes()))), "Needs confirmation:");
    assert_eq!(
        text(&team.caller("ada").with(forms()).answer(retry(close(), &asked, yes()))),
        "Done."
    );

    let closed = ada.answer(retry(close(), &ada.answer(close()), json!({ "action": "cancel" })));
    team.browser("ada").open_and_submit(link_in(text(&closed)), APPROVE);
    assert_eq!((&*ada.call("close"), team.writes()), ("Done.", 2));
}

#[test]
fn a_task_waits_for_the_page_and_is_its_callers_alone() {
    let team = Team::plain(&[]);
    let [ada, bob] = ["ada", "bob"].map(|person| {
        team.caller(person).with(json!({ "extensions": { "io.modelcontextprotocol/tasks": {} } }))
    });
    let send = |caller: &Caller, method: &str, params: Value| -> Value {
        serde_json::from_str(&caller.begin(method, params).response().1).unwrap()
    };
    let task = json!({ "taskId": send(&ada, "tools/call", close())["result"]["taskId"] });
    let status = || send(&ada, "tasks/get", task.clone())["result"].take();
    let message = eventually(|| status()["statusMessage"].as_str().map(str::to_owned));
    for method in ["tasks/get", "tasks/cancel"] {
        assert_has(text(&send(&bob, method, task.clone())), "this one is unknown");
    }
    team.browser("ada").open_and_submit(link_in(&message), APPROVE);
    eventually(|| (status()["status"] == "completed").then_some(()));
    assert_eq!(team.writes(), 1);
}

#[test]
fn no_remote_caller_is_sent_to_a_terminal_of_their_own() {
    let team = Team::new("", "", agreeing_api());
    let mut command = team.hosted(team.local_command(&[]));
    command.env_remove("TOOLCHARTER_OAUTH_CLIENT_ID");
    let team = team.running(command);
    assert_has(
        &team.caller("ada").call("close"),
        "cannot be asked in this host. This server has no pages",
    );
    assert_eq!(team.browser("ada").open(&format!("{PUBLIC_URL}/connect")).head.status, 404);

    let refusal = team.with_token(SHARED_TOKEN).call("close");
    assert_has(&refusal, "The server's operator approves with its command `approve ");
    assert!(!refusal.contains('/'), "{refusal}");
    terminal::answering(team.local_command(&["approve"]), "y");
    assert_starts(&team.caller("ada").call("close"), "Needs confirmation:");
    assert_eq!(team.with_token(SHARED_TOKEN).call("close"), "Done.");
}
