//! The names that an author may not use, or that generated code takes from them.
//!
//! A flag, a problem code or a type that a later release adds is not listed here: it yields to an
//! author's own of that name.

/// The flags that no setting may have.
pub const RESERVED_FLAGS: [&str; 16] = [
    "http",
    "sse",
    "host",
    "port",
    "read-only",
    "use-cases",
    "permissions",
    "confirm",
    "log-level",
    "allow-host",
    "allow-origin",
    "ignore-arguments",
    "name",
    "print",
    "help",
    "version",
];

/// The problem codes that `refusals.codes` may not declare.
pub const RESERVED_CODES: [&str; 7] = [
    "not_permitted",
    "rate_limited",
    "timed_out",
    "internal_error",
    "not_implemented",
    "result_too_large",
    "upstream_error",
];

/// The names that generated code uses for something else, so that an author's type gets a suffix.
pub const TAKEN_TYPES: [&str; 25] = [
    "AsyncFnOnce",
    "Box",
    "Clone",
    "Copy",
    "Debug",
    "Default",
    "Deserialize",
    "Dispatcher",
    "Eq",
    "Err",
    "From",
    "Future",
    "Handlers",
    "None",
    "Ok",
    "Option",
    "PartialEq",
    "Result",
    "Send",
    "Serialize",
    "Settings",
    "Some",
    "String",
    "Sync",
    "Vec",
];
