//! No caller can use up a limit for the others.

use super::*;

fn limited(limits: &str) -> Team {
    Team::new("", &format!("limits: {{ {limits} }}\n"), agreeing_api()).started(&[])
}

#[test]
fn a_flood_uses_up_only_its_own_rate_whatever_its_tokens() {
    let team = limited("calls_per_second: 2");
    for polite in ["ada", "bob", "cy"] {
        let polite = team.caller(polite);
        eventually(|| team.caller("eve").call("look").contains("rate_limited").then_some(()));
        assert_eq!([polite.call("look"), polite.call("look")], ["Done."; 2]);
    }
}

#[test]
fn calls_in_flight_count_across_a_callers_sessions() {
    let team = limited("calls_in_flight: 2");
    let eve = team.caller("eve").with(forms());
    let sessions = [(); 3].map(|()| eve.open_session().unwrap());
    let ask = |session: &String| {
        let mut stream = eve.in_session(session, "tools/call", call("close", json!({})));
        assert_eq!(stream.event(OLD, "")["method"], "elicitation/create");
        stream
    };
    let _waiting = [ask(&sessions[0]), ask(&sessions[1])];
    let look = || {
        eve.in_session(&sessions[2], "tools/call", call("look", json!({})))
            .answer(OLD, "tools/call")
            .1
    };
    assert_has(text(&look()), "The limit `calls_in_flight` is 2");
    assert_has(&eve.call("look"), "The limit `calls_in_flight` is 2");
    assert_eq!(team.caller("ada").call("look"), "Done.");

    let cancel = json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": 2 } });
    assert_eq!(eve.send(&cancel, &[("Mcp-Session-Id", &sessions[0])]).head().status, 202);
    assert_eq!(text(&look()), "Done.");
}

#[test]
fn whoever_has_the_most_sessions_makes_room() {
    let team = limited("http_sessions: 5");
    let (ada, bob, eve) = (team.caller("ada"), team.caller("bob"), team.caller("eve"));
    let first = ada.open_session().unwrap();
    assert_eq!((0..10).filter(|_| eve.open_session().is_ok()).count(), 4);
    let later = bob.open_session().unwrap();
    assert_eq!(eve.open_session(), Err(503));
    for (caller, session) in [(ada, first), (bob, later)] {
        assert_eq!(caller.in_session(&session, "ping", json!({})).head().status, 200);
    }
}

#[test]
fn a_flood_of_waiting_writes_pushes_out_only_its_own() {
    let team = limited("waiting_confirmations: 4");
    let refusal = team.caller("ada").call("close");
    let eve = team.caller("eve");
    for note in 0..12 {
        eve.answer(call("close", json!({ "note": note.to_string() })));
    }
    assert_eq!(team.browser("ada").open(link_in(&refusal)).heading(), "Close the shop?");
}

#[test]
fn one_caller_cannot_keep_every_connection_busy() {
    let team = Team::new("", "", agreeing_api());
    let server = team.hosted(team.local_command(&[]));
    let mut command = team.home.program("/bin/sh", &["-c", "ulimit -n 64 && exec \"$@\"", "sh"]);
    command.arg(server.get_program()).args(server.get_args());
    command.envs(server.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let team = team.running(command);
    let eve = team.caller("eve");
    let listen = || {
        let mut stream = eve.begin("subscriptions/listen", json!({ "notifications": {} }));
        (stream.head().status == 200).then_some(stream)
    };
    let streams = Vec::from_iter((0..60).filter_map(|_| listen()));
    assert_eq!(streams.len(), 12);
    assert_eq!(team.caller("ada").call("look"), "Done.");
    drop(streams);
    eventually(listen);
}

#[test]
fn one_callers_uploads_do_not_crowd_out_anothers() {
    use std::io::Write;
    let team = limited("message_bytes: 100000");
    let large = call("close", json!({ "note": "x".repeat(90_000) }));
    let eve = team.caller("eve");
    let stalled = (0..6).map(|_| {
        let mut connection = Connection::open(&team.address);
        connection.send(
            "POST /mcp",
            &[("Authorization", &eve.authorization), ("Content-Length", "99999")],
            "",
        );
        // The server may refuse it before all is sent.
        let _ = connection.0.get_mut().write_all(&[b' '; 99_000]);
        connection
    });
    let mut stalled = Vec::from_iter(stalled);
    eventually(|| stalled.iter_mut().any(Connection::has_data).then_some(()));
    assert_starts(text(&team.caller("ada").answer(large)), "Needs confirmation:");
}
