//! The authorization server of an API: it demands PKCE, and each refresh token works once.

use super::mock::{Api, Received};
use super::web::find_header;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

/// It goes on where the keys of `api` end in a spec.
pub const API_OAUTH: &str = r#"  oauth:
    authorize_url: /authorize?tenant=1
    token_url: /token
    scopes: [read, write]
    client_id: shop
    client_secret: "{{ settings.key }}"
"#;

pub type Fields = HashMap<String, String>;

pub fn fields(encoded: &str) -> Fields {
    form_urlencoded::parse(encoded.as_bytes()).into_owned().collect()
}

pub fn query_of(url: &str) -> Fields {
    fields(url.split_once('?').unwrap().1)
}

pub fn encoded(pairs: &[(&str, &str)]) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

/// Where the browser goes once the person has agreed at `url`. The code carries `grant`.
pub fn redirect_from(url: &str, grant: Value) -> String {
    let asked = query_of(url);
    assert_eq!((&*asked["response_type"], &*asked["code_challenge_method"]), ("code", "S256"));
    let code = json!([grant, asked["code_challenge"], asked["redirect_uri"]]).to_string();
    format!("{}?{}", asked["redirect_uri"], encoded(&[("code", &code), ("state", &asked["state"])]))
}

/// The grant in a request for a token, if its verifier and its address are those of the code.
pub fn grant_in(form: &Fields) -> Option<Value> {
    let (grant, challenge, redirect): (Value, String, String) =
        serde_json::from_str(&form["code"]).ok()?;
    let digest = ring::digest::digest(&ring::digest::SHA256, form.get("code_verifier")?.as_bytes());
    (BASE64_URL_SAFE_NO_PAD.encode(digest) == challenge && form["redirect_uri"] == redirect)
        .then_some(grant)
}

pub fn json_answer(status: &str, body: Value) -> (String, Vec<u8>) {
    (format!("{status}\r\nContent-Type: application/json"), body.to_string().into())
}

#[derive(Clone, Default)]
pub struct Accounts(Arc<Mutex<Tokens>>);

/// Each token with its person.
#[derive(Default)]
pub struct Tokens {
    pub access: HashMap<String, String>,
    pub refresh: HashMap<String, String>,
    /// The `grant_type` of each request so far.
    pub requests: Vec<String>,
    /// `null` says nothing of a token's life.
    pub expires_in: Value,
    pub is_down: bool,
}

impl Accounts {
    pub fn tokens(&self) -> MutexGuard<'_, Tokens> {
        self.0.lock().unwrap()
    }

    /// An API that gives tokens at `/token`, and elsewhere says whose token it was sent.
    pub fn api(&self) -> Api {
        let accounts = self.clone();
        Api::answering(move |request| accounts.tokens().answer(request))
    }
}

impl Tokens {
    fn answer(&mut self, request: &Received) -> (String, Vec<u8>) {
        let sent = find_header(&request.head, "authorization").unwrap_or("");
        if !request.head[0].starts_with("POST /token ") {
            return match self.access.get(sent.trim_start_matches("Bearer ")) {
                Some(person) => json_answer("200 OK", json!({ "person": person, "echo": sent })),
                None => {
                    json_answer("401 Unauthorized", json!({ "message": format!("Bad {sent}") }))
                }
            };
        }
        let form = fields(&request.body);
        self.requests.push(form["grant_type"].clone());
        if self.is_down {
            return json_answer("503 Down", json!({ "error": "invalid_grant" }));
        }
        let is_known = sent
            == format!("Basic {}", BASE64_STANDARD.encode(format!("shop:{}", super::API_KEY)))
            || form.get("client_secret").is_some_and(|secret| secret == super::API_KEY);
        if !is_known {
            return json_answer("401 Unauthorized", json!({ "error": "invalid_client" }));
        }
        let person = match &*form["grant_type"] {
            "authorization_code" => grant_in(&form).map(|name| name.as_str().unwrap().into()),
            "refresh_token" => self.refresh.remove(&form["refresh_token"]),
            _ => Some(format!("the server, for {}", form["scope"])),
        };
        let Some(person) = person else {
            return json_answer("400 Bad Request", json!({ "error": "invalid_grant" }));
        };
        let [access, refresh] =
            ["access", "refresh"].map(|kind| format!("{kind}-0f3c{}", self.requests.len()));
        self.access.insert(access.clone(), person.clone());
        self.refresh.insert(refresh.clone(), person);
        json_answer(
            "200 OK",
            json!({ "access_token": access, "refresh_token": refresh, "expires_in": self.expires_in }),
        )
    }
}
