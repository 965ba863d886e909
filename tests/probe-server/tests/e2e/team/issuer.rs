//! An issuer whose keys a test can rotate, and that it can take down.

use crate::support::authorization::{fields, grant_in, json_answer};
use crate::support::mock::Api;
use crate::support::web::find_header;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use ring::signature::{Ed25519KeyPair, KeyPair};
use serde_json::{Value, json};
use std::sync::{Arc, Mutex};

pub struct Issuer {
    pub api: Api,
    /// The numbers of the keys that it publishes. With none, it is down.
    pub keys: Arc<Mutex<Vec<u8>>>,
}

fn key(number: u8) -> Ed25519KeyPair {
    Ed25519KeyPair::from_seed_unchecked(&[number; 32]).unwrap()
}

pub fn unsigned(header: &Value, claims: &Value) -> String {
    format!("{}.{}", BASE64.encode(header.to_string()), BASE64.encode(claims.to_string()))
}

/// `named` is the key that its header names.
pub fn signed(claims: &Value, number: u8, named: u8) -> String {
    let text = unsigned(&json!({ "alg": "EdDSA", "kid": named.to_string() }), claims);
    format!("{text}.{}", BASE64.encode(key(number).sign(text.as_bytes())))
}

pub fn now() -> u64 {
    std::time::UNIX_EPOCH.elapsed().unwrap().as_secs()
}

impl Issuer {
    pub fn start() -> Self {
        let keys = Arc::new(Mutex::new(vec![1]));
        let published = keys.clone();
        let api = Api::answering(move |request| {
            let (numbers, host) =
                (published.lock().unwrap(), find_header(&request.head, "host").unwrap());
            let own = format!("http://{host}/realm");
            let document = match request.head[0].split(' ').nth(1).unwrap() {
                _ if numbers.is_empty() => return Default::default(),
                "/realm/.well-known/openid-configuration" => json!({
                    "issuer": own, "jwks_uri": format!("{own}/keys"),
                    "authorization_endpoint": format!("{own}/authorize"), "token_endpoint": format!("{own}/token"),
                }),
                "/realm/keys" => {
                    let public = |number: &u8| {
                        json!({
                            "kty": "OKP", "crv": "Ed25519", "kid": number.to_string(),
                            "x": BASE64.encode(key(*number).public_key()),
                        })
                    };
                    let useless = [
                        json!({ "kty": "later" }),
                        json!({ "kty": "oct", "kid": "shared", "k": BASE64.encode("secret") }),
                    ];
                    json!({ "keys": Vec::from_iter(useless.into_iter().chain(numbers.iter().map(public))) })
                }
                "/realm/token" => match grant_in(&fields(&request.body)) {
                    Some(claims) => {
                        json!({ "access_token": "unused", "token_type": "Bearer", "id_token": signed(&claims, numbers[0], numbers[0]) })
                    }
                    None => {
                        return json_answer("400 Bad Request", json!({ "error": "invalid_grant" }));
                    }
                },
                _ => return json_answer("404 Not Found", json!({})),
            };
            json_answer("200 OK", document)
        });
        Self { api, keys }
    }

    pub fn url(&self) -> String {
        format!("{}/realm", self.api.url)
    }

    pub fn claims(&self, subject: &str, audience: &str) -> Value {
        json!({
            "iss": self.url(), "aud": audience, "sub": subject, "exp": now() + 600,
            "email": format!("{subject}@example.com"), "jti": fastrand::u64(..),
        })
    }

    pub fn fetches_of_keys(&self) -> usize {
        self.api.received().iter().filter(|request| request.head[0].contains("/keys")).count()
    }
}
