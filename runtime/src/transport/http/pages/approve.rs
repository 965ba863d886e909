//! The page of a write that waits for its caller's yes.

use super::Visit;
use super::outcome::Page;
use crate::confirm::{Waiting, html};
use hyper::StatusCode;

impl Visit<'_> {
    pub(super) async fn approve(&mut self, id: &str) -> Result<Page, Page> {
        let approvals = self.edition.gate.approvals().ok_or_else(Page::not_found)?;
        let (session, principal) = self.signed_in().await?;
        let whose = self.whose(&session);
        let nothing_waits = || {
            let text = "This request was answered already, has expired, or is another person's.";
            Page::with_a_way_on(
                StatusCode::NOT_FOUND,
                "Nothing is waiting here",
                text,
                &format!("<p>{whose}</p>"),
            )
        };
        let Waiting { notice, stamp } =
            approvals.waiting_for(&principal, id).await?.ok_or_else(nothing_waits)?;
        let Some(form) = self.genuine_form(&session, &stamp)? else {
            let markup = html::question(&notice, &whose, &self.token_field(&session, &stamp));
            return Ok(Page::Html(StatusCode::OK, markup));
        };
        let is_yes = match form.get("decision") {
            Some("approve") => true,
            Some("deny") => false,
            _ => return Err(Page::forged()),
        };
        if !approvals.decide(&principal, id, is_yes).await? {
            return Err(nothing_waits());
        }
        Ok(Page::Html(StatusCode::OK, html::decided(is_yes)))
    }
}
