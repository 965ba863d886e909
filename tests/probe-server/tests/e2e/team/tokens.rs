//! Who gets in, and what they may use.

use super::issuer::{now, unsigned};
use super::*;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

const METADATA: &str =
    r#"resource_metadata="https://shop.example.com/.well-known/oauth-protected-resource/team/mcp""#;

fn status_with(team: &Team, token: &str) -> u16 {
    team.with_token(token).request("tools/list", json!({})).0.status
}

#[test]
fn a_client_without_a_token_is_told_where_to_get_one() {
    let team = Team::plain(&[]);
    let (head, _) = Connection::open(&team.address).post("tools/list", json!({}), &[]).response();
    assert_eq!(head.status, 401);
    assert_eq!(
        head.header("www-authenticate").unwrap(),
        format!(r#"Bearer {METADATA}, scope="shop:read shop:write""#)
    );
    for path in ["/team/mcp", "/mcp", ""] {
        let line = format!("GET /.well-known/oauth-protected-resource{path}");
        let (head, body) = Connection::open(&team.address)
            .send(&line, &[("Origin", "https://app.example.org")], "")
            .response();
        assert_eq!(head.header("access-control-allow-origin"), Some("*"));
        let metadata: Value = serde_json::from_str(&body).unwrap();
        assert_eq!(metadata["resource"], PUBLIC_URL);
        assert_eq!(metadata["authorization_servers"], json!([team.issuer.url()]));
        assert_eq!(metadata["scopes_supported"], json!(["shop:read", "shop:write"]));
    }
    let read_only = Team::plain(&["--read-only", "--permissions", "shop:read"]);
    let (head, _) = read_only.with_token("x").request("tools/list", json!({}));
    assert!(head.header("www-authenticate").unwrap().ends_with(r#"scope="shop:read""#));
}

#[test]
fn only_a_valid_token_for_this_server_gets_in() {
    let team = Team::plain(&[]);
    let good = team.claims("ada", "shop:read");
    let with = |claim: &str, value: Value| {
        let mut claims = good.clone();
        claims[claim] = value;
        claims.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        signed(&claims, 1, 1)
    };
    let by_secret = unsigned(&json!({ "alg": "HS256", "kid": "shared" }), &good);
    let mac = ring::hmac::sign(
        &ring::hmac::Key::new(ring::hmac::HMAC_SHA256, b"secret"),
        by_secret.as_bytes(),
    );
    for (token, reason) in [
        (with("exp", json!(now() - 2)), "has expired"),
        (with("exp", json!("never")), "lacks one of"),
        (with("exp", Value::Null), "lacks one of"),
        (with("aud", Value::Null), "lacks one of"),
        (with("iss", Value::Null), "lacks one of"),
        (with("sub", json!("")), "has no subject"),
        (with("nbf", json!(now() + 300)), "is not valid yet"),
        (with("aud", json!("https://shop.example.com/other/mcp")), "is for another audience"),
        (with("aud", json!("pages")), "is for another audience"),
        (with("iss", json!(team.issuer.api.url)), "is from another issuer"),
        (with("cnf", json!({ "jkt": "a" })), "is bound to a key"),
        (signed(&good, 2, 1), "is not signed with a known key"),
        (unsigned(&json!({ "alg": "none" }), &good) + ".", "is no JWT"),
        (unsigned(&json!({ "alg": "EdDSA", "kid": "1" }), &good) + ".", "is not signed"),
        (format!("{by_secret}.{}", BASE64_URL_SAFE_NO_PAD.encode(mac)), "is no JWT"),
        ("opaque".into(), "is no JWT"),
    ] {
        let (head, answer) = team.with_token(&token).request("tools/call", call("look", json!({})));
        assert_eq!(head.status, 401, "{reason}");
        assert_has(text(&answer), &format!("Needs: another access token: this one {reason}"));
        assert_starts(head.header("www-authenticate").unwrap(), r#"Bearer error="invalid_token""#);
    }
    assert!(team.api.received().is_empty());

    let ahead = with("nbf", json!(now() + 20));
    for token in
        [ahead, with("aud", json!(["other", format!("{PUBLIC_URL}/")])), SHARED_TOKEN.into()]
    {
        assert_eq!(team.with_token(&token).call("look"), "Done.");
    }
    let sent = team.api.received();
    assert!(sent.iter().all(|request| web::find_header(&request.head, "authorization").is_none()));

    let brief = with("exp", json!(now() + 2));
    assert_eq!(status_with(&team, &brief), 200);
    eventually(|| (status_with(&team, &brief) == 401).then_some(()));
}

#[test]
fn a_caller_lists_only_what_its_scopes_cover_and_is_asked_for_more() {
    let team = Team::plain(&[]);
    let mut in_a_list = team.issuer.claims("ada", PUBLIC_URL);
    in_a_list["scp"] = json!(["shop:read"]);
    let names = |caller: &Caller, method: &str, key: &str| {
        let listed = caller.request(method, json!({})).1["result"][key].take();
        Vec::from_iter(
            listed.as_array().unwrap().iter().map(|each| each["name"].as_str().unwrap().to_owned()),
        )
    };
    let whole = team.caller("ada");
    for claims in [team.claims("ada", "openid shop:read"), in_a_list] {
        let reader = team.with_token(&signed(&claims, 1, 1));
        assert_eq!(names(&whole, "tools/list", "tools").len(), 2);
        assert_eq!(names(&reader, "tools/list", "tools"), ["look"]);
        assert_eq!(names(&whole, "resources/list", "resources"), ["safe"]);
        assert_eq!(names(&reader, "resources/list", "resources"), [""; 0]);
        assert!(!reader.call("clos").contains("`close`"));
        assert_has(
            reader.request("server/discover", json!({})).1["result"]["instructions"]
                .as_str()
                .unwrap(),
            "Writes: none",
        );

        for (method, params) in [
            ("tools/call", call("close", json!({}))),
            ("resources/read", json!({ "uri": "shop://safe" })),
        ] {
            let (head, answer) = reader.request(method, params);
            assert_eq!(
                (head.status, text(&answer)),
                (403, "Needs: an access token with the scope `shop:write`.")
            );
            let challenge = format!(
                r#"Bearer error="insufficient_scope", {METADATA}, scope="shop:read shop:write""#
            );
            assert_eq!(head.header("www-authenticate").unwrap(), challenge);
        }

        // A session is the person's, and each request has the scopes of its own token.
        let session = whole.open_session().unwrap();
        let read = |caller: &Caller| {
            caller
                .in_session(&session, "resources/read", json!({ "uri": "shop://safe" }))
                .head()
                .status
        };
        assert_eq!(
            [read(&reader), read(&team.caller("ada")), read(&team.caller("bob"))],
            [403, 200, 404]
        );
    }
}

#[test]
fn a_new_key_is_fetched_at_once_and_unknown_ones_are_not_asked_for_again() {
    let team = Team::plain(&[]);
    let claims = team.claims("ada", "shop:read");
    let old = signed(&claims, 1, 1);
    assert_eq!(status_with(&team, &old), 200);
    *team.issuer.keys.lock().unwrap() = vec![2];
    assert_eq!(status_with(&team, &signed(&claims, 2, 2)), 200);
    assert_eq!(status_with(&team, &old), 401, "its key is withdrawn");

    let (began, before) = (std::time::Instant::now(), team.issuer.fetches_of_keys());
    for unknown in 10..110 {
        assert_eq!(status_with(&team, &signed(&claims, 2, unknown)), 401);
    }
    let allowed = began.elapsed().as_secs() as usize / 5 + 1;
    assert!(team.issuer.fetches_of_keys() - before <= allowed);
}

#[test]
fn while_the_issuer_is_down_known_keys_work_and_nothing_else_does() {
    let team = Team::plain(&[]);
    assert_eq!(team.caller("ada").call("look"), "Done.");
    team.issuer.keys.lock().unwrap().clear();
    assert_eq!(status_with(&team, &signed(&team.claims("eve", "shop:read"), 2, 2)), 401);
    assert_eq!(team.caller("bob").call("look"), "Done.");

    let restarted = team.started(&[]);
    let token = signed(&restarted.claims("ada", "shop:read"), 1, 1);
    assert_eq!(
        [status_with(&restarted, &token), status_with(&restarted, SHARED_TOKEN)],
        [503, 200]
    );
}

#[test]
fn an_unusable_address_stops_the_start() {
    let team = Team::new("", "", agreeing_api());
    for (issuer, public_url, reason) in [
        (
            "http://id.example.com",
            PUBLIC_URL,
            "--oauth-issuer must be an address that starts with `https://`; `http://` works on loopback only",
        ),
        ("http://localhost.example.com", PUBLIC_URL, "on loopback only"),
        (
            &team.issuer.url(),
            "http://shop.example.com/mcp",
            "--public-url must be an address that starts with",
        ),
        (&team.issuer.url(), ORIGIN, "ends in `/mcp`"),
    ] {
        let (status, printed) = output(team.local_command(&[
            "--http",
            "--oauth-issuer",
            issuer,
            "--public-url",
            public_url,
        ]));
        assert_eq!(status, 2);
        assert_has(&printed, reason);
    }
    assert_has(
        &output(team.local_command(&["--http", "--oauth-issuer", &team.issuer.url()])).1,
        "--public-url",
    );

    let slashed = format!("{}/", team.issuer.url());
    let mut command = team.local_command(&[
        "--http",
        "--port",
        "0",
        "--oauth-issuer",
        &slashed,
        "--public-url",
        PUBLIC_URL,
    ]);
    let mut process = Process(command.stderr(std::process::Stdio::piped()).spawn().unwrap());
    process.wait_for_log(&format!("calls itself {}; give exactly that", team.issuer.url()));
}

#[test]
fn a_handler_reads_its_caller() {
    let team = Team::new("", "", agreeing_api());
    let mut command = team.hosted(team.home.relay(&[]));
    command.env("RELAY_SERVER_OWN_KEY", "the operator's");
    let team = team.running(command);
    let known =
        |caller: Caller| serde_json::from_str::<Value>(&caller.call("describe_caller")).unwrap();
    let ada = json!({
        "name": "ada", "is_local": false, "may_write": false, "email": "ada@example.com",
        "own_key": null, "own_key_length": null, "has_api_key": false,
    });
    assert_eq!(known(team.caller("ada")), ada);

    let connect = format!("{PUBLIC_URL}/connect");
    team.browser("ada")
        .open_and_submit(&connect, &[("intent", "save"), ("setting.own_key", "key-of-ada")]);
    let connected = known(team.caller("ada"));
    assert_eq!(
        (&connected["own_key"], &connected["own_key_length"]),
        (&json!("[redacted]"), &json!(10))
    );
    assert_eq!(known(team.caller("bob"))["own_key_length"], Value::Null);

    let operator = known(team.with_token(SHARED_TOKEN));
    assert_eq!(
        [&operator["name"], &operator["may_write"], &operator["own_key_length"]],
        [&Value::Null, &json!(true), &json!(14)]
    );
    assert_has(&output(team.home.relay(&["call", "describe_caller"])).1, r#""is_local":true"#);
}
