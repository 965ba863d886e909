//! All that the pages remember of a browser. It is in encrypted cookies, so any replica can go on
//! with it, and a stranger's visit takes no room on the server.

use crate::cipher::Cipher;
use crate::oauth::PublicUrl;
use crate::signer::Signer;
use crate::util::unix_milliseconds;
use hyper::header::COOKIE;
use hyper::http::request::Parts;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::time::Duration;

pub struct Cookies<'a> {
    head: &'a Parts,
    address: &'a PublicUrl,
    signer: &'a Signer,
    /// The values of the answer's `Set-Cookie` headers.
    pub to_set: Vec<String>,
}

impl<'a> Cookies<'a> {
    pub fn of(head: &'a Parts, address: &'a PublicUrl, signer: &'a Signer) -> Self {
        Self { head, address, signer, to_set: Vec::new() }
    }

    /// `None` where the browser has none for `purpose`, or only one that is altered or too old.
    pub fn get<T: DeserializeOwned>(&self, purpose: &str) -> Option<T> {
        let (name, cipher) = (self.name(purpose), self.cipher(purpose));
        let lines = self.head.headers.get_all(COOKIE).iter();
        // Another program on this host may have set one that is not ASCII.
        let sent = lines.flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
        let values = sent
            .filter_map(|pair| pair.trim_ascii().strip_prefix(name.as_bytes())?.strip_prefix(b"="));
        let mut opened = values.filter_map(|value| cipher.open::<(u64, T)>(value));
        opened.find(|(expires, _)| *expires > unix_milliseconds()).map(|(_, value)| value)
    }

    pub fn take<T: DeserializeOwned>(&mut self, purpose: &str) -> Option<T> {
        let value = self.get(purpose)?;
        self.clear(purpose);
        Some(value)
    }

    pub fn set(
        &mut self,
        purpose: &str,
        value: &impl Serialize,
        lifetime: Duration,
    ) -> std::io::Result<()> {
        let expires = unix_milliseconds() + lifetime.as_millis() as u64;
        let sealed = self.cipher(purpose).seal(&(expires, value))?;
        self.send(purpose, &sealed, lifetime);
        Ok(())
    }

    pub fn clear(&mut self, purpose: &str) {
        self.send(purpose, "", Duration::ZERO);
    }

    /// `Lax`, since the person comes by a link in their host, or back from the issuer.
    fn send(&mut self, purpose: &str, value: &str, lifetime: Duration) {
        let (name, seconds) = (self.name(purpose), lifetime.as_secs());
        let secure = if self.address.is_https() { "; Secure" } else { "" };
        self.to_set.push(format!(
            "{name}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}"
        ));
    }

    /// Several servers may share a host. The prefix keeps other hosts of the domain from setting it.
    fn name(&self, purpose: &str) -> String {
        let prefix = if self.address.is_https() { "__Host-" } else { "" };
        let digest = self.signer.digest(&("cookie", self.address.as_str(), purpose));
        format!("{prefix}toolcharter-{}", &digest[..12])
    }

    fn cipher(&self, purpose: &str) -> Cipher {
        Cipher::new(self.signer, "cookie", &(self.address.as_str(), purpose))
    }
}
