//! The builder, the test client, and the endpoint in a web app.

use library::{Library, api};
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use toolcharter_runtime::serde_json::json;
use toolcharter_runtime::testing::{Client, Refused, Reply, block_on};
use toolcharter_runtime::{Announcer, Builder, Content, Server, StartError, http};

fn builder() -> Builder<api::Settings, Library> {
    api::builder().setting("api_key", "key-5d1c")
}

async fn start(builder: Builder<api::Settings, Library>) -> Result<Server, StartError> {
    builder.build(async |settings| Library::open(settings)).await
}

async fn client_of(builder: Builder<api::Settings, Library>) -> Client {
    Client::new(&start(builder).await.unwrap())
}

/// Runs the test as a spawned task, so that every future in it must be `Send`.
fn run(test: impl Future<Output = ()> + Send + 'static) {
    block_on(async { tokio::spawn(test).await.unwrap() });
}

#[test]
fn the_client_calls_tools() {
    run(async {
        let client = client_of(builder().setting("rows", String::from("2"))).await;
        let reply: Reply = client.call("find_books", json!({})).await.unwrap();
        assert_eq!(reply.output(), &json!({ "items": [{ "id": "dune", "state": "here" }] }));
        assert!(reply.text().contains("dune"));

        let cover = client.call("show_cover", json!({})).await.unwrap();
        assert_eq!(cover.content()[1], Content::image(b"png", "image/png"));
        assert!(cover.output().is_null());

        let refused: Refused = client.call("find_books", json!({ "rows": 3 })).await.unwrap_err();
        assert_eq!(refused.code(), Some("too_many_rows"));
        assert!(refused.text().contains("The shelves have fewer rows."), "{refused}");
        assert!(refused.to_string().contains("There are 2."), "{refused}");
    });
}

#[test]
fn the_client_answers_for_a_person() {
    run(async {
        let client = client_of(builder()).await;
        let emma = json!({ "id": "emma" });
        for unwilling in [client.clone(), client.clone().saying_yes().saying_no()] {
            let refused = unwilling.call("lend_book", emma.clone()).await.unwrap_err();
            assert!(refused.text().starts_with("Needs confirmation:"), "{refused}");
        }
        let client = client.saying_yes().filling_in("preferences", json!({ "name": "Ada" }));
        assert_eq!(client.call("lend_book", emma).await.unwrap().output()["state"], "on-loan");
        assert!(
            client.confirmations().last().unwrap().contains("Lend emma for 14 days from home?")
        );

        let reply = client.call("ask_reader", json!({ "about": "form" })).await.unwrap();
        assert_eq!(reply.text(), r#"Some("Ada") 9.5 ticket 7 first round true"#);
    });
}

#[test]
fn the_client_reads_prompts_and_completes() {
    run(async {
        let client = client_of(builder()).await;
        assert_eq!(
            client.read("library://news").await.unwrap().as_text(),
            Some("Closed on Monday.")
        );
        assert_eq!(client.read("library://books/x").await.unwrap_err().code(), Some("no_book"));
        let instances = client.instances().await.unwrap();
        assert_eq!(instances, ["library://books/dune", "library://books/emma"]);

        let messages = client.prompt("discuss", json!({ "id": "dune" })).await.unwrap();
        assert!(messages[0].is_from_user() && !messages[1].is_from_user());
        assert_eq!(messages[0].content().as_text(), Some("Discuss dune in a calm tone."));

        assert_eq!(client.complete("discuss", "id", "e").await.unwrap(), ["emma"]);
        let template = "library://books/{id}{?format}";
        assert_eq!(client.complete(template, "id", "d").await.unwrap(), ["dune"]);
    });
}

#[test]
fn the_builder_narrows_the_server() {
    run(async {
        let narrowed = [
            builder().read_only(),
            builder().use_cases(["lend"]),
            builder().permissions(vec![String::from("books:read")]),
        ];
        assert!(client_of(builder()).await.call("mark_seen", json!({})).await.is_ok());
        for builder in narrowed {
            let client = client_of(builder).await;
            assert!(client.call("mark_seen", json!({})).await.is_err());
            assert!(client.call("preview_lend_book", json!({})).await.is_ok());
        }

        let added = json!({ "trace": 1 });
        assert!(client_of(builder()).await.call("find_books", added.clone()).await.is_err());
        let tolerant = client_of(builder().ignore_arguments(["trace"]).confirm_outside()).await;
        assert!(tolerant.call("find_books", added).await.is_ok());
    });
}

#[test]
fn a_server_that_cannot_start_says_why() {
    run(async {
        let error = start(builder().setting("rows", "-1")).await.err().unwrap();
        assert_eq!(error.to_string(), "a shelf cannot have fewer than no rows");
        let error = start(builder().setting("row", "1")).await.err().unwrap();
        assert!(error.to_string().contains("`row`"), "{error}");
    });
}

/// Sends `initialize` with these headers, and returns the whole response.
fn initialize(address: SocketAddr, headers: &str) -> String {
    let client = json!({ "name": "test", "version": "1" });
    let params =
        json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client });
    let body =
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params }).to_string();
    let mut stream = TcpStream::connect(address).unwrap();
    let request = format!(
        "POST /tools HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\
         Accept: application/json, text/event-stream\r\nContent-Type: application/json\r\n\
         Content-Length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(request.as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}

#[test]
fn the_endpoint_is_a_service_of_a_web_app() {
    run(async {
        let server = start(builder()).await.unwrap();
        let options = http::Options::new()
            .allow_host("tools.example.com")
            .allow_origin("https://app.example.com")
            .bearer_token("token-9e2b");
        let endpoint: http::Service = server.http_service(options);
        let app = axum::Router::new().route_service("/tools", endpoint.clone());
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(async { axum::serve(listener, app).await });

        let requests = tokio::task::spawn_blocking(move || {
            let (host, token) = ("Host: tools.example.com", "Authorization: Bearer token-9e2b");
            let origin = "Origin: https://app.example.com";
            let accepted = initialize(address, &format!("{host}\r\n{token}\r\n{origin}"));
            assert!(accepted.starts_with("HTTP/1.1 200"), "{accepted}");
            assert!(accepted.contains("Lending library"), "{accepted}");
            assert!(initialize(address, host).starts_with("HTTP/1.1 401"));
            let elsewhere = initialize(address, &format!("Host: example.org\r\n{token}"));
            assert!(elsewhere.starts_with("HTTP/1.1 403"), "{elsewhere}");
        });
        requests.await.unwrap();

        let announcer: Announcer = server.announcer();
        announcer.resource_changed("library://news");
        endpoint.close_streams();
    });
}
