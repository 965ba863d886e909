//! The server inside an author's own program: the test client, and an axum app.

use crate::support::*;
use probe_server::{Probe, spec};
use serde_json::json;
use toolcharter_runtime::testing::{Client, block_on};
use toolcharter_runtime::{Server, http};

async fn server() -> Server {
    spec::builder().setting("api_key", API_KEY).build(async |_| Ok(Probe::default())).await.unwrap()
}

#[test]
fn the_test_client_goes_through_the_gate() {
    block_on(async {
        let client = Client::new(&server().await);
        assert_starts(
            client.call("add_note", json!({ "text": "no" })).await.unwrap_err().text(),
            "Needs confirmation:",
        );
        let client = client.saying_yes().filling_in("who", json!({ "name": "a" }));
        client.call("add_note", json!({ "text": "yes" })).await.unwrap();
        assert_eq!(
            client.call("list_notes", json!({})).await.unwrap().output(),
            &json!({ "items": ["yes"] })
        );
        assert_starts(&client.confirmations()[1], "Add the note yes?");
        assert_eq!(
            client.read("notes://by-text/no").await.unwrap_err().code(),
            Some("no_such_note")
        );
        assert_eq!(client.call("interview", json!({})).await.unwrap().text(), "a");
        assert_eq!(client.instances().await.unwrap(), ["notes://by-text/yes"]);
        let complete = |typed| client.complete("notes://by-text/{text}", "text", typed);
        assert_eq!(complete("y").await.unwrap(), ["yes"]);
        assert_eq!(complete("y!").await.unwrap_err().text(), "Needs: `text` must be calm.");
        assert!(
            complete("*").await.is_err_and(|refused| refused.text().contains("result_bytes")),
            "suggestions count as the JSON that they make"
        );
        let messages = client.prompt("summarize", json!({ "tone": "a" })).await.unwrap();
        assert!(matches!(&messages[..], [only] if only.is_from_user()));
    });
}

#[test]
fn the_endpoint_mounts_in_axum() {
    block_on(async {
        let app = axum::Router::new()
            .route_service("/mcp", server().await.http_service(http::Options::new()));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap().to_string();
        tokio::spawn(axum::serve(listener, app).into_future());
        let answer = web::Connection::open(&address)
            .post("tools/call", call("echo", json!({})), &[])
            .answer(NEW, "tools/call")
            .1;
        assert_eq!(text(&answer), r#"{"count":10}"#);
    });
}

#[test]
fn a_session_outlasts_its_token_where_the_app_names_the_caller() {
    async fn name_the_caller(mut request: axum::extract::Request) -> axum::extract::Request {
        if let Some(user) = request.headers().get("x-user") {
            let name = http::CallerName::new(user.to_str().unwrap());
            request.extensions_mut().insert(name);
        }
        request
    }
    block_on(async {
        let app = axum::Router::new()
            .route_service("/mcp", server().await.http_service(http::Options::new()))
            .layer(axum::middleware::map_request(name_the_caller));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap().to_string();
        tokio::spawn(axum::serve(listener, app).into_future());
        let post = |method, user, token, session: &str| {
            let body = request(OLD, &json!({}), 1, method, initialize(OLD, &json!({}))).to_string();
            let headers = [("X-User", user), ("Authorization", token), ("Mcp-Session-Id", session)];
            web::Connection::open(&address).send("POST /mcp", &headers, &body).head()
        };
        let open = |user| {
            post("initialize", user, "Bearer first", "")
                .header("mcp-session-id")
                .unwrap()
                .to_owned()
        };

        let named = open("one");
        assert_eq!(post("ping", "one", "Bearer second", &named).status, 200);
        assert_eq!(post("ping", "two", "Bearer first", &named).status, 404);
        assert_eq!(post("ping", "", "Bearer one", &named).status, 404);
        let unnamed = open("");
        assert_eq!(post("ping", "", "Bearer first", &unnamed).status, 200);
        assert_eq!(post("ping", "", "Bearer second", &unnamed).status, 404);
    });
}

#[test]
fn a_hook_sees_whom_the_test_client_calls_as() {
    block_on(async {
        let only_ada = async |call: toolcharter_runtime::CallInfo, _| match call.caller().name() {
            Some("ada") => Ok(()),
            _ => Err(toolcharter_runtime::Refusal::needs("", "must come from ada")),
        };
        let builder = spec::builder().setting("api_key", API_KEY).before_call(only_ada);
        let client = Client::new(&builder.build(async |_| Ok(Probe::default())).await.unwrap());
        assert!(client.call("echo", json!({})).await.is_err());
        assert!(client.calling_as("ada").call("echo", json!({})).await.is_ok());
    });
}
