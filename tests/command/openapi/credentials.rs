use super::imported::Imported;
use crate::support::assert_holds;
use serde_json::json;

const SCHEMES: &str = "
components:
  securitySchemes:
    oauth: { type: oauth2 }
    bot: { type: apiKey, in: header, name: Authorization }
    app: { type: apiKey, in: query, name: app }
    session: { type: apiKey, in: cookie, name: sid }
";

#[test]
fn each_operation_sends_only_its_own_credentials() {
    let api = Imported::of(&format!(
        "
security: [{{ bot: [] }}]
paths:
  /a: {{ get: {{ operationId: usual }} }}
  /b: {{ get: {{ operationId: either, security: [{{ oauth: [] }}, {{ bot: [] }}] }} }}
  /c: {{ get: {{ operationId: user, security: [{{ oauth: [] }}] }} }}
  /d: {{ get: {{ operationId: both, security: [{{ app: [], session: [] }}] }} }}
  /f: {{ get: {{ operationId: more }} }}
  /e: {{ get: {{ operationId: public, security: [] }} }}{SCHEMES}"
    ));
    for (tool, secrets) in [
        ("usual", &["authorization: secret-api_key\r"][..]),
        ("either", &["authorization: secret-api_key\r"]),
        ("user", &["authorization: Bearer secret-api_token\r"]),
        ("both", &["?app=secret-api_app ", "cookie: sid=secret-api_session\r"]),
        ("public", &[]),
    ] {
        let sent = api.call(tool, json!({})).sent;
        assert_holds(&sent, secrets);
        assert_eq!(sent.matches("secret-").count(), secrets.len(), "{sent}");
    }
    assert!(!api.file("tools/usual").contains("credentials"));
}

#[test]
fn a_parameter_that_is_the_callers_credential_is_no_argument() {
    let api = Imported::of(
        "
swagger: '2.0'
securityDefinitions: { oauth: { type: oauth2 } }
paths:
  /a:
    get:
      operationId: yields
      security: [{ oauth: [] }]
      parameters: [{ name: token, in: query, type: string, required: true }, { name: page_token, in: query, type: string }]
    put:
      operationId: header
      parameters: [{ name: X-Api-Key, in: header, type: string }, { name: X-CSRF-Token, in: header, type: string }]
    post:
      operationId: form
      parameters: [{ name: token, in: formData, type: string }, { name: password, in: formData, type: string }]
",
    );
    for (tool, kept, sent) in [
        ("yields", "page_token", "authorization: Bearer secret-"),
        ("header", "X-CSRF-Token", "x-api-key: secret-"),
        ("form", "password", "\r\n\r\ntoken=secret-"),
    ] {
        let input = api.input(tool);
        assert_eq!(Vec::from_iter(input["properties"].as_object().unwrap().keys()), [kept]);
        let call = api.call(tool, json!({}));
        assert_holds(&call.sent, &[sent]);
        assert_eq!(call.sent.matches("secret-").count(), 1, "{}", call.sent);
    }
    assert_holds(&api.printed, &["note: yields, form: `token` is a credential"]);
}

#[test]
fn a_later_import_leaves_what_the_earlier_tools_send() {
    let path = |name: &str, scheme: &str| {
        format!("\n  /{name}: {{ get: {{ operationId: {name}, security: [{{ {scheme}: [] }}] }} }}")
    };
    let first = Imported::of(&format!("\npaths:{}{SCHEMES}", path("a", "bot")));
    let paths = [path("a", "bot"), path("b", "app"), path("c", "app"), path("d", "bot")].concat();
    let api = Imported::into(first.project, &format!("\npaths:{paths}{SCHEMES}"));
    for (tool, secret) in
        [("a", "secret-api_key"), ("b", "secret-api_app"), ("d", "secret-api_key")]
    {
        let sent = api.call(tool, json!({})).sent;
        assert!(sent.contains(secret) && sent.matches("secret-").count() == 1, "{sent}");
    }
}

