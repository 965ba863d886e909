//! Where a list goes on, as text that a caller can carry but neither read nor alter. It is
//! encrypted, since a link to the next page may repeat the API's key.

use crate::call::Denial;
use crate::cipher::Cipher;
use crate::signer::{Signer, Sorted};
use crate::store::lasting_signer;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::sync::OnceLock;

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
pub struct Cursors(Cipher);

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
        Ok(Self(Cipher::new(key.signer().ok_or_else(no_key)?, "cursor", &call)))
    }

    pub fn seal(&self, position: &Position) -> Result<String, Denial> {
        self.0.seal(position).map_err(|_| no_key())
    }

    pub fn open(&self, cursor: &str) -> Option<Position> {
        self.0.open(cursor)
    }
}
