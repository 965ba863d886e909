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
//! | `sqlite`, `postgres` | Tools that run SQL |
//! | `commands` | Tools that run a program |
//! | `formats`, or some of `format-dates`, `format-email`, `format-hostname`, `format-uri` and `format-uuid` | `formats: check` |
//! | `api-oauth` | `api.oauth`, with `login` and `logout` |
//! | `oauth` | That too, and `--oauth-issuer`: callers with tokens and credentials of their own |
//! | `otel` | Traces and metrics, sent by OTLP |
//! | `tasks` | `task` on a tool |
//! | `redis` | Confirmations, tasks and credentials that any replica answers for |
//! | `sampling-and-roots` | Two deprecated questions in [`ask`] |

#![deny(unsafe_code)]
#![warn(missing_docs)]

// The layers, from top to bottom. Each names only those below it.

#[doc(hidden)]
pub mod support;

mod builder;

mod cli;
pub mod testing;

mod server;

mod transport;

mod protocol;

mod gate;

mod confirm;
mod sources;

#[cfg(feature = "api-oauth")]
mod credentials;

#[cfg(feature = "api-oauth")]
mod oauth;
mod store;

mod call;

mod audit;
#[cfg(feature = "api")]
mod cipher;

mod engines;
mod exact_json;
mod redact;
mod settings;
mod signer;
mod telemetry;
mod values;

mod log;
#[cfg(any(feature = "api", feature = "otel", feature = "redis"))]
mod outbound;
mod own_types;
mod platform;

mod util;

pub use builder::Builder;
pub use call::{
    Announcer, Confirmed, Content, Fault, Identity, Kind as CallKind, LogLevel, Message,
    ResourceContent,
};
pub use gate::{CallInfo, Outcome};
pub use platform::state_folder;
pub use serde_json;
pub use server::Server;
pub use sources::handler::{
    Completing, Context, Details, NoCode, OrInternal, ProblemCode, ReadContext, Refusal, ask,
    join_within,
};
#[cfg(feature = "api")]
pub use sources::http::client as api;
#[cfg(feature = "http")]
pub use transport::http;
pub use util::StartError;
pub use values::{Map, Nullable, Secret};

#[doc(hidden)]
pub use serde::{self, Deserialize, Serialize};
