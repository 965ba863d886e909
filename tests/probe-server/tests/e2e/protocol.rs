//! Each revision on stdio, and the gate's scope.

use crate::support::stdio::Client;
use crate::support::*;
use serde_json::{Value, json};

fn names(client: &mut Client) -> String {
    client
        .list("tools/list", "tools")
        .iter()
        .map(|tool| tool["name"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn each_revision_is_answered_in_its_own_shape() {
    for (age, revision) in REVISIONS.into_iter().enumerate() {
        let mut client = Client::start(revision, json!({}), &[]);
        assert_eq!(
            client.greeting["protocolVersion"].as_str(),
            (revision != NEW).then_some(revision)
        );
        let tools = client.list("tools/list", "tools");
        let echo = tools.iter().find(|tool| tool["name"] == "echo").unwrap();
        let has = |key| echo.get(key).is_some();
        assert_eq!(
            (tools.len(), has("annotations"), has("title"), has("outputSchema")),
            (8, age >= 1, age >= 2, age >= 2)
        );

        let result = client.request("tools/call", json!({ "name": "echo" }))["result"].take();
        assert_eq!(result["content"][0]["text"], r#"{"count":10}"#);
        assert_eq!(
            (result.get("structuredContent").is_some(), result.get("resultType").is_some()),
            (age >= 2, age == 4)
        );
        let blocks =
            client.request("tools/call", call("interview", json!({})))["result"]["content"].take();
        assert_eq!(
            (blocks[1]["type"] == "audio", blocks[2]["type"] == "resource_link"),
            (age >= 1, age >= 2)
        );

        let missing = client.request("resources/read", json!({ "uri": "notes://by-text/none" }));
        assert_eq!(missing["error"]["code"], if revision == NEW { -32602 } else { -32002 });
        assert_eq!(text(&missing), "Refused: no_such_note: There is no such note.");
        assert_eq!(client.list("resources/templates/list", "resourceTemplates").len(), 1);
        assert_eq!(client.list("prompts/list", "prompts")[0]["name"], "summarize");
        let prompt = client.request("prompts/get", call("summarize", json!({ "tone": "{{ 1 }}" })));
        assert_eq!(
            prompt["result"]["messages"][0]["content"]["text"],
            "Write a {{ 1 }} summary of the notes on staging."
        );
        assert_starts(
            text(&client.request("prompts/get", call("summarize", json!({})))),
            "Needs: `tone` is required",
        );
        assert_eq!(
            client.request("ping", json!({}))["error"]["code"].as_i64(),
            (revision == NEW).then_some(-32601)
        );
        assert_eq!(client.request("tools/list", json!({ "cursor": "x" }))["error"]["code"], -32602);
        let unknown = client.request("tools/call", call("ech", json!({})));
        assert_eq!(unknown["error"]["code"], -32602);
        assert_has(text(&unknown), "Did you mean `echo`?");
        client.finish();
    }
}

#[test]
fn both_eras_are_served_by_one_process() {
    let mut client = Client::start(NEW, json!({}), &[]);
    client.revision = OLD;
    assert_eq!(client.request("tools/list", json!({}))["error"]["code"], -32602);
    assert_eq!(
        client.request("initialize", initialize("2031-01-01", &json!({})))["result"]["protocolVersion"],
        OLD
    );
    assert_eq!(client.notes(), json!([]));
    let future = client.request(
        "tools/list",
        json!({ "_meta": { "io.modelcontextprotocol/protocolVersion": "2031-01-01" } }),
    );
    assert_eq!(
        (&future["error"]["code"], &future["error"]["data"]["supported"][0]),
        (&json!(-32022), &json!(NEW))
    );
}

#[test]
fn arguments_are_converted_or_refused_by_name() {
    let mut client = Client::start(NEW, json!({}), &["--ignore-arguments", "sessionId,count"]);
    let sent = json!({ "count": "4", "on": null, "tags": "[\"a\"]", "due": null, "sessionId": 1 });
    assert_eq!(client.call("echo", sent), r#"{"count":4,"tags":["a"],"due":null}"#);
    assert_eq!(client.call("echo", json!({ "count": 9.0 })), r#"{"count":9}"#);
    assert_eq!(client.call("notes", json!({})), r#"{"items":[]}"#);
    let refused =
        client.request("tools/call", call("echo", json!({ "count": 9.5, "tag": [], "tags": [1] })));
    let expected = "Needs: `count` must be an integer; `tags[0]` must be a string; \
        `tag` is not a known field (did you mean `tags`?).";
    assert_eq!(
        (text(&refused), &refused["result"]["isError"], refused["result"].get("structuredContent")),
        (expected, &json!(true), None)
    );
}

#[test]
fn flags_hide_and_refuse_and_the_instructions_follow() {
    let cases: [(&[&str], _, _); 3] = [
        (&["--read-only"], "get_hook misbehave interview list_notes echo", "Writes: none."),
        (&["--use-cases", "api"], "get_hook edit_hook copy_hook", "Writes: edit_hook, copy_hook."),
        (&["--permissions", "write"], "edit_hook copy_hook", "Transport: stdio."),
    ];
    for (flags, listed, said) in cases {
        let mut client = Client::start(OLD, forms(), flags);
        assert_eq!(names(&mut client), listed);
        assert_has(client.greeting["instructions"].as_str().unwrap(), said);
        assert_starts(&client.call("add_note", json!({ "text": "a" })), "Refused: not_permitted");
        let read = client.request("resources/read", json!({ "uri": "notes://by-text/a" }));
        assert_eq!(text(&read).starts_with("Refused: not_permitted"), flags.len() == 2);
    }
    assert_has(&Home::new().run(&["--use-cases", "nots"]).1, "there is no use case `nots`");
}

#[test]
fn only_2025_03_26_has_batches() {
    for revision in REVISIONS {
        let mut client = Client::start(revision, json!({}), &[]);
        let slow =
            client.prepare("tools/call", call("misbehave", json!({ "how": "sleep", "size": 20 })));
        let notification = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
        let batch = json!([slow, notification, client.prepare("ping", json!({})), 7]);
        client.write(batch.to_string());
        let answer = client.next();
        match revision {
            "2025-03-26" => assert_eq!(
                answer.as_array().unwrap().iter().map(|each| each["id"].clone()).collect::<Value>(),
                json!([3, null, 2])
            ),
            _ => assert_eq!(answer["error"]["code"], -32600),
        }
    }
}

#[test]
fn progress_rises_and_logs_keep_to_their_level() {
    for revision in [REVISIONS[0], OLD, NEW] {
        let mut client = Client::start(revision, json!({}), &[]);
        let mut params = call("misbehave", json!({ "how": "report" }));
        params["_meta"] =
            json!({ "progressToken": "t", "io.modelcontextprotocol/logLevel": "info" });
        client.send("tools/call", params);
        let seen = [(); 4].map(|()| client.next());
        assert_eq!(
            [
                &seen[0]["params"]["progress"],
                &seen[1]["params"]["progress"],
                &seen[2]["params"]["data"]
            ],
            [&json!(1.0), &json!(2.0), &json!("careful")]
        );
        assert_has(text(&seen[3]), "done");
    }
}

#[test]
fn instances_completions_and_changes_reach_the_client() {
    for revision in [OLD, NEW] {
        let (mut client, uri) = (Client::start(revision, forms(), &[]), "notes://by-text/a%20b");
        match revision {
            NEW => client.request(
                "subscriptions/listen",
                json!({ "notifications": { "resourceSubscriptions": [uri] } }),
            ),
            _ => client.request("resources/subscribe", json!({ "uri": uri })),
        };
        assert_eq!(client.call_answering("add_note", json!({ "text": "other" }), yes()), "Added.");
        let note = call("add_note", json!({ "text": "a b" }));
        let asked = client.request("tools/call", note.clone());
        if revision == NEW {
            drop(client.send("tools/call", retry(note, &asked, yes())))
        } else {
            client.reply(&asked, yes())
        }
        assert_eq!(
            (client.next()["params"]["uri"].as_str(), text(&client.next())),
            (Some(uri), "Added.")
        );
        let instance = &client.list("resources/list", "resources")[1];
        assert_eq!([&instance["uri"], &instance["title"]], [uri, "Note: a b"]);
        assert_eq!(
            client.request("resources/read", json!({ "uri": uri }))["result"]["contents"][0]["text"],
            "a b"
        );
        let refused = client.request(
            "completion/complete",
            json!({
                "ref": { "type": "ref/resource", "uri": "notes://by-text/{text}" },
                "argument": { "name": "text", "value": "?" },
            }),
        );
        assert_starts(text(&refused), "Refused: no_such_note");
        let mut complete = |of: Value, name, value| {
            client.request(
                "completion/complete",
                json!({ "ref": of, "argument": { "name": name, "value": value } }),
            )["result"]["completion"]["values"]
                .take()
        };
        assert_eq!(
            complete(
                json!({ "type": "ref/resource", "uri": "notes://by-text/{text}" }),
                "text",
                "o"
            ),
            json!(["other"])
        );
        assert_eq!(
            complete(json!({ "type": "ref/prompt", "name": "summarize" }), "tone", "BR"),
            json!(["brief", "breezy"])
        );
    }
}

#[test]
fn one_handler_asks_in_every_revision_that_can() {
    let answer = json!({ "action": "accept", "content": { "name": "b" } });
    for revision in &REVISIONS[2..4] {
        assert_eq!(
            Client::start(revision, forms(), &[]).call_answering(
                "interview",
                json!({}),
                answer.clone()
            ),
            "b"
        );
    }
    let (mut client, mut params) = (Client::start(NEW, forms(), &[]), call("interview", json!({})));
    params["inputResponses"] =
        json!({ "who": { "action": "accept", "content": { "name": "no choice" } } });
    assert_eq!(
        client.request("tools/call", params.clone())["result"]["inputRequests"]["who"]["method"],
        "elicitation/create"
    );
    params["inputResponses"]["who"] = answer;
    assert_eq!(text(&client.request("tools/call", params)), "b");
}
