//! Values that others may hold, but can neither read nor alter.

use crate::signer::Signer;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io;
use std::sync::Arc;

/// The first byte of what is sealed. The nonce follows, and then the value's JSON, encrypted.
const FORMAT: u8 = 1;

#[derive(Clone)]
pub struct Cipher(Arc<LessSafeKey>);

impl Cipher {
    /// What it seals opens only for the same purpose and the same context.
    pub fn new(signer: &Signer, purpose: &str, context: &impl Serialize) -> Self {
        let key = UnboundKey::new(&CHACHA20_POLY1305, &signer.derive_key(purpose, context));
        Self(Arc::new(LessSafeKey::new(key.expect("a derived key has the cipher's length"))))
    }

    /// In Base64 that fits a URL or a cookie.
    pub fn seal(&self, value: &impl Serialize) -> io::Result<String> {
        let mut nonce = [0; NONCE_LEN];
        getrandom::fill(&mut nonce).map_err(|error| io::Error::other(error.to_string()))?;
        let mut sealed = serde_json::to_vec(value)?;
        let unique = Nonce::assume_unique_for_key(nonce);
        let sealing = self.0.seal_in_place_append_tag(unique, Aad::from([FORMAT]), &mut sealed);
        sealing.map_err(|_| io::Error::other("the value is too large to encrypt"))?;
        Ok(BASE64.encode([&[FORMAT][..], &nonce, &sealed].concat()))
    }

    pub fn open<T: DeserializeOwned>(&self, sealed: impl AsRef<[u8]>) -> Option<T> {
        let mut bytes = BASE64.decode(sealed).ok()?;
        let (format, rest) = bytes.split_first_mut()?;
        let (nonce, sealed) = rest.split_first_chunk_mut::<NONCE_LEN>()?;
        let nonce = Nonce::assume_unique_for_key(*nonce);
        serde_json::from_slice(self.0.open_in_place(nonce, Aad::from([*format]), sealed).ok()?).ok()
    }
}
