//! The caller, as handlers and hooks see it.

use super::{Call, KnownBy};

/// Who made a call.
#[derive(Clone, Copy)]
pub struct Identity<'a>(pub(crate) &'a Call);

impl<'a> Identity<'a> {
    /// The subject of the caller's OAuth token, or the name that an embedding app or a test gave it.
    /// `None` for anyone else: the local user, and whoever has only the shared token.
    pub fn name(self) -> Option<&'a str> {
        self.0.caller.principal().name()
    }

    /// Whether it is the user who started the process, as on stdio and in the shell.
    pub fn is_local(self) -> bool {
        *self.0.caller.principal().known_by() == KnownBy::Process
    }

    /// Whether the caller's token has this scope. A caller without an OAuth token has them all.
    pub fn has_permission(self, id: &str) -> bool {
        self.0.permissions().include(id)
    }

    /// A claim of the caller's OAuth token, such as `email` or `groups`.
    #[cfg(feature = "oauth")]
    pub fn claim(self, name: &str) -> Option<&'a serde_json::Value> {
        self.0.caller.extensions()?.token.as_ref()?.claims.get(name)
    }
}
