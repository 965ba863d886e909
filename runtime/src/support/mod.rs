//! What generated code and `toolcharter serve` call. Not for direct use: it changes with the generator.

mod fields;
mod macros;
pub mod served;

pub use crate::engines::Engines;
pub use crate::own_types::{OwnTypes, try_reading};
pub use crate::sources::Output;
pub use crate::sources::handler::{Dispatch, Invocation, NoInput, Pending, Target};
pub use crate::util::present;
pub use fields::{default_from, expand, position, required};

use crate::builder::Builder;

pub fn builder<S, H>(
    manifest: &'static str,
    version: &'static str,
    engines: Engines,
    dispatcher: fn(H) -> Box<dyn Dispatch>,
) -> Builder<S, H> {
    Builder::new(manifest, version, engines, dispatcher)
}
