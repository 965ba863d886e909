//! An HTTP API as a source: for definitions that are bound to it, and for handlers that call it.

mod answer;
#[cfg(feature = "api-oauth")]
mod authorizing;
mod binding;
mod canned;
pub mod client;
mod compose;
mod cursor;
mod encoding;
mod escapes;
mod explanation;
mod failure;
mod file;
mod link;
mod multipart;
mod operation;
mod pages;
mod request;
mod response;
mod sending;
mod standing;
mod style;
mod upstream;

pub use binding::{Bound, Wanted};
pub use operation::Operation;
pub use upstream::Upstream;
