//! What generated code calls. Not for direct use: it changes with the generator.

mod dispatch;
mod fields;
mod macros;

pub use crate::engines::Engines;
pub use dispatch::{Answer, Dispatch, Invocation, NoInput, Pending, Target};
pub use fields::{default_from, expand, position, present, required};

use crate::builder::{Builder, Plan};

pub fn builder<S, H>(
    manifest: &'static str,
    version: &'static str,
    engines: Engines,
    dispatcher: fn(H) -> Box<dyn Dispatch>,
) -> Builder<S, H> {
    Builder {
        plan: Plan { manifest, version, engines, options: Default::default() },
        dispatcher,
        settings: Default::default(),
    }
}
