//! Translates between JSON-RPC, in each revision's shape, and the types of [`crate::call`].
//! No other layer knows a wire shape, and this one knows no socket and no HTTP type.

mod batch;
mod calls;
mod connection;
mod content;
mod denials;
mod discovery;
mod edition;
mod endpoint;
mod exchange;
#[cfg(feature = "http")]
mod headers;
mod lists;
mod message;
mod methods;
mod questions;
mod revision;
mod rounds;
mod subscriptions;
#[cfg(feature = "tasks")]
mod tasks;
#[cfg(feature = "otel")]
mod tracing;
mod wire;

pub use connection::{Connection, Job};
pub use edition::Edition;
pub use endpoint::Endpoint;
#[cfg(feature = "http")]
pub use headers::{Header, Headers, Route, check_version, route};
pub use message::Incoming;
#[cfg(feature = "tasks")]
pub use tasks::Tasks;
pub use wire::{Outgoing, oversized};
#[cfg(feature = "http")]
pub use wire::{Verdict, refusal};

/// Where the messages go that belong to one or more requests.
pub trait Outlet: Send + Sync {
    /// The end of a request: its answer, or none because it was cancelled.
    fn finish(&self, answer: Option<Outgoing>);
    /// A notification, or a request to the client. Returns whether it could be sent.
    fn send(&self, message: Vec<u8>) -> bool;
    /// Whether it carries anything but answers.
    fn streams(&self) -> bool {
        true
    }
    /// The transport's own outlet, which this one may stand in front of.
    #[cfg(feature = "http")]
    fn destination(&self) -> *const () {
        std::ptr::from_ref(self).cast()
    }
}
