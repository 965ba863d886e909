//! The stage that lets a write go on only with a person's yes.

use super::definition::{Attempt, ConfirmationRule};
use super::preview::Previewed;
use crate::audit::Approver;
use crate::call::{Call, Confirmed, Denial, Preview};
use crate::confirm::Confirmations;
use std::time::Instant;

pub struct Confirmer(pub Confirmations);

/// An attempt that may run.
pub struct Permitted<'a>(Attempt<'a>, Option<Confirmed>, Option<Box<Preview>>);

impl<'a> Permitted<'a> {
    /// A plain read has no proof.
    pub fn into_parts(self) -> (Attempt<'a>, Option<Confirmed>, Option<Box<Preview>>) {
        (self.0, self.1, self.2)
    }
}

impl Confirmer {
    /// This is the one place where a [`Confirmed`] is made.
    pub async fn confirm<'a>(
        &self,
        call: &Call,
        previewed: Previewed<'a>,
    ) -> Result<Permitted<'a>, Denial> {
        let (attempt, preview) = previewed.into_parts();
        let Attempt { definition, arguments } = &attempt;
        let approver = match &definition.confirmation {
            ConfirmationRule::NotNeeded => return Ok(Permitted(attempt, None, preview)),
            ConfirmationRule::Waived => definition.subject.writes.then_some(Approver::Waived),
            // An example whose requests are all canned changes nothing, so there is nothing to approve.
            ConfirmationRule::AskThePerson(tool)
                if call.caller.script().is_some() && tool.only_sends_requests() =>
            {
                None
            }
            ConfirmationRule::AskThePerson(tool) => {
                definition.source.dry_run(call, arguments)?;
                let asked = Instant::now();
                let (contract, preview) = (&definition.contract, preview.as_deref());
                // Boxed, so that the future of a read stays small.
                let approver =
                    Box::pin(self.0.obtain(call, tool, contract, arguments, preview)).await?;
                call.discount(asked.elapsed());
                Some(approver)
            }
        };
        if let Some((entry, approver)) = call.audit.get().zip(approver) {
            entry.approved_by.get_or_init(|| approver);
        }
        Ok(Permitted(attempt, Some(Confirmed::granted_to(call)), preview))
    }
}
