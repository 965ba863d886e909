//! Who is at the browser, and whether a form came from a page that they were shown.

use super::Visit;
use super::outcome::{Page, link};
use crate::call::{Principal, VALIDITY};
use crate::confirm::html::escaped;
use crate::log::{self, Level};
use crate::oauth::{Flow, Parameters, Person};
use crate::util::random_token;
use hyper::StatusCode;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// After that the issuer is asked again, which knows whether the person still has an account.
const LIFETIME: Duration = Duration::from_secs(30 * 60);
/// The query parameter that signs in anew.
const SWITCH: &str = "switch";
const FORM_TOKEN: &str = "token";

#[derive(Serialize, Deserialize)]
pub struct Session {
    pub person: Person,
    /// Random, and part of each form's token.
    id: String,
}

#[derive(Serialize, Deserialize)]
struct SigningIn {
    flow: Flow,
    nonce: String,
    /// That of the page which the person wanted.
    path: String,
}

impl Visit<'_> {
    /// A subject means something only beside its issuer.
    fn purpose_of_session(&self) -> String {
        format!("session {}", self.server.issuer.id)
    }

    pub(super) fn session(&self) -> Option<Session> {
        self.cookies.get(&self.purpose_of_session())
    }

    /// The error sends a visitor who has not signed in to do so.
    pub(super) async fn signed_in(&mut self) -> Result<(Session, Principal), Page> {
        let switches = self.query.get(SWITCH).is_some();
        if let Some(session) = self.session().filter(|_| !switches) {
            let principal = self.server.principal_of(&session.person.subject);
            return Ok((session, principal));
        }
        if self.form.is_some() {
            let again = format!("<p>{}</p>", link(&self.url(), "Sign in"));
            return Err(Page::with_a_way_on(
                StatusCode::FORBIDDEN,
                "You are not signed in",
                "Nothing was changed.",
                &again,
            ));
        }
        if switches {
            self.cookies.clear(&self.purpose_of_session());
        }
        let (redirect_url, nonce) = (self.server.address.of_page("/callback"), random_token()?);
        let begun = self.sign_in.begin(redirect_url, &nonce, switches).await;
        let (url, flow) =
            begun.map_err(|reason| not_signed_in(StatusCode::SERVICE_UNAVAILABLE, &reason, ""))?;
        // A cookie for each, so that several tabs can sign in at once.
        let purpose = format!("sign in {}", flow.state);
        self.cookies.set(&purpose, &SigningIn { flow, nonce, path: self.path.into() }, VALIDITY)?;
        Err(Page::Redirect(url))
    }

    pub(super) async fn finish_signing_in(&mut self) -> Result<Page, Page> {
        let purpose = format!("sign in {}", self.query.get("state").unwrap_or(""));
        let SigningIn { flow, nonce, path } =
            self.cookies.take(&purpose).ok_or_else(not_begun_here)?;
        let wanted = self.server.address.of_page(&path);
        let person = self.sign_in.finish(flow, &nonce, &self.query).await.map_err(|reason| {
            not_signed_in(
                StatusCode::FORBIDDEN,
                &reason,
                &format!("<p>{}</p>", link(&wanted, "Try again")),
            )
        })?;
        let session = Session { person, id: random_token()? };
        self.cookies.set(&self.purpose_of_session(), &session, LIFETIME)?;
        Ok(Page::Redirect(wanted))
    }

    /// Markup that names the person, and lets another sign in.
    pub(super) fn whose(&self, session: &Session) -> String {
        let switch = link(&format!("{}?{SWITCH}", self.url()), "Not you?");
        format!("Signed in as <b>{}</b>. {switch}", escaped(&session.person.shown_name))
    }

    fn form_token(&self, session: &Session, about: &str) -> String {
        self.sign_in.signer.digest(&("form", &session.id, self.path, about))
    }

    /// The hidden field that makes a form good for this session, this page and `about`.
    pub(super) fn token_field(&self, session: &Session, about: &str) -> String {
        let token = self.form_token(session, about);
        format!("<input type=\"hidden\" name=\"{FORM_TOKEN}\" value=\"{token}\">")
    }

    /// The form that was sent, if one was.
    pub(super) fn genuine_form(
        &self,
        session: &Session,
        about: &str,
    ) -> Result<Option<&Parameters>, Page> {
        let Some(form) = &self.form else { return Ok(None) };
        let expected = self.form_token(session, about);
        if self.sign_in.signer.same(form.get(FORM_TOKEN).unwrap_or(""), &expected) {
            return Ok(Some(form));
        }
        let again = format!("<p>{}</p>", link(&self.url(), "Open the page again"));
        Err(Page::with_a_way_on(
            StatusCode::FORBIDDEN,
            "This form is out of date",
            "Nothing was changed.",
            &again,
        ))
    }
}

pub fn not_begun_here() -> Page {
    let text = "It began in another browser or over ten minutes ago, or this browser takes no \
        cookies. Open the first link again.";
    Page::saying(StatusCode::BAD_REQUEST, "This cannot be finished here", text)
}

/// `reason` is the end of a sentence about the issuer. It may be anybody's text, so it is not logged.
fn not_signed_in(status: StatusCode, reason: &str, further: &str) -> Page {
    log::write(Level::Warn, format_args!("event=sign_in_failed"));
    Page::with_a_way_on(status, "You are not signed in", &format!("The issuer {reason}."), further)
}
