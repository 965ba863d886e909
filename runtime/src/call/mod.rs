//! The types that every layer shares: what a caller asks for, what it gets, and what it can be
//! asked in return. None of them knows a protocol revision or a transport.

mod announcer;
mod caller;
mod content;
mod contract;
mod denial;
mod ledger;
mod preview;
mod query;
mod request;
mod state;

pub use announcer::{Announcer, Change, Listener};
pub use caller::{Caller, LogLevel, Principal};
pub(crate) use content::{Block, Format};
pub use content::{Content, Message, ResourceContent};
pub use contract::Contract;
pub use denial::Denial;
pub use ledger::Ledger;
pub use preview::{Detail, Preview, WriteCount};
pub use query::{Ability, Answer, Asked, Decision, FormAnswer, Query, QueryKind, Wording};
#[cfg(feature = "sampling-and-roots")]
pub use query::{Root, Sampled};
pub use request::{CompletionOf, Instance, Kind, Reply, Request};
pub use state::{Call, Confirmed, Stop, VALIDITY};
