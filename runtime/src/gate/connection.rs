//! The stage that gives a call its caller's own credentials, or sends the person to connect them.

use super::definition::Attempt;
use super::hooks::Screened;
use crate::call::{Call, Denial};

pub struct Connector {
    /// `None` for a spec with neither `per_caller` settings nor `api.oauth`.
    #[cfg(feature = "api-oauth")]
    pub credentials: Option<std::sync::Arc<crate::credentials::Credentials>>,
}

/// An attempt whose call has all the credentials that it is known to need.
pub struct Connected<'a>(Attempt<'a>);

impl<'a> Connected<'a> {
    pub fn starts_as_task(&self) -> bool {
        self.0.definition.starts_as_task
    }

    pub fn into_attempt(self) -> Attempt<'a> {
        self.0
    }
}

impl Connector {
    #[cfg_attr(not(feature = "api-oauth"), expect(unused_variables))]
    pub async fn connect<'a>(
        &self,
        call: &Call,
        screened: Screened<'a>,
    ) -> Result<Connected<'a>, Denial> {
        let attempt = screened.into_attempt();
        #[cfg(feature = "api-oauth")]
        if let Some(credentials) = &self.credentials {
            // Boxed, so that the future of a call without any stays small.
            Box::pin(credentials.provide(call, &attempt.definition.needs)).await?;
        }
        Ok(Connected(attempt))
    }
}
