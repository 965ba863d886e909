//! The problem codes that every server has.

/// A built-in problem code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltIn {
    NotPermitted,
    RateLimited,
    TimedOut,
    InternalError,
    NotImplemented,
    ResultTooLarge,
    UpstreamError,
    ConstraintViolated,
    DatabaseError,
    TooManyRows,
    NotConnected,
}

impl BuiltIn {
    pub const ALL: [Self; 11] = [
        Self::NotPermitted,
        Self::RateLimited,
        Self::TimedOut,
        Self::InternalError,
        Self::NotImplemented,
        Self::ResultTooLarge,
        Self::UpstreamError,
        Self::ConstraintViolated,
        Self::DatabaseError,
        Self::TooManyRows,
        Self::NotConnected,
    ];

    /// Whether only a server with a database gives it.
    pub fn is_of_a_database(self) -> bool {
        matches!(self, Self::ConstraintViolated | Self::DatabaseError | Self::TooManyRows)
    }

    pub fn named(code: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|known| known.code() == code)
    }

    pub fn code(self) -> &'static str {
        match self {
            Self::NotPermitted => "not_permitted",
            Self::RateLimited => "rate_limited",
            Self::TimedOut => "timed_out",
            Self::InternalError => "internal_error",
            Self::NotImplemented => "not_implemented",
            Self::ResultTooLarge => "result_too_large",
            Self::UpstreamError => "upstream_error",
            Self::ConstraintViolated => "constraint_violated",
            Self::DatabaseError => "database_error",
            Self::TooManyRows => "too_many_rows",
            Self::NotConnected => "not_connected",
        }
    }

    pub fn message(self) -> &'static str {
        match self {
            Self::NotPermitted => "This is not permitted.",
            Self::RateLimited => "There are too many requests.",
            Self::TimedOut => "The call took too long.",
            Self::InternalError => "The server failed.",
            Self::NotImplemented => "The server's author has not written this yet.",
            Self::ResultTooLarge => "The result is too large.",
            Self::UpstreamError => "The API call failed.",
            Self::ConstraintViolated => "The change would break a rule of the database.",
            Self::DatabaseError => "The database could not do it.",
            Self::TooManyRows => "The statement hits more rows than it may.",
            Self::NotConnected => "The person's account is not connected.",
        }
    }
}
