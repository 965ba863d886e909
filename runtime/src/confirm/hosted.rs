//! Asks for a yes on a hosted server's own page. The write waits, encrypted, in the state folder or
//! in Redis, under the person who made the call. `approve` does not see it.

use super::{Notice, Question, WaitingWrites, not_approved, owner_of};
use crate::audit::Approver;
use crate::call::{Denial, Link, Principal, Visit};
use crate::cipher::Cipher;
use crate::oauth::PublicUrl;
use crate::signer::Signer;
use crate::store::{Folder, Key, Status, Store, StoreError};
use crate::util::StartError;
use toolcharter_common::manifest::Manifest;

const QUESTION_KEY: &str = "approve";
/// Hex digits: 128 bits.
const ID_LENGTH: usize = 32;

pub struct Approvals {
    writes: WaitingWrites,
    address: PublicUrl,
    signer: Signer,
}

/// A write that waits, as its page gets it.
pub struct Waiting {
    pub notice: Notice,
    /// Differs each time that an equal write waits anew, so that an old form approves no later one.
    pub stamp: String,
}

impl Approvals {
    pub fn new(
        manifest: &Manifest,
        address: PublicUrl,
        signer: Signer,
    ) -> Result<Self, StartError> {
        let (server, most) = (&manifest.name, manifest.limits.waiting_confirmations);
        let store = match Store::in_redis(server, "approvals:v1:", most)? {
            Some(shared) => shared,
            None => Store::new(Folder::named(server, "toolcharter-approvals-1"), most),
        };
        Ok(Self { writes: WaitingWrites(store), address, signer })
    }

    pub(super) async fn obtain(&self, question: Question<'_>) -> Result<Approver, Denial> {
        let Question { call, notice, .. } = question;
        let key = self.key_of(question);
        // In this order, a yes that is given between the two is still seen.
        let was_waiting = self.open(&key).await?.is_some();
        if let Some(by) = self.writes.redeem(&key).await? {
            return Ok(by);
        }
        if !was_waiting {
            // The person has been to the page already, and said no.
            if call.has_offered_page(QUESTION_KEY) {
                return Err(not_approved(notice));
            }
            self.add(&key, notice).await?;
        }
        let link =
            Link::new(format!("Approve or deny a change: {}", notice.summary()), self.url(&key))?;
        let is_answered = || async { Ok(!self.writes.is_waiting(&key).await?) };
        match call.send_to_page(QUESTION_KEY, link, is_answered).await? {
            Visit::Finished => self.writes.redeem(&key).await?.ok_or_else(|| not_approved(notice)),
            Visit::Declined => {
                self.writes.withdraw(&key).await;
                Err(not_approved(notice))
            }
            Visit::Unfinished => Err(Denial::Confirmation(self.directions(notice, &key))),
        }
    }

    /// Lets the write wait, and says where.
    pub(super) async fn leave_waiting(&self, question: Question<'_>) -> Result<String, StoreError> {
        let key = self.key_of(question);
        if self.open(&key).await?.is_none() {
            self.add(&key, question.notice).await?;
        }
        Ok(self.directions(question.notice, &key))
    }

    pub(super) fn place_of(&self, question: Question) -> (&WaitingWrites, Key) {
        (&self.writes, self.key_of(question))
    }

    /// `None` also where the write with this id is another person's.
    pub async fn waiting_for(
        &self,
        person: &Principal,
        id: &str,
    ) -> Result<Option<Waiting>, StoreError> {
        match self.key(person, id) {
            Some(key) => self.open(&key).await,
            None => Ok(None),
        }
    }

    /// `false` where the write no longer waits.
    pub async fn decide(
        &self,
        person: &Principal,
        id: &str,
        is_yes: bool,
    ) -> Result<bool, StoreError> {
        match self.key(person, id) {
            Some(key) => self.writes.decide(&key, is_yes, Approver::Page).await,
            None => Ok(false),
        }
    }

    /// `None` unless `id`, which comes from an address, has the form of one.
    fn key(&self, person: &Principal, id: &str) -> Option<Key> {
        let is_an_id = id.len() == ID_LENGTH && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_an_id.then(|| Key {
            id: id.into(),
            owner: owner_of(person, &self.signer),
            status: Status::Waiting,
        })
    }

    fn key_of(&self, Question { call, covered, .. }: Question) -> Key {
        let id = self.signer.digest(&("approval", covered))[..ID_LENGTH].into();
        Key { id, owner: owner_of(call.caller.principal(), &self.signer), status: Status::Waiting }
    }

    fn cipher(&self, key: &Key) -> Cipher {
        Cipher::new(&self.signer, "approval", &(&key.id, &key.owner))
    }

    async fn open(&self, key: &Key) -> Result<Option<Waiting>, StoreError> {
        let Some(sealed) = self.writes.0.get(key).await? else { return Ok(None) };
        let notice = self.cipher(key).open(&sealed).filter(Notice::is_of_a_known_format);
        let stamp = self.signer.digest(&("stamp", String::from_utf8_lossy(&sealed)));
        Ok(notice.map(|notice| Waiting { notice, stamp }))
    }

    async fn add(&self, key: &Key, notice: &Notice) -> Result<(), StoreError> {
        self.writes.replace(key, self.cipher(key).seal(notice)?.as_bytes()).await
    }

    fn url(&self, key: &Key) -> String {
        self.address.of_page(&format!("/approve/{}", key.id))
    }

    fn directions(&self, notice: &Notice, key: &Key) -> String {
        format!(
            "{} Nothing has been changed yet. The person approves at {} after signing in. \
             The same call then passes once, within ten minutes.",
            notice.summary(),
            self.url(key),
        )
    }
}
