//! Servers on a loopback port of the test's own.

use crate::support::{Project, Run, tool};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};

#[derive(Clone)]
struct Request {
    /// The request line and the headers, in lowercase.
    head: String,
    body: Value,
}

impl Request {
    fn read(stream: &TcpStream) -> Self {
        let (mut reader, mut head) = (BufReader::new(stream), String::new());
        while reader.read_line(&mut head).unwrap() > 2 {}
        let head = head.to_lowercase();
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut body).unwrap();
        Self { head, body: serde_json::from_slice(&body).unwrap_or_default() }
    }

    /// What a server with one tool answers; `None` for a notification.
    fn answer(&self) -> Option<Value> {
        let result = match self.body["method"].as_str()? {
            "initialize" => json!({ "protocolVersion": "2025-06-18", "capabilities": {} }),
            "server/discover" => json!({ "capabilities": { "tools": {} } }),
            _ => json!({ "tools": [tool("a")] }),
        };
        Some(json!({ "jsonrpc": "2.0", "id": self.body.get("id")?, "result": result }))
    }
}

/// Returns the server's URL, and the requests that it gets.
fn serve(
    mut respond: impl FnMut(&Request, TcpStream) + Send + 'static,
) -> (String, Receiver<Request>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, (seen, requests)) =
        (format!("http://{}/mcp", listener.local_addr().unwrap()), channel());
    std::thread::spawn(move || {
        for stream in listener.incoming().map(Result::unwrap) {
            let request = Request::read(&stream);
            let _ = seen.send(request.clone());
            respond(&request, stream);
        }
    });
    (url, requests)
}

fn reply(mut stream: &TcpStream, status: u16, headers: &str, body: &str) {
    let _ = write!(stream, "HTTP/1.1 {status} X\r\nconnection: close\r\n{headers}\r\n{body}");
}

const EVENTS: &str = "content-type: text/event-stream\r\n";

fn lint(url: &str, options: &[&str]) -> Run {
    Project::with_spec().run(&[&["lint", "--format", "json", "--url", url], options].concat())
}

#[test]
fn a_session_is_kept_and_ended_and_a_stream_is_left_after_its_answer() {
    let mut open = Vec::new();
    let (url, requests) = serve(move |request, stream| match request.answer() {
        Some(answer) => {
            let events =
                format!("id: 0\ndata:\n\ndata: {{\"method\":\"x\"}}\n\ndata: {answer}\n\n");
            reply(&stream, 200, &format!("{EVENTS}mcp-session-id: s1\r\n"), &events);
            open.push(stream);
        }
        None => reply(&stream, 202, "", ""),
    });
    let run = lint(&url, &["--header", "Authorization: Bearer t"]);
    assert_eq!(run.findings(), ["description-declarative a"]);
    let heads: Vec<_> = requests.try_iter().map(|request| request.head).collect();
    assert!(heads.len() == 4 && heads[3].starts_with("delete /mcp"), "{heads:?}");
    for line in ["authorization: bearer t", "session-id: s1", "protocol-version: 2025-06-18"] {
        assert!(heads[1..].iter().all(|head| head.contains(line)), "{line}");
    }
}

#[test]
fn a_server_without_a_handshake_gets_its_headers_and_its_lists_can_be_saved() {
    let (url, requests) = serve(|request, stream| match request.body["method"].as_str() {
        Some("initialize") => reply(&stream, 400, "", r#"{"error":{"code":-32020,"message":""}}"#),
        _ => reply(&stream, 200, "", &request.answer().unwrap().to_string()),
    });
    let project = Project::with_spec();
    project.run(&["lint", "--url", &url, "--save", "a.json"]).gives(1, "--> a.json:");
    let last = requests.try_iter().last().unwrap();
    assert!(last.head.contains("mcp-method: tools/list") && last.head.contains("2026-07-28"));
    assert_eq!(
        last.body["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"],
        "2026-07-28"
    );
    project.run(&["lint", "a.json"]).gives(1, "1 error");
}

fn serve_sse(endpoint: String) -> String {
    let mut channel = None;
    let respond = move |request: &Request, stream| {
        if request.head.starts_with("get") {
            reply(&stream, 200, EVENTS, &format!("event: endpoint\ndata: {endpoint}\n\n"));
            channel = Some(stream);
        } else if let (true, Some(channel)) = (request.head.contains("/post?id=1"), &mut channel) {
            reply(&stream, 202, "", "");
            request.answer().map(|answer| write!(channel, "event: message\ndata: {answer}\n\n"));
        } else {
            reply(&stream, 405, "", "");
        }
    };
    serve(respond).0
}

#[test]
fn the_transport_of_2024_is_found_by_itself() {
    assert_eq!(
        lint(&serve_sse("/post?id=1".into()), &[]).findings(),
        ["description-declarative a"]
    );
}

#[test]
fn nothing_is_sent_to_another_origin() {
    let (other, requests) = serve(|_, stream| reply(&stream, 500, "", ""));
    lint(&serve_sse(other.clone()), &[]).gives(2, "HTTP 405");
    let (url, _) =
        serve(move |_, stream| reply(&stream, 307, &format!("location: {other}\r\n"), ""));
    lint(&url, &["--header", "X-Key: k"]).gives(2, "another origin");
    assert_eq!(requests.try_iter().count(), 0);
}

#[test]
fn a_failure_names_its_cause_and_no_credential() {
    let fixed =
        |status, body: &'static str| serve(move |_, stream| reply(&stream, status, "", body)).0;
    lint(&fixed(401, ""), &[]).gives(2, "pass a credential with `--header`");
    lint(&fixed(404, "<html>"), &[]).gives(2, "HTTP 404");
    lint(&fixed(200, "<html>"), &[]).gives(2, "is this the MCP endpoint?");
    lint(&fixed(200, "{}"), &[]).gives(2, "no JSON-RPC answer");
    let mut open = Vec::new();
    let (silent, _) = serve(move |_, stream| {
        reply(&stream, 200, EVENTS, ": wait\n\n");
        open.push(stream);
    });
    lint(&silent, &["--timeout", "0.2"]).gives(2, "no answer in time");
    lint("localhost:80", &[]).gives(2, "takes an address");
    let (hangs_up, _) = serve(|_, _| {});
    for run in [lint(&format!("{hangs_up}?key=hush"), &[]), lint(&hangs_up, &["--header", "hush"])]
    {
        assert!(!run.gives(2, "error: ").stderr.contains("hush"));
    }
}
