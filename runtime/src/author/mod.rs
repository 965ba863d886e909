//! What a handler works with.

pub mod announcer;
pub mod ask;
pub mod content;
pub mod context;
mod form;
pub mod refusal;
#[cfg(feature = "sampling-and-roots")]
mod sampling_and_roots;
pub mod values;
