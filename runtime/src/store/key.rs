//! The names of entries. They are stored, so their spelling is a format: `ID[-OWNER][.STATUS]`.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    /// Hex digits.
    pub id: String,
    /// Hex digits that stand for a remote caller; empty for the local user.
    pub owner: String,
    pub status: Status,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// The question is with the caller's host.
    Asked,
    /// The write waits for the page or for `approve`.
    Waiting,
    /// The person has said yes on a terminal, and the call has not come back yet. The first release
    /// wrote this for the page too.
    Approved,
    ApprovedOnPage,
}

impl Status {
    fn suffix(self) -> &'static str {
        match self {
            Self::Asked => "",
            Self::Waiting => ".waiting",
            Self::Approved => ".approved",
            Self::ApprovedOnPage => ".approved-on-page",
        }
    }
}

impl Key {
    pub fn with_status(&self, status: Status) -> Self {
        Self { status, ..self.clone() }
    }

    /// Enough of the id for a person to type.
    pub fn short_id(&self) -> &str {
        self.id.get(..8).unwrap_or(&self.id)
    }

    /// `None` for a name that is no key.
    pub fn parse(name: &str) -> Option<Self> {
        let (stem, status) =
            [Status::Waiting, Status::Approved, Status::ApprovedOnPage, Status::Asked]
                .into_iter()
                .find_map(|status| Some((name.strip_suffix(status.suffix())?, status)))?;
        let (id, owner) = stem.split_once('-').unwrap_or((stem, ""));
        let is_hex = |text: &str| text.bytes().all(|byte| byte.is_ascii_hexdigit());
        (is_hex(id) && is_hex(owner)).then(|| Self { id: id.into(), owner: owner.into(), status })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dash = if self.owner.is_empty() { "" } else { "-" };
        write!(f, "{}{dash}{}{}", self.id, self.owner, self.status.suffix())
    }
}
