//! Keyed digests, and state that a client can carry but not alter.

use crate::util::variable;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use hmac::{Hmac, KeyInit, Mac};
use serde::{Serialize, Serializer};
use serde_json::Value;
use sha2::Sha256;
use std::collections::BTreeMap;
use std::io;
use toolcharter_common::text::hex;

/// The variable that holds the key which replicas share.
pub const SIGNING_KEY: &str = "TOOLCHARTER_SIGNING_KEY";

pub fn shared_key() -> Option<String> {
    variable(SIGNING_KEY)
}

/// Signs values by their JSON. Wrap any `Value` in [`Sorted`].
#[derive(Clone)]
pub struct Signer(Hmac<Sha256>);

impl Signer {
    pub fn new(key: &[u8]) -> Self {
        Self(Hmac::new_from_slice(key).expect("HMAC takes a key of any length"))
    }

    /// `purpose` keeps a signature that was made for one use from passing for another.
    fn mac(&self, purpose: &str, value: &impl Serialize) -> Hmac<Sha256> {
        let mut writer = MacWriter(self.0.clone());
        writer.0.update(purpose.as_bytes());
        serde_json::to_writer(&mut writer, value).expect("strings and JSON values serialise");
        writer.0
    }

    /// In hex.
    pub fn digest(&self, value: &impl Serialize) -> String {
        hex(&self.mac("digest", value).finalize().into_bytes())
    }

    /// A key of its own for one purpose and one context.
    #[cfg(feature = "api")]
    pub fn derive_key(&self, purpose: &str, context: &impl Serialize) -> [u8; 32] {
        self.mac(&format!("key {purpose} "), context).finalize().into_bytes().into()
    }

    /// `payload` with a signature, which is valid only beside the same `context`.
    pub fn seal(&self, payload: &[u8], context: &impl Serialize) -> String {
        let payload = BASE64.encode(payload);
        let signature = self.mac(&format!("seal {payload} "), context).finalize().into_bytes();
        format!("{payload}.{}", BASE64.encode(signature))
    }

    /// The payload of what [`Self::seal`] made.
    pub fn open(&self, sealed: &str, context: &impl Serialize) -> Option<Vec<u8>> {
        let (payload, signature) = sealed.split_once('.')?;
        let signature = BASE64.decode(signature).ok()?;
        self.mac(&format!("seal {payload} "), context).verify_slice(&signature).ok()?;
        BASE64.decode(payload).ok()
    }

    /// Compares in constant time.
    pub fn same(&self, a: &str, b: &str) -> bool {
        let expected = self.mac("same", &b).finalize().into_bytes();
        self.mac("same", &a).verify_slice(&expected).is_ok()
    }
}

struct MacWriter(Hmac<Sha256>);

impl io::Write for MacWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Serialises with every object's keys in order. A `Value` keeps the order in which they came
/// once any crate in the build turns on serde_json's `preserve_order`.
#[derive(Clone, Copy)]
pub struct Sorted<'a>(pub &'a Value);

impl Serialize for Sorted<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Array(items) => to.collect_seq(items.iter().map(Sorted)),
            Value::Object(members) => {
                let sorted: BTreeMap<_, _> =
                    members.iter().map(|(key, value)| (key, Sorted(value))).collect();
                sorted.serialize(to)
            }
            scalar => scalar.serialize(to),
        }
    }
}
