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
// The command uses parts of every layer that a build script does not.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analysis;
mod build_step;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod date;
#[cfg(feature = "cli")]
mod diff;
mod emit;
mod encoding;
mod finding;
#[cfg(feature = "cli")]
mod fix;
mod host_limits;
#[cfg(feature = "cli")]
mod import;
mod jinja;
mod lint;
mod load;
mod mirror;
mod model;
#[cfg(feature = "cli")]
mod remote;
mod report;
mod schema;
mod shapes;
mod source;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod tree;
mod words;

pub use build_step::{Build, Error, build};
