//! Why work failed, and the refusal that this is for each handler.

use crate::files::PathError;
use crate::spec;
use crate::work::Cancelled;
use toolcharter_runtime::Refusal;

/// Most variants are named after a problem code of the spec, and hold the refusal's detail.
#[derive(Debug)]
pub enum Failure {
    /// A field, and what it must be.
    Needs(&'static str, String),
    Cancelled,
    OutsideRoot(String),
    PathNotFound(String),
    FileSkipped(String),
    HistoryUnavailable,
    SessionExists,
    SessionNotFound,
    NotPinned(String),
    PrincipleExists,
    PrincipleNotFound,
    StoreUnavailable(String),
}

impl Failure {
    pub fn of_path(path: &str, error: PathError) -> Self {
        match error {
            PathError::Outside => Self::OutsideRoot(path.into()),
            PathError::Missing => Self::PathNotFound(path.into()),
        }
    }

    fn explain<C>(self, refusal: Refusal<C>) -> Refusal<C> {
        match self {
            Self::OutsideRoot(path)
            | Self::PathNotFound(path)
            | Self::FileSkipped(path)
            | Self::NotPinned(path) => refusal.with(format!("The path is {path:?}.")),
            Self::StoreUnavailable(cause) => refusal.with(cause),
            _ => refusal,
        }
    }
}

impl From<Cancelled> for Failure {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl From<rusqlite::Error> for Failure {
    fn from(error: rusqlite::Error) -> Self {
        Self::StoreUnavailable(format!(
            "SQLite says: {error}. `context://config/current` names the file."
        ))
    }
}

/// Lets `?` turn a failure into the code of the same name, which the spec must declare.
macro_rules! refusals {
    ($($codes:ident: $($code:ident),*;)*) => {$(
        impl From<Failure> for Refusal<spec::$codes> {
            fn from(failure: Failure) -> Self {
                let refusal = match &failure {
                    Failure::Needs(field, demand) => Refusal::needs(*field, demand),
                    $(Failure::$code { .. } => spec::$codes::$code.into(),)*
                    _ => Refusal::internal(),
                };
                failure.explain(refusal)
            }
        }
    )*};
}

refusals! {
    RankFilesCode: OutsideRoot, PathNotFound;
    DistillCode: OutsideRoot, PathNotFound, SessionNotFound, StoreUnavailable;
    ExamineCode: OutsideRoot, PathNotFound;
    ChronicleCode: OutsideRoot, PathNotFound, HistoryUnavailable;
    CreateSessionCode: SessionExists, StoreUnavailable;
    DeleteSessionCode: SessionNotFound, StoreUnavailable;
    ListSessionsCode: StoreUnavailable;
    PinFilesCode: SessionNotFound, OutsideRoot, PathNotFound, FileSkipped, StoreUnavailable;
    UnpinFilesCode: SessionNotFound, NotPinned, StoreUnavailable;
    CreatePrincipleCode: PrincipleExists, StoreUnavailable;
    UpdatePrincipleCode: PrincipleNotFound, StoreUnavailable;
    DeletePrincipleCode: PrincipleNotFound, StoreUnavailable;
    ListPrinciplesCode: StoreUnavailable;
    SessionsCode: StoreUnavailable;
    SessionStateCode: SessionNotFound, StoreUnavailable;
    PrinciplesCode: StoreUnavailable;
}
