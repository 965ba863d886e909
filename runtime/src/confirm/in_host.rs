//! Asks for a yes through the host's own form.
//!
//! A caller that cannot wait for the answer ends the call, and repeats it with the answer and a
//! ticket. The store holds each ticket until it comes back, so that it passes only once.
//!
//! A form that comes back unanswered leaves the write waiting elsewhere.

use super::elsewhere::Elsewhere;
use super::{Covered, Question, owner_of};
use crate::audit::Approver;
use crate::call::{Answer, Asked, Call, Decision, Denial, Query};
use crate::signer::Signer;
use crate::store::{Key, Status, Store, StoreError};
use crate::util::random_token;

const QUESTION_KEY: &str = "confirm";
const TICKET_KEY: &str = "ticket";

pub struct InHost {
    tickets: Store,
    signer: Signer,
}

const HOST_MAY_ANSWER: &str = "If the person never saw the question, their host may be answering \
    for them: start the server with `--confirm outside`.";

impl InHost {
    pub fn new(tickets: Store, signer: Signer) -> Self {
        Self { tickets, signer }
    }

    pub(super) async fn obtain(
        &self,
        question: Question<'_>,
        query: &Query,
        elsewhere: Elsewhere<'_>,
    ) -> Result<Approver, Denial> {
        let Question { call, notice, covered } = question;
        // Once the form has been shown, its answer counts: an earlier yes must not overrule a no.
        let is_asked = call.caller.recall(TICKET_KEY).is_some();
        if !is_asked && let Some(by) = elsewhere.redeem(question).await {
            return Ok(by);
        }
        let decision = self.ask(call, query, covered).await?;
        if decision == Decision::Unanswered {
            // A yes may have been given while the form was open.
            if let Some(by) = elsewhere.redeem(question).await {
                return Ok(by);
            }
            if let Some(advice) = elsewhere.leave_waiting(question).await {
                return Err(Denial::Confirmation(format!("{advice} {HOST_MAY_ANSWER}")));
            }
        } else {
            elsewhere.withdraw(question).await;
        }
        if decision == Decision::Yes {
            return Ok(call.caller.approver());
        }
        let summary = notice.summary();
        let refusal = format!("{summary} No yes came back, so nothing was changed.");
        Err(Denial::Confirmation(match call.caller.approver() {
            Approver::Host => format!("{refusal} {HOST_MAY_ANSWER}"),
            _ => refusal,
        }))
    }

    /// Fails while the store cannot be reached.
    pub async fn check_store(&self) -> Result<(), StoreError> {
        let any = Key { id: String::new(), owner: String::new(), status: Status::Asked };
        self.tickets.contains(&any).await?;
        Ok(())
    }

    async fn ask(
        &self,
        call: &Call,
        query: &Query,
        covered: &Covered<'_>,
    ) -> Result<Decision, Denial> {
        let recalled = call.caller.recall(TICKET_KEY);
        let ticket = recalled.as_ref().and_then(|ticket| ticket.as_str());
        // An answer that comes without a ticket was sent before the question was put.
        let counts_as_an_answer = |_: &Answer| ticket.is_some();
        let answer = match call.caller.ask(QUESTION_KEY, query, &counts_as_an_answer) {
            Asked::Answered(answer) => Some(answer),
            Asked::Waiting(answer) => call.wait_for_the_person(answer).await.flatten(),
            Asked::Unable => None,
            Asked::NextRound => {
                if ticket.is_none() {
                    call.caller.keep(TICKET_KEY, self.issue(call, covered).await?.into());
                }
                return Err(Denial::NextRound);
            }
        };
        if let Some(ticket) = ticket
            && !self.redeem(call, covered, ticket).await?
        {
            return Err(Denial::BadState);
        }
        Ok(match answer {
            Some(Answer::Confirmation(decision)) => decision,
            // Nobody would read how to approve it.
            _ if call.is_cancelled() => Decision::No,
            _ => Decision::Unanswered,
        })
    }

    /// The id is the call's digest and then the ticket, so that equal calls can be found.
    fn key(&self, call: &Call, digest: &str, ticket: &str) -> Key {
        let owner = owner_of(call.caller.principal(), &self.signer);
        Key { id: format!("{digest}{ticket}"), owner, status: Status::Asked }
    }

    async fn issue(&self, call: &Call, covered: &Covered<'_>) -> Result<String, StoreError> {
        let digest = self.signer.digest(covered);
        // While there is ample room, equal calls get a ticket each, so that each can be confirmed.
        // After that they share one, so that repeating a call cannot fill the store.
        let issued = self.tickets.unanswered().await?;
        let has_ample_room = issued.len() < self.tickets.most_entries() / 10;
        if !has_ample_room
            && let Some(equal) = issued.iter().rfind(|entry| entry.key.id.starts_with(&digest))
            && self.tickets.refresh(&equal.key).await?
        {
            return Ok(equal.key.id[digest.len()..].to_owned());
        }
        let ticket = random_token()?;
        self.tickets.put(&self.key(call, &digest, &ticket), b"").await?;
        Ok(ticket)
    }

    /// Whether the ticket was still valid. Afterwards it is not.
    async fn redeem(
        &self,
        call: &Call,
        covered: &Covered<'_>,
        ticket: &str,
    ) -> Result<bool, StoreError> {
        if self.tickets.take(&self.key(call, &self.signer.digest(covered), ticket)).await? {
            return Ok(true);
        }
        // The first release named a ticket this way, and may still be running on another replica.
        let id = self.signer.digest(&(ticket, covered));
        self.tickets.take(&Key { id, owner: String::new(), status: Status::Asked }).await
    }
}
