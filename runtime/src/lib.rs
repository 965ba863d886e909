//! The Model Context Protocol engine that every toolcharter server links.
//!
//! The crate `toolcharter` generates a module from your spec, with a trait that has one method for
//! each handler. Your `main.rs` implements it:
//!
//! ```text
//! toolcharter_runtime::include_spec!();
//!
//! struct Server;
//!
//! impl spec::Handlers for Server {
//!     async fn greet(&self, cx: &ReadContext, input: spec::GreetInput) -> Result<spec::GreetOutput, Refusal> {
//!         Ok(spec::GreetOutput { greeting: format!("Hello, {}!", input.name) })
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     spec::run(async |_settings| Ok(Server))
//! }
//! ```
//!
//! A handler gets checked arguments and a [`Context`], and answers with its output or a
//! [`Refusal`]. It sees no JSON-RPC and no protocol revision. A writing handler also gets
//! [`Confirmed`], which exists only once a person has said yes. [`testing`] calls a server from
//! `cargo test`.
//!
//! | Feature | What it adds |
//! |:--|:--|
//! | `http` | `--http` and `--sse`, and the module `http` |
//! | `api` | Tools bound to an HTTP API, and the module `api` |
//! | `redis` | Confirmations that complete on any replica |
//! | `sampling-and-roots` | Two deprecated questions in [`ask`] |

#![deny(unsafe_code)]
#![warn(missing_docs)]
// What only a transport or the API client uses is dead without its feature.
#![cfg_attr(
    not(all(feature = "http", feature = "api", feature = "sampling-and-roots")),
    allow(dead_code)
)]

#[cfg(feature = "api")]
pub mod api;
mod author;
mod builder;
mod cli;
mod confirm;
mod engines;
mod gate;
mod log;
mod platform;
mod protocol;
mod server;
mod settings;
#[doc(hidden)]
pub mod support;
pub mod testing;
mod threads;
mod transport;
mod util;

pub use author::announcer::Announcer;
pub use author::ask;
pub use author::content::{Content, Message, ResourceContent};
pub use author::context::{Completing, Confirmed, Context, LogLevel, ReadContext};
pub use author::refusal::{NoCode, ProblemCode, Refusal};
pub use author::values::{Map, Nullable, Secret};
pub use builder::{Builder, StartError};
pub use platform::state_folder;
pub use serde_json;
pub use server::Server;
#[cfg(feature = "http")]
pub use transport::http;

#[doc(hidden)]
pub use serde::{self, Deserialize, Serialize};
