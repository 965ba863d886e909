//! The two stages that look at what a write will hit: before the person is asked, and again after
//! their yes.

use super::confirmation::Permitted;
use super::connection::Connected;
use super::definition::{Attempt, ConfirmationRule};
use super::run::Runner;
use crate::call::{Call, Confirmed, Denial, Preview};
use crate::redact::Redactor;
use std::sync::Arc;

pub struct Previewer {
    pub runner: Runner,
    pub redactor: Arc<Redactor>,
}

/// An attempt, with what it will hit if its tool has a preview.
pub struct Previewed<'a>(Attempt<'a>, Option<Box<Preview>>);

impl<'a> Previewed<'a> {
    pub fn into_parts(self) -> (Attempt<'a>, Option<Box<Preview>>) {
        (self.0, self.1)
    }
}

/// An attempt that may run, and will hit what the person saw.
pub struct Unchanged<'a>(Attempt<'a>, Option<Confirmed>, Option<Box<Preview>>);

impl<'a> Unchanged<'a> {
    pub fn writes(&self) -> bool {
        self.0.definition.subject.writes
    }

    pub fn into_parts(self) -> (Attempt<'a>, Option<Confirmed>, Option<Box<Preview>>) {
        (self.0, self.1, self.2)
    }
}

impl Previewer {
    pub async fn preview<'a>(
        &self,
        call: &Arc<Call>,
        connected: Connected<'a>,
    ) -> Result<Previewed<'a>, Denial> {
        let attempt = connected.into_attempt();
        if attempt.definition.preview.is_none() {
            return Ok(Previewed(attempt, None));
        }
        // Boxed, so that the future of a read stays small.
        let mut preview = Box::pin(self.runner.preview(call, &attempt)).await?;
        self.mask(&mut preview, call, &attempt);
        Ok(Previewed(attempt, Some(Box::new(preview))))
    }

    /// The work goes on with the second preview, which is the fresher one.
    pub async fn preview_again<'a>(
        &self,
        call: &Arc<Call>,
        permitted: Permitted<'a>,
    ) -> Result<Unchanged<'a>, Denial> {
        let (attempt, confirmed, seen) = permitted.into_parts();
        let was_asked =
            matches!(attempt.definition.confirmation, ConfirmationRule::AskThePerson(_));
        let Some(seen) = seen.as_ref().filter(|_| was_asked) else {
            return Ok(Unchanged(attempt, confirmed, seen));
        };
        let now = Box::pin(self.runner.preview(call, &attempt)).await?;
        if now.digest != seen.digest {
            return Err(Denial::preview_changed());
        }
        Ok(Unchanged(attempt, confirmed, Some(Box::new(now))))
    }

    /// What was fetched may repeat a secret setting or a secret argument.
    fn mask(&self, preview: &mut Preview, call: &Call, attempt: &Attempt) {
        let secrets = attempt.definition.contract.take_secrets(&mut attempt.arguments.clone());
        let redactor = Redactor::clone(&call.redactor(&self.redactor)).with(secrets);
        let details = preview.details.iter_mut();
        let details =
            details.flat_map(|detail| detail.values.iter_mut().chain([&mut detail.label]));
        for text in details.chain(&mut preview.question) {
            redactor.redact(text);
        }
    }
}
