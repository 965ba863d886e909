//! Tells callers apart.

use std::sync::Arc;

/// One caller. A yes, a session, a task and a share of each limit belong to one principal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Principal(Option<Arc<Remote>>);

#[derive(Debug, PartialEq, Eq, Hash)]
struct Remote {
    id: String,
    lasting_id: String,
    known_by: KnownBy,
}

/// How a caller has shown who it is.
#[derive(Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "oauth"), expect(dead_code, reason = "most come over HTTP"))]
pub enum KnownBy {
    /// It is the user who started the process.
    Process,
    /// It sent no credential, and none is demanded.
    Nothing,
    /// The one token that the operator has set.
    SharedToken,
    /// An `Authorization` header that this server does not check.
    Header,
    /// The name that an embedding app gives it.
    Name(String),
    /// The subject of a token from the server's issuer.
    Subject(String),
    /// The name that a test gives it.
    Test(String),
}

impl Principal {
    /// The user who started the process.
    pub const LOCAL: Self = Self(None);

    /// Neither id is empty, or holds a credential.
    pub fn remote(id: String, lasting_id: String, known_by: KnownBy) -> Self {
        Self(Some(Arc::new(Remote { id, lasting_id, known_by })))
    }

    /// Empty for the local user.
    pub fn as_str(&self) -> &str {
        self.0.as_ref().map_or("", |remote| &remote.id)
    }

    /// The same in every process, whatever its signing key. Empty for the local user.
    pub fn lasting_id(&self) -> &str {
        self.0.as_ref().map_or("", |remote| &remote.lasting_id)
    }

    pub fn known_by(&self) -> &KnownBy {
        self.0.as_ref().map_or(&KnownBy::Process, |remote| &remote.known_by)
    }

    /// `None` unless someone whom the server trusts has named the caller.
    pub fn name(&self) -> Option<&str> {
        match self.known_by() {
            KnownBy::Name(name) | KnownBy::Subject(name) | KnownBy::Test(name) => Some(name),
            KnownBy::Process | KnownBy::Nothing | KnownBy::SharedToken | KnownBy::Header => None,
        }
    }

    /// Whose share of the server its requests use. All without a name have one together, since a
    /// caller could send another header with each request.
    #[cfg(feature = "http")]
    pub fn shareholder(&self) -> &Self {
        if self.name().is_some() { self } else { &Self::LOCAL }
    }
}
