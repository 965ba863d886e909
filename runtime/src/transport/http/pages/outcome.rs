//! What a visit ends with.

use crate::confirm::html;
use crate::log::{self, Level};
use crate::store::StoreError;
use hyper::StatusCode;

pub enum Page {
    Html(StatusCode, String),
    /// One whose form may be answered with a redirect to another site.
    LeadingAway(String),
    Redirect(String),
}

impl Page {
    pub fn saying(status: StatusCode, title: &str, text: &str) -> Self {
        Self::Html(status, html::outcome(title, text))
    }

    /// `further` is markup, and follows the text.
    pub fn with_a_way_on(status: StatusCode, title: &str, text: &str, further: &str) -> Self {
        Self::Html(status, html::outcome_with(title, text, further))
    }

    pub fn not_found() -> Self {
        Self::saying(StatusCode::NOT_FOUND, "There is no such page", "Check the address.")
    }

    pub fn forged() -> Self {
        let text = "This did not come from the server's own page, so nothing was changed.";
        Self::saying(StatusCode::FORBIDDEN, "Not allowed", text)
    }

    pub fn unreadable_form() -> Self {
        let text = "It must arrive within 10 s, and have at most 64 KiB. Nothing was changed.";
        Self::saying(StatusCode::BAD_REQUEST, "The form could not be read", text)
    }
}

pub fn link(url: &str, text: &str) -> String {
    format!("<a href=\"{}\">{}</a>", html::escaped(url), html::escaped(text))
}

impl From<StoreError> for Page {
    fn from(error: StoreError) -> Self {
        log::write(Level::Error, format_args!("event=store_failed reason=\"{error}\""));
        let text = "The server cannot use its store. Try again later.";
        Self::saying(StatusCode::SERVICE_UNAVAILABLE, "Something failed", text)
    }
}

impl From<std::io::Error> for Page {
    fn from(error: std::io::Error) -> Self {
        StoreError::from(error).into()
    }
}
