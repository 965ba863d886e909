//! What a handler works with.

pub mod ask;
pub mod content;
pub mod context;
mod form;
pub mod refusal;
pub mod values;
