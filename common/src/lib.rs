//! What the generator and the runtime must agree on. Internal to toolcharter: no stable API.

#![forbid(unsafe_code)]

pub mod bytes;
pub mod codes;
pub mod hosts;
pub mod instructions;
pub mod json_cost;
pub mod limits;
pub mod listing;
pub mod manifest;
pub mod schema;
pub mod template;
pub mod text;
pub mod uri_template;
