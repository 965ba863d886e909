//! The refusals of a database, in the same words for both kinds.

use crate::call::Denial;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::text::one_line;

/// `message` is the database's own.
pub fn failed(message: &str) -> Denial {
    Denial::built_in(BuiltIn::DatabaseError).with(one_line(message))
}

pub fn violated(message: &str) -> Denial {
    Denial::built_in(BuiltIn::ConstraintViolated)
        .with(format!("{}.", one_line(message).trim_end_matches('.')))
}

pub fn busy() -> Denial {
    failed("Another program holds or has just changed what it needs. Try again shortly.")
}

pub fn unreachable(why: &str) -> Denial {
    failed(&format!("It cannot be opened or reached: {why}."))
}

pub fn not_a_read() -> Denial {
    Denial::built_in(BuiltIn::NotPermitted)
        .with("This statement must only read, and would do more.")
}

pub fn unbound_placeholders() -> Denial {
    failed("The statement has a placeholder that is no `:name`.")
}
