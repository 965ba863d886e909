//! Where a list goes on, as text that a caller can carry but neither read nor alter. It is
//! encrypted, since a link to the next page may repeat the API's key.

use crate::call::Denial;
use crate::signer::{Signer, Sorted};
use crate::store::lasting_signer;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::sync::{Arc, OnceLock};

/// The first byte of a cursor.
const FORMAT: u8 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Position(
    /// The path and query of the page, on the API's origin. `None` for the first.
    pub Option<String>,
    /// How many of its items the caller has had.
    pub usize,
);

/// The key of one server's cursors.
pub struct CursorKey {
    server: String,
    signer: OnceLock<Option<Signer>>,
}

impl CursorKey {
    pub fn of_server(name: &str) -> Self {
        Self { server: name.into(), signer: OnceLock::new() }
    }

    /// A lasting one, so that a cursor outlives a restart and works with `call`; or else, on a
    /// read-only disk, one for this process.
    fn signer(&self) -> Option<&Signer> {
        let of_process = || Some(Signer::new(crate::util::random_token().ok()?.as_bytes()));
        let make = || lasting_signer(&self.server).ok().or_else(of_process);
        self.signer.get_or_init(make).as_ref()
    }
}

/// Makes and opens the cursors of one call: one caller, one tool, and the same other arguments.
#[derive(Clone)]
pub struct Cursors(Arc<LessSafeKey>);

fn no_key() -> Denial {
    Denial::internal(format_args!("event=no_randomness"))
}

impl Cursors {
    pub fn new(
        key: &CursorKey,
        caller: &str,
        tool: &str,
        arguments: &Value,
    ) -> Result<Self, Denial> {
        let call = (&key.server, caller, tool, Sorted(arguments));
        let own_key = key.signer().ok_or_else(no_key)?.derive_key("cursor", &call);
        let own_key = UnboundKey::new(&CHACHA20_POLY1305, &own_key).map_err(|_| no_key())?;
        Ok(Self(Arc::new(LessSafeKey::new(own_key))))
    }

    pub fn seal(&self, position: &Position) -> Result<String, Denial> {
        let mut nonce = [0; NONCE_LEN];
        getrandom::fill(&mut nonce).map_err(|_| no_key())?;
        let mut sealed = serde_json::to_vec(position).map_err(|_| no_key())?;
        self.0
            .seal_in_place_append_tag(
                Nonce::assume_unique_for_key(nonce),
                Aad::from([FORMAT]),
                &mut sealed,
            )
            .map_err(|_| no_key())?;
        Ok(BASE64.encode([&[FORMAT][..], &nonce, &sealed].concat()))
    }

    pub fn open(&self, cursor: &str) -> Option<Position> {
        let mut bytes = BASE64.decode(cursor).ok()?;
        let (format, rest) = bytes.split_first_mut()?;
        let (nonce, sealed) = rest.split_first_chunk_mut::<NONCE_LEN>()?;
        let nonce = Nonce::assume_unique_for_key(*nonce);
        serde_json::from_slice(self.0.open_in_place(nonce, Aad::from([*format]), sealed).ok()?).ok()
    }
}
