//! Keyed digests, and state that a client can carry but not alter.

use crate::util::hex;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::Value;
use sha2::Sha256;

pub struct Signer(Hmac<Sha256>);

impl Signer {
    pub fn new(key: &[u8]) -> Self {
        Self(Hmac::new_from_slice(key).expect("HMAC takes a key of any length"))
    }

    /// The same for equal values, in whatever order their keys came.
    fn mac(&self, purpose: &str, value: &Value) -> Hmac<Sha256> {
        let (mut mac, mut sorted) = (self.0.clone(), value.clone());
        sorted.sort_all_objects();
        mac.update(purpose.as_bytes());
        mac.update(sorted.to_string().as_bytes());
        mac
    }

    pub fn digest(&self, value: &Value) -> String {
        hex(&self.mac("digest", value).finalize().into_bytes())
    }

    /// `payload`, valid only beside the same `context`.
    pub fn seal(&self, payload: &[u8], context: &Value) -> String {
        let payload = BASE64.encode(payload);
        let signature = self.mac(&format!("seal {payload} "), context).finalize().into_bytes();
        format!("{payload}.{}", BASE64.encode(signature))
    }

    pub fn open(&self, sealed: &str, context: &Value) -> Option<Vec<u8>> {
        let (payload, signature) = sealed.split_once('.')?;
        self.mac(&format!("seal {payload} "), context)
            .verify_slice(&BASE64.decode(signature).ok()?)
            .ok()?;
        BASE64.decode(payload).ok()
    }

    /// Compares in constant time.
    pub fn same(&self, a: &str, b: &str) -> bool {
        self.mac("same", &a.into())
            .verify_slice(&self.mac("same", &b.into()).finalize().into_bytes())
            .is_ok()
    }
}
