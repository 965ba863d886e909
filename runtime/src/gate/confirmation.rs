//! The stage that lets a write go on only with a person's yes.

use super::arguments::Valid;
use super::definition::{Attempt, ConfirmationRule};
use crate::call::{Call, Confirmed, Denial};
use crate::confirm::Confirmations;

pub struct Confirmer(pub Confirmations);

/// An attempt that may run.
pub struct Permitted<'a>(Attempt<'a>, Option<Confirmed>);

impl<'a> Permitted<'a> {
    /// A plain read has no proof.
    pub fn into_parts(self) -> (Attempt<'a>, Option<Confirmed>) {
        (self.0, self.1)
    }
}

impl Confirmer {
    /// This is the one place where a [`Confirmed`] is made.
    pub async fn confirm<'a>(
        &self,
        call: &Call,
        valid: Valid<'a>,
    ) -> Result<Permitted<'a>, Denial> {
        let attempt = valid.into_attempt();
        let Attempt { definition, arguments } = &attempt;
        match &definition.confirmation {
            ConfirmationRule::NotNeeded => return Ok(Permitted(attempt, None)),
            ConfirmationRule::Waived => {}
            ConfirmationRule::AskThePerson(tool) => {
                definition.source.dry_run(arguments)?;
                // Boxed, so that the future of a read stays small.
                Box::pin(self.0.obtain(call, tool, &definition.contract, arguments)).await?;
            }
        }
        Ok(Permitted(attempt, Some(Confirmed::granted_to(call))))
    }
}
