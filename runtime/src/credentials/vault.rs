//! Keeps credentials, encrypted, each under its owner.

use crate::call::{KnownBy, Principal};
use crate::cipher::Cipher;
use crate::log::{self, Level};
use crate::signer::{SIGNING_KEY, Signer};
use crate::store::records::{Name, Records};
use crate::store::{StoreError, lasting_signer};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// Part of each record's name.
const VERSION: u32 = 1;
/// A credential stays until its owner disconnects.
const A_CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

/// Someone whose credentials can be kept.
#[derive(Clone, PartialEq)]
pub struct Owner(String);

impl Owner {
    /// Whoever runs the server, and those whom they have let act as themselves.
    pub const OPERATOR: Self = Self(String::new());

    /// `None` for a person of their own who cannot sign in on the server's pages.
    pub fn of(principal: &Principal) -> Option<Self> {
        match principal.known_by() {
            KnownBy::Process | KnownBy::Nothing | KnownBy::SharedToken | KnownBy::Test(_) => {
                Some(Self::OPERATOR)
            }
            KnownBy::Subject(_) => Some(Self(principal.lasting_id().into())),
            KnownBy::Header | KnownBy::Name(_) => None,
        }
    }
}

pub struct Vault {
    server: String,
    pub records: Arc<dyn Records>,
    /// Made on first use, so that a server that stores nothing needs no state folder.
    signer: OnceLock<Signer>,
}

/// The place of one credential.
#[derive(Clone)]
pub struct Slot {
    vault: Arc<Vault>,
    /// Gives both its name and its key, so that a record opens in no other place.
    identity: (&'static str, u32, String, Vec<String>),
}

impl Vault {
    pub fn new(server: &str, records: Arc<dyn Records>) -> Self {
        Self { server: server.into(), records, signer: OnceLock::new() }
    }

    pub fn slot(self: &Arc<Self>, owner: &Owner, what: &[&str]) -> Slot {
        let what = what.iter().map(|part| part.to_string()).collect();
        Slot { vault: self.clone(), identity: ("credential", VERSION, owner.0.clone(), what) }
    }
}

impl Slot {
    fn name(&self) -> Name {
        Name::of(&self.identity)
    }

    /// That of a record which says that its credential is being renewed.
    pub fn name_of_lease(&self) -> Name {
        Name::of(&("lease", &self.identity))
    }

    fn cipher(&self) -> Result<Cipher, StoreError> {
        let Vault { server, signer, .. } = &*self.vault;
        let signer = match signer.get() {
            Some(known) => known,
            None => lasting_signer(server).map(|made| signer.get_or_init(|| made))?,
        };
        Ok(Cipher::new(signer, "credential", &(server, &self.identity)))
    }

    /// One that does not open counts as missing, and is kept for when the key is back.
    pub async fn get<T: DeserializeOwned>(&self) -> Result<Option<T>, StoreError> {
        let Some(sealed) = self.vault.records.get(&self.name()).await? else { return Ok(None) };
        let opened = self.cipher()?.open(sealed);
        if opened.is_none() {
            let event =
                format_args!("event=credential_unreadable hint=\"has {SIGNING_KEY} changed?\"");
            log::write(Level::Warn, event);
        }
        Ok(opened)
    }

    pub async fn set(&self, value: &impl Serialize) -> Result<(), StoreError> {
        let sealed = self.cipher()?.seal(value)?;
        self.vault.records.set(&self.name(), sealed.into(), A_CENTURY).await
    }

    /// Returns whether there was one.
    pub async fn clear(&self) -> Result<bool, StoreError> {
        Ok(self.vault.records.take(&self.name()).await?.is_some())
    }
}
