//! JSON-RPC and the protocol's revisions. No other layer knows either.

mod batch;
mod calls;
mod connection;
mod content;
mod denials;
mod discovery;
mod exchange;
#[cfg(feature = "http")]
mod headers;
mod lists;
mod message;
mod methods;
mod revision;
mod rounds;
mod subscriptions;
mod wire;

pub use connection::{Connection, Job};
#[cfg(feature = "http")]
pub use headers::{Route, route};
pub use lists::PreparedAnswers;
pub use message::Incoming;
pub use wire::{Answer, oversized};
#[cfg(feature = "http")]
pub use wire::{Standing, refusal};

/// Where the messages go that belong to one or more requests.
pub trait Outlet: Send + Sync {
    /// The end of a request: its answer, or none because it was cancelled.
    fn finish(&self, answer: Option<Answer>);
    /// A notification, or a request to the client. Returns whether it could be sent.
    fn send(&self, message: Vec<u8>) -> bool;
    /// Whether it carries anything but answers.
    fn streams(&self) -> bool {
        true
    }
    /// The transport's own outlet, which this one may stand in front of.
    fn destination(&self) -> *const () {
        std::ptr::from_ref(self).cast()
    }
}