#[test]
fn a_field_of_json_is_the_callers_credential_where_most_operations_have_it_and_no_other() {
    let post = |name: &str, security: &str, schema: &str| {
        let body = format!("{{ content: {{ application/json: {{ schema: {{ {schema} }} }} }} }}");
        format!(
            "\n  /{name}: {{ post: {{ operationId: {name}, security: [{security}], requestBody: {body} }} }}"
        )
    };
    let own = "required: [api_key], properties: { api_key: { type: string }, q: { type: string } }";
    let rare =
        "properties: { access_token: { type: string, description: The partner's API token. } }";
    let paths = [
        post("search", "", own),
        post("open", "", &format!("{own}, additionalProperties: true")),
        post("store", "{ oauth: [] }", own),
        post("link", "", rare),
    ];
    let api = Imported::of(&format!("\npaths:{}{SCHEMES}", paths.concat()));
    assert!(api.input("search")["properties"].get("api_key").is_none());
    let sent = api.call("search", json!({ "q": "a" })).json();
    assert_eq!(sent, json!({ "api_key": "secret-api_key", "q": "a" }));
    for (tool, field) in [("store", "api_key"), ("link", "access_token")] {
        assert_eq!(api.call(tool, json!({ field: "theirs" })).json(), json!({ field: "theirs" }));
    }
    assert_holds(&api.printed, &["open: `api_key` is a credential, but part of the one argument"]);
}

#[test]
fn a_scheme_that_only_a_parameter_names_is_sent_and_not_called_unused() {
    let parameters = "[{ name: app, in: query, required: true, schema: { type: string } }]";
    let api = Imported::of(&format!(
        "\npaths: {{ /a: {{ get: {{ operationId: list, parameters: {parameters} }} }} }}{SCHEMES}"
    ));
    assert_holds(api.call("list", json!({})).target(), &["?app=secret-"]);
    assert!(!api.printed.contains("none is sent"), "{}", api.printed);
}

const OAUTH: &str = "
paths:
  /a: { get: { operationId: look, security: [{ user: ['shop:read'] }] } }
  /b: { delete: { operationId: close, security: [{ user: ['shop:write'] }] } }
components:
  securitySchemes:
    user:
      type: oauth2
      flows:
        clientCredentials: { tokenUrl: 'https://id.example.com/own' }
        authorizationCode: { authorizationUrl: 'https://id.example.com/allow', tokenUrl: /token }
";

#[test]
fn an_oauth_scheme_becomes_api_oauth_with_the_scopes_of_the_imported_tools() {
    let project = crate::support::Project::empty();
    project.write("api.yaml", format!("openapi: 3.1.0{OAUTH}"));
    assert_holds(
        &project.expect(0, "import api.yaml --into shop/spec --only look"),
        &["-- login`"],
    );
    let expected = |scopes| {
        format!(
            r#"  oauth:
    authorize_url: https://id.example.com/allow
    token_url: /token
    scopes: [{scopes}]
    client_id: "{{{{ settings.client_id }}}}"
    client_secret: "{{{{ settings.client_secret }}}}"
    credential: user
"#
        )
    };
    assert_holds(&project.read("shop/spec/server.yaml"), &[&expected("shop:read")]);
    let api = Imported::into(project, OAUTH);
    assert_holds(&api.file("server"), &[&expected("shop:read, shop:write")]);
    // The test's client gives every setting a value, that of the client's id too.
    assert_holds(&api.call("look", json!({})).result.to_string(), &["not_connected", " login "]);
}

#[test]
fn a_flow_that_a_server_cannot_run_stays_a_token_in_a_setting() {
    let of_scheme = |scheme: &str| {
        let paths = "paths: { /a: { get: { operationId: look, security: [{ user: [] }] } } }";
        Imported::of(&format!(
            "swagger: '2.0'\n{paths}\nsecurityDefinitions: {{ user: {{ type: oauth2, {scheme} }} }}"
        ))
        .file("server")
    };
    let own = of_scheme("flow: application, tokenUrl: 'https://id.example.com/token'");
    assert!(
        own.contains("token_url: https://id.example.com/token") && !own.contains("authorize_url")
    );
    for scheme in [
        "flow: password, tokenUrl: /token",
        "flow: application, tokenUrl: 'https://{tenant}.example.com/token'",
    ] {
        assert!(!of_scheme(scheme).contains("oauth:"));
    }
}
