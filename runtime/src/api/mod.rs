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

mod binding;
mod encoding;
mod request;
mod response;
mod sending;
mod upstream;

pub(crate) use binding::bind;
pub(crate) use request::Prepared;
pub use response::{Error, Response};
pub(crate) use upstream::Upstream;

use crate::author::context::{Confirmed, Context};
use crate::gate::Denial;
use serde::Serialize;
use serde_json::Value;
use toolcharter_common::codes::BuiltIn;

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
pub struct Client<'a>(&'a Context);

impl Context {
    /// The client for the API in `server.yaml`.
    pub fn api(&self) -> Client<'_> {
        Client(self)
    }
}

impl<'a> Client<'a> {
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
        if confirmed.call != self.0.0.number {
            request.prepared = Err(Denial::built_in(BuiltIn::NotPermitted)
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
        let segments = path
            .into_iter()
            .map(|segment| Ok(format!("/{}", encoding::path_value("", segment.as_ref(), false)?)));
        let prepared = segments
            .collect::<Result<String, _>>()
            .and_then(|path| Prepared::new(&self.0.0.core, method, &path, writes));
        Request { cx: self.0, prepared }
    }
}

/// A request that is being put together. A mistake in it is reported by [`Self::send`].
#[must_use]
pub struct Request<'a> {
    cx: &'a Context,
    prepared: Result<Prepared, Denial>,
}

impl Request<'_> {
    fn with(
        mut self,
        value: &(impl Serialize + ?Sized),
        change: impl FnOnce(&mut Prepared, Value) -> Result<(), Denial>,
    ) -> Self {
        self.prepared = self.prepared.and_then(|mut prepared| {
            let value = serde_json::to_value(value)
                .map_err(|_| Denial::built_in(BuiltIn::InternalError))?;
            change(&mut prepared, value).map(|()| prepared)
        });
        self
    }

    /// Adds a query parameter. A list repeats it, and `None` leaves it out.
    pub fn query(self, name: &str, value: &(impl Serialize + ?Sized)) -> Self {
        self.with(value, |prepared, value| {
            prepared.add_query(&serde_json::json!({ name: value }));
            Ok(())
        })
    }

    /// Sets a header.
    pub fn header(self, name: &str, value: &str) -> Self {
        self.with(value, |prepared, value| prepared.set_header(name, &value, name))
    }

    /// Sends a JSON body.
    pub fn json(self, body: &impl Serialize) -> Self {
        self.with(body, |prepared, body| {
            prepared.set_json(&body);
            Ok(())
        })
    }

    /// Sends the fields of `body` as a URL-encoded form.
    pub fn form(self, body: &impl Serialize) -> Self {
        self.with(body, |prepared, body| {
            prepared.set_form(&body);
            Ok(())
        })
    }

    /// Sends it. Any status but 2xx is an error.
    pub async fn send(self) -> Result<Response, Error> {
        self.prepared.map_err(Error::unanswered)?.send(&self.cx.0).await
    }
}
