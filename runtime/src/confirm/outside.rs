//! Asks for a yes outside the host. The write waits in the state folder, where the approval page
//! and `approve` find it, and the same call then passes once.

use super::page::Pages;
use super::{Covered, Notice, WaitingWrites, owner_of};
use crate::audit::Approver;
use crate::call::{Call, Denial, Principal, VALIDITY};
use crate::signer::Signer;
use crate::store::{Folder, Key, Status, Store, StoreError};
use crate::util::random_token;
use std::time::{Duration, Instant};

/// Short of the minute after which many hosts give up on a call.
const WAIT_FOR_A_CLICK: Duration = Duration::from_secs(45);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub struct Outside {
    folder: Folder,
    writes: WaitingWrites,
    pages: Pages,
    /// Random, and part of each remote caller's key, which ties their yes to this process.
    process: String,
}

impl Outside {
    pub fn new(folder: Folder, most_waiting: usize) -> std::io::Result<Self> {
        let writes = WaitingWrites(Store::new(folder.clone(), most_waiting));
        Ok(Self { folder, writes, pages: Pages::default(), process: random_token()? })
    }

    /// `command` is what a person types before `approve`.
    pub(super) async fn obtain(
        &self,
        call: &Call,
        notice: &Notice,
        covered: &Covered<'_>,
        command: &str,
    ) -> Result<Approver, Denial> {
        let key = self.key(call.caller.principal(), covered)?;
        // In this order, a yes that is given between the two is still seen.
        let was_waiting = self.writes.notice(&key).await?.is_some();
        if let Some(by) = self.writes.redeem(&key).await? {
            return Ok(by);
        }
        if !was_waiting {
            self.pages.close(&key);
            self.writes.add(&key, notice).await?;
        }
        if !self.pages.show(&self.writes, &key).await {
            return Err(Denial::Confirmation(not_yet_approved(notice, command, &key, false)));
        }
        let longest = match call.caller.task() {
            Some(task) => {
                task.say(format!(
                    "{} It waits for the person's yes in their browser.",
                    notice.summary()
                ));
                VALIDITY - WAIT_FOR_A_CLICK
            }
            None => WAIT_FOR_A_CLICK,
        };
        let is_answered = self.wait_for_a_click(call, &key, longest).await?;
        if let Some(by) = self.writes.redeem(&key).await? {
            Ok(by)
        } else if is_answered {
            let summary = notice.summary();
            let text = format!(
                "{summary} It was not approved, or an equal call has used the yes. \
                 This call changed nothing."
            );
            Err(Denial::Confirmation(text))
        } else {
            Err(Denial::Confirmation(not_yet_approved(notice, command, &key, true)))
        }
    }

    /// Lets the write wait for `approve`, and says so. No page opens: a person who has closed a
    /// form does not want the question again.
    pub(super) async fn leave_waiting(
        &self,
        call: &Call,
        notice: &Notice,
        covered: &Covered<'_>,
        command: &str,
    ) -> Result<String, StoreError> {
        let key = self.key(call.caller.principal(), covered)?;
        if self.writes.notice(&key).await?.is_none() {
            self.writes.add(&key, notice).await?;
        }
        Ok(not_yet_approved(notice, command, &key, false))
    }

    /// Whose yes to this call was there. Afterwards it is not.
    pub(super) async fn redeem(&self, call: &Call, covered: &Covered<'_>) -> Option<Approver> {
        self.writes.redeem(&self.key_if_in_use(call, covered)?).await.ok()?
    }

    /// Forgets a write that the person has answered in their host.
    pub(super) async fn withdraw(&self, call: &Call, covered: &Covered<'_>) {
        if let Some(key) = self.key_if_in_use(call, covered) {
            self.writes.withdraw(&key).await;
        }
    }

    /// Creates nothing, so that a server on a read-only disk can still ask in the host.
    fn key_if_in_use(&self, call: &Call, covered: &Covered) -> Option<Key> {
        self.folder.has_secret().then(|| self.key(call.caller.principal(), covered).ok())?
    }

    /// The id is a keyed digest, so it tells the model that sees it nothing of any secret.
    fn key(&self, principal: &Principal, covered: &Covered) -> Result<Key, StoreError> {
        let signer = Signer::new(&self.folder.secret()?);
        let id = if *principal == Principal::LOCAL {
            signer.digest(covered)
        } else {
            signer.digest(&(&self.process, covered))
        };
        Ok(Key { id, owner: owner_of(principal, &signer), status: Status::Waiting })
    }

    /// Returns whether the person answered in time.
    async fn wait_for_a_click(
        &self,
        call: &Call,
        key: &Key,
        longest: Duration,
    ) -> Result<bool, Denial> {
        let began = Instant::now();
        while self.writes.is_waiting(key).await? {
            if began.elapsed() >= longest {
                return Ok(false);
            }
            let pause = tokio::time::sleep(POLL_INTERVAL);
            call.wait_for_the_person(pause).await.ok_or(Denial::Cancelled)?;
        }
        Ok(true)
    }
}

fn not_yet_approved(notice: &Notice, command: &str, key: &Key, is_page_open: bool) -> String {
    let on_the_page =
        if is_page_open { "on the page that has opened in their browser, or " } else { "" };
    format!(
        "{} Nothing has been changed yet. The person approves {on_the_page}by running \
         `{command} approve {}` in their own terminal. The same call then passes once, within ten minutes.",
        notice.summary(),
        key.short_id(),
    )
}
