//! Asks for a yes outside the host. The write waits in the state folder, where the approval page
//! and `approve` find it, and the same call then passes once.

use super::page::Pages;
use super::{Covered, Question, WaitingWrites, not_approved, owner_of};
use crate::audit::Approver;
use crate::call::{Call, Denial, KnownBy, Principal, VALIDITY, WAIT_FOR_A_CLICK};
use crate::signer::Signer;
use crate::store::{Folder, Key, Status, Store, StoreError};
use crate::util::random_token;
use std::time::{Duration, Instant};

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
        question: Question<'_>,
        command: &str,
    ) -> Result<Approver, Denial> {
        let Question { call, notice, covered } = question;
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
            return Err(Denial::Confirmation(not_yet_approved(question, command, &key, false)));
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
            Err(not_approved(notice))
        } else {
            Err(Denial::Confirmation(not_yet_approved(question, command, &key, true)))
        }
    }

    /// Lets the write wait for `approve`, and says so. No page opens: a person who has closed a
    /// form does not want the question again.
    pub(super) async fn leave_waiting(
        &self,
        question: Question<'_>,
        command: &str,
    ) -> Result<String, StoreError> {
        let Question { call, notice, covered } = question;
        let key = self.key(call.caller.principal(), covered)?;
        if self.writes.notice(&key).await?.is_none() {
            self.writes.add(&key, notice).await?;
        }
        Ok(not_yet_approved(question, command, &key, false))
    }

    /// Creates nothing, so that a server on a read-only disk can still ask in the host.
    pub(super) fn place_if_in_use(
        &self,
        Question { call, covered, .. }: Question,
    ) -> Option<(&WaitingWrites, Key)> {
        let key =
            self.folder.has_secret().then(|| self.key(call.caller.principal(), covered).ok())??;
        Some((&self.writes, key))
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

fn not_yet_approved(
    Question { call, notice, .. }: Question,
    command: &str,
    key: &Key,
    is_page_open: bool,
) -> String {
    let id = key.short_id();
    let on_the_page =
        if is_page_open { "on the page that has opened in their browser, or " } else { "" };
    let how = match call.caller.principal().known_by() {
        // Without a token, the server listens on loopback only.
        KnownBy::Process | KnownBy::Nothing => {
            format!(
                "The person approves {on_the_page}by running `{command} approve {id}` in their own terminal."
            )
        }
        // This caller may be anywhere, and the server's paths are not theirs to know.
        _ => format!(
            "The server's operator approves {on_the_page}with its command `approve {id}`, on its own machine."
        ),
    };
    let summary = notice.summary();
    format!(
        "{summary} Nothing has been changed yet. {how} The same call then passes once, within ten minutes."
    )
}
