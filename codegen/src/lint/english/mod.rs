//! The current judgements of English, which the rules report and `import` follows.
//!
//! To improve one that is still the released one, write a function of
//! the same name here in place of its re-export. It may call the released one and its helpers.
//! What it newly finds fails `lint`, and what it newly accepts stops no build any more.

mod described;
mod endings;
mod fixes;
mod meanings;
mod orders;
mod pairs;
mod polarity;
#[cfg(test)]
mod scores;
mod signs;
mod sorted;
#[cfg(test)]
mod tests;
mod title;
mod wordnet;
mod work;

pub use crate::released::english::description::is_declarative;
pub use crate::released::english::lexicon::{base_form, is_verb};
pub use fixes::{declarative_fix, imperative_fix};
pub use meanings::announces_a_write;
pub use orders::first_order;
pub use polarity::negation;
pub use title::{Context, is_imperative, is_imperative_on};
