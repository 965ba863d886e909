//! An HTTP API as a source: for definitions that are bound to it, and for handlers that call it.

mod binding;
pub mod client;
mod encoding;
mod failure;
mod request;
mod response;
mod sending;
mod upstream;

pub use binding::{Bound, Wanted};
pub use upstream::Upstream;
