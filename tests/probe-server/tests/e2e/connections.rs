//! Sockets that do no useful work must not starve a caller who has the token.

use crate::support::web::{Connection, listen};
use crate::support::*;
use serde_json::json;
use std::io::{Read, Write};

const CALL: &str = "tools/call";
const TOKEN: [(&str, &str); 1] = [("Authorization", "Bearer right")];

/// A server that may open 64 files.
fn start() -> (Home, Process, String) {
    let home = Home::new();
    let server = env!("CARGO_BIN_EXE_probe-server");
    let mut command =
        home.program("/bin/sh", &["-c", r#"ulimit -n 64 && exec "$0" --http "$@""#, server]);
    command.env("TOOLCHARTER_HTTP_TOKEN", "right");
    let (process, address) = listen(command);
    (home, process, address)
}

fn echo(connection: &mut Connection) -> u16 {
    connection.post(CALL, call("echo", json!({})), &TOKEN).answer(NEW, CALL).0
}

#[test]
fn idle_sockets_make_room_for_an_authorised_call() {
    let (_home, mut server, address) = start();
    let mut regular = Connection::open(&address);
    assert_eq!(echo(&mut regular), 200);
    let mut idle: Vec<_> = (0..200).map(|_| Connection::open(&address)).collect();
    server.wait_for_log("event=connection_limit most=48");
    assert_eq!(echo(&mut Connection::open(&address)), 200);
    assert_eq!(echo(&mut regular), 200, "the oldest connection was not a stranger's");
    assert_eq!(idle[0].0.read(&mut [0]).unwrap(), 0);
}

#[test]
fn at_the_limit_an_authorised_connection_that_is_idle_makes_room_too() {
    let (_home, _server, address) = start();
    let mut kept_open = Vec::new();
    for _ in 0..70 {
        let mut connection = Connection::open(&address);
        assert_eq!(echo(&mut connection), 200);
        kept_open.push(connection);
    }
    assert_eq!(echo(&mut kept_open[40]), 200);
}

#[test]
fn a_stranger_cannot_pile_up_unread_answers() {
    let (_home, _server, address) = start();
    let mut stranger = Connection::open(&address);
    let request = "GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n";
    stranger.0.get_mut().write_all(request.repeat(100).as_bytes()).unwrap();
    let last = (0..100).map(|_| stranger.response().0).last().unwrap();
    assert_eq!(last.header("connection"), Some("close"));
    assert_eq!(stranger.0.read(&mut [0]).unwrap(), 0);
}

#[test]
#[ignore = "waits 30 s"]
fn a_connection_whose_client_stops_reading_is_closed() {
    let (_home, mut server, address) = start();
    let mut deaf = Connection::open(&address);
    for _ in 0..60 {
        deaf.post(CALL, call("misbehave", json!({ "how": "flood", "size": 250_000 })), &TOKEN);
    }
    server.wait_for_log("event=write_stalled seconds=30");
    assert!(deaf.0.read_to_end(&mut Vec::new()).is_err(), "it was not reset");
}
