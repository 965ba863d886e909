//! The current judgements of English, which the rules report and `import` follows.
//!
//! Those that can stop a build are still the released ones. To improve one, write a function of
//! the same name here in place of its re-export. It may call the released one and its helpers.
//! What it newly finds fails `lint`, and what it newly accepts stops no build any more.

mod fixes;
mod meanings;
mod orders;
#[cfg(test)]
mod tests;

pub use crate::released::english::description::is_declarative;
pub use crate::released::english::lexicon::{base_form, is_verb};
pub use crate::released::english::polarity::negation;
pub use crate::released::english::title::is_imperative;
pub use fixes::{declarative_fix, imperative_fix};
pub use meanings::announces_a_write;
pub use orders::first_order;
