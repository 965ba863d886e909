//! The stage that lets a write go on only with a person's yes.

use super::definition::{Attempt, ConfirmationRule};
use super::preview::Previewed;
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
        match &definition.confirmation {
            ConfirmationRule::NotNeeded => return Ok(Permitted(attempt, None, preview)),
            ConfirmationRule::Waived => {}
            // An example whose requests are all canned changes nothing, so there is nothing to approve.
            ConfirmationRule::AskThePerson(tool)
                if call.caller.script().is_some() && tool.only_sends_requests() => {}
            ConfirmationRule::AskThePerson(tool) => {
                definition.source.dry_run(arguments)?;
                let asked = Instant::now();
                // Boxed, so that the future of a read stays small.
                Box::pin(self.0.obtain(
                    call,
                    tool,
                    &definition.contract,
                    arguments,
                    preview.as_deref(),
                ))
                .await?;
                call.discount(asked.elapsed());
            }
        }
        Ok(Permitted(attempt, Some(Confirmed::granted_to(call)), preview))
    }
}
