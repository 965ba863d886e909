//! The types that every layer shares: what a caller asks for, what it gets, and what it can be
//! asked in return. None of them knows a protocol revision or a transport.

mod announcer;
mod caller;
mod content;
mod contract;
mod denial;
mod extensions;
mod fault;
mod identity;
mod ledger;
mod preview;
mod principal;
mod query;
mod request;
mod script;
mod secrets;
#[cfg(feature = "http")]
mod shares;
mod state;
#[cfg(feature = "oauth")]
mod visit;

pub use announcer::{Announcer, Change, Listener};
#[cfg(feature = "tasks")]
pub use caller::Task;
pub use caller::{Caller, LogLevel};
pub(crate) use content::{Block, Format};
pub use content::{Content, Message, ResourceContent};
pub use contract::Contract;
pub use denial::Denial;
#[cfg(feature = "oauth")]
pub use extensions::AccessToken;
pub use extensions::{Extensions, Permissions};
pub use fault::Fault;
pub use identity::Identity;
pub use ledger::Ledger;
pub use preview::{Detail, Preview, WriteCount};
pub use principal::{KnownBy, Principal};
pub use query::{Ability, Answer, Asked, Decision, FormAnswer, Query, QueryKind, Wording};
#[cfg(feature = "sampling-and-roots")]
pub use query::{Root, Sampled};
pub use request::{CompletionOf, Instance, Kind, Reply, Request};
pub use script::Script;
#[cfg(feature = "api")]
pub use script::{SentBody, SentRequest};
#[cfg(feature = "http")]
pub use shares::{Share, Shares};
pub use state::{Call, Confirmed, Stop, VALIDITY, WAIT_FOR_A_CLICK};
#[cfg(feature = "oauth")]
pub use {query::Link, visit::Visit};
