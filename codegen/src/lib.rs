//! Turns a folder of YAML into a typed, linted and documented Model Context Protocol server.
//!
//! This is the half that runs at build time. The whole of a server's `build.rs` is:
//!
//! ```no_run
//! toolcharter::build();
//! ```
//!
//! The crate `toolcharter-runtime` is the half that the server links. `toolcharter new` sets up a
//! project with both.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// The layers, from top to bottom. Each names only those below it.

#[cfg(all(test, feature = "cli"))]
mod tests;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

mod build_script;

mod mirror;

mod report;

mod analysis;

mod emit;

mod lint;

mod shapes;

mod load;

mod released;

mod model;

mod schema_tree;

mod jinja;

mod tree;

mod source;

mod finding;

pub use build_script::{Build, Error, build};
