//! The client for the API in `server.yaml`: its address, its credentials, and its guarantees.
//!
//! A value stays a value, and cannot add a path segment, a query or a header. A read is retried; a
//! write is sent once, and only with this call's [`Confirmed`].
//!
//! ```
//! use toolcharter_runtime::api::Method;
//! use toolcharter_runtime::serde_json::{Value, json};
//! use toolcharter_runtime::{Confirmed, Context, Refusal};
//!
//! async fn toggle(cx: &Context, confirmed: Confirmed, id: &str) -> Result<(), Refusal> {
//!     let now: Value = cx.api().get(["subscriptions", id]).send().await?.json()?;
//!     let change = json!({ "paused": now["paused"] != true });
//!     cx.api().request(Method::Patch, ["subscriptions", id], &confirmed).json(&change).send().await?;
//!     Ok(())
//! }
//! ```

pub use super::failure::Error;
pub use super::response::Response;

use super::encoding::{check_path_value, encoded_pairs};
use super::request::{ApiRequest, no_usable_api};
use super::upstream::Upstream;
use crate::call::{Call, Confirmed, Denial};
use serde::Serialize;
use serde_json::Value;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::uri_template::encode;

/// An HTTP method that may change something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Method {
    Post,
    Put,
    Patch,
    Delete,
    Options,
}

/// The configured client, for one call.
#[derive(Clone, Copy)]
pub struct Client<'a> {
    upstream: Option<&'a Upstream>,
    call: &'a Call,
}

impl<'a> Client<'a> {
    pub(crate) fn new(upstream: Option<&'a Upstream>, call: &'a Call) -> Self {
        Self { upstream, call }
    }

    /// A GET of the path with these segments.
    pub fn get(self, path: impl IntoIterator<Item = impl AsRef<str>>) -> Request<'a> {
        self.start("GET", path, false)
    }

    /// A HEAD of the path with these segments.
    pub fn head(self, path: impl IntoIterator<Item = impl AsRef<str>>) -> Request<'a> {
        self.start("HEAD", path, false)
    }

    /// A request that may change something.
    pub fn request(
        self,
        method: Method,
        path: impl IntoIterator<Item = impl AsRef<str>>,
        confirmed: &Confirmed,
    ) -> Request<'a> {
        let mut request = self.start(&format!("{method:?}").to_uppercase(), path, true);
        if !confirmed.covers(self.call) {
            request.draft = Err(Denial::built_in(BuiltIn::NotPermitted)
                .with("The confirmation was for another call."));
        }
        request
    }

    fn start(
        self,
        method: &str,
        path: impl IntoIterator<Item = impl AsRef<str>>,
        writes: bool,
    ) -> Request<'a> {
        let draft = || {
            let upstream = self.upstream.ok_or_else(no_usable_api)?;
            let mut url = upstream.base.clone();
            for segment in path {
                let segment = encode(segment.as_ref());
                check_path_value("", &segment, false)?;
                url.extend(["/", &segment]);
            }
            ApiRequest::new(
                upstream,
                self.call.settings(&upstream.settings),
                method,
                &url,
                None,
                writes,
            )
        };
        Request { call: self.call, draft: draft() }
    }
}

/// A request that is being put together. A mistake in it is reported by [`Self::send`].
#[must_use]
pub struct Request<'a> {
    call: &'a Call,
    draft: Result<ApiRequest<'a>, Denial>,
}

impl Request<'_> {
    fn with(
        mut self,
        value: &(impl Serialize + ?Sized),
        change: impl FnOnce(&mut ApiRequest, Value) -> Result<(), Denial>,
    ) -> Self {
        self.draft = self.draft.and_then(|mut draft| {
            let value = serde_json::to_value(value)
                .map_err(|_| Denial::built_in(BuiltIn::InternalError))?;
            change(&mut draft, value).map(|()| draft)
        });
        self
    }

    /// Adds a query parameter. A list repeats it, and `None` leaves it out.
    pub fn query(self, name: &str, value: &(impl Serialize + ?Sized)) -> Self {
        self.with(value, |draft, value| {
            draft.add_to_query(&encoded_pairs(&serde_json::json!({ name: value })));
            Ok(())
        })
    }

    /// Sets a header.
    pub fn header(self, name: &str, value: &str) -> Self {
        self.with(&(), |draft, _| draft.set_header(name, value, name))
    }

    /// Sends a JSON body.
    pub fn json(self, body: &impl Serialize) -> Self {
        self.with(body, |draft, body| {
            draft.set_json(&body);
            Ok(())
        })
    }

    /// Sends the fields of `body` as a URL-encoded form.
    pub fn form(self, body: &impl Serialize) -> Self {
        self.with(body, |draft, body| {
            draft.set_form(&body);
            Ok(())
        })
    }

    /// Sends it. Any status but 2xx is an error, and so is an answer that `api.refuse_when` names.
    pub async fn send(self) -> Result<Response, Error> {
        self.draft.map_err(Error::without_status)?.send(self.call, None).await
    }
}
