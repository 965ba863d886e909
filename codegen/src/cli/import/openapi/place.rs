//! Where in a request a value goes. Unlike a style's place, each kind of body is one.

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Path,
    Query,
    Headers,
    Cookies,
    Form,
    Multipart,
    Json,
    Text,
    File,
}

impl Place {
    pub const ALL: [Self; 9] = [
        Self::Path,
        Self::Query,
        Self::Headers,
        Self::Cookies,
        Self::Form,
        Self::Multipart,
        Self::Json,
        Self::Text,
        Self::File,
    ];

    /// Its key in a binding.
    pub fn key(self) -> &'static str {
        match self {
            Self::Path => "path",
            Self::Query => "query",
            Self::Headers => "headers",
            Self::Cookies => "cookies",
            Self::Form => "form",
            Self::Multipart => "multipart",
            Self::Json => "body",
            Self::Text => "text",
            Self::File => "file",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Path | Self::Query => self.key(),
            Self::Headers => "header",
            Self::Cookies => "cookie",
            _ => "body",
        }
    }
}
