//! Sends a request with the caller's OAuth token, and says what they can do about a 401.

use super::failure::Error;
use super::request::ApiRequest;
use super::response::Response;
use crate::call::{Call, Denial};
use crate::credentials::Credentials;
use toolcharter_common::manifest::Binding;
use toolcharter_common::template::Scope;

const UNAUTHORIZED: Option<u16> = Some(401);

impl ApiRequest<'_> {
    pub(super) async fn send_with(
        &mut self,
        credentials: &Credentials,
        call: &Call,
        binding: Option<(&Binding, &Scope)>,
    ) -> Result<Response, Error> {
        if call.caller.script().is_some() {
            if self.takes_oauth_token {
                self.set_token("stand-in").map_err(Error::without_status)?;
            }
            return self.send_as_it_is(call, binding).await;
        }
        let token = self.authorize(credentials, call, None).await.map_err(Error::without_status)?;
        let mut outcome = self.send_as_it_is(call, binding).await;
        let mut advice = None;
        if let (Err(rejection), Some(rejected)) = (&mut outcome, &token)
            && rejection.status() == UNAUTHORIZED
        {
            // A token may end before its time, or never have said when it would.
            if let Err(denial) = self.authorize(credentials, call, Some(rejected)).await {
                rejection.denial = denial;
                return outcome;
            }
            if self.writes {
                advice =
                    Some("A write is sent only once, but the token is renewed: call again.".into());
            } else {
                outcome = self.send_as_it_is(call, binding).await;
            }
        }
        outcome.map_err(|mut error| {
            let general = || credentials.advice_on_a_401(call.caller.principal(), token.is_some());
            if error.status() == UNAUTHORIZED
                && let Some(advice) = advice.or_else(general)
            {
                error.denial = error.denial.with(advice);
            }
            error
        })
    }

    /// Returns the token that the request has now, if it takes one.
    async fn authorize(
        &mut self,
        credentials: &Credentials,
        call: &Call,
        rejected: Option<&str>,
    ) -> Result<Option<String>, Denial> {
        if !self.takes_oauth_token {
            return Ok(None);
        }
        let token = credentials.access_token(call, rejected).await?;
        if let Some(token) = &token {
            self.set_token(token)?;
            self.secrets.push(token.clone());
        }
        Ok(token)
    }

    fn set_token(&mut self, token: &str) -> Result<(), Denial> {
        self.set_header("authorization", &format!("Bearer {token}"), "").map_err(|_| {
            Denial::unusable_answer()
                .with("The API's authorization server sent a token that is not one line of text.")
        })
    }
}
