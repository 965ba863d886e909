//! The formats of strings that `formats: check` enforces, each as JSON Schema 2020-12 defines it.
//!
//! A format that takes a library is behind a cargo feature, so that other servers do not build it.

#[cfg(feature = "format-dates")]
mod dates;
mod duration;
#[cfg(feature = "format-email")]
mod email;
#[cfg(any(feature = "format-email", feature = "format-hostname"))]
mod hostname;
#[cfg(feature = "format-hostname")]
mod international;

use std::net::{Ipv4Addr, Ipv6Addr};

/// What the `format` of a string means to a schema.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Formats {
    /// Nothing: it is an annotation.
    #[default]
    Ignored,
    /// Only that a blank stands for an optional field that is not set.
    NeverBlank,
    /// The string must fit it. Without its feature, none does.
    Checked,
    /// The same, but passes over a format whose feature is off.
    CheckedWhereBuilt,
}

impl Formats {
    pub(super) fn checks(self, format: Format) -> bool {
        match self {
            Self::Ignored | Self::NeverBlank => false,
            Self::Checked => true,
            Self::CheckedWhereBuilt => format.test().is_some(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Date,
    DateTime,
    Time,
    Duration,
    Email,
    Uri,
    Uuid,
    Ipv4,
    Ipv6,
    Hostname,
}

impl Format {
    pub const ALL: [Self; 10] = [
        Self::Date,
        Self::DateTime,
        Self::Time,
        Self::Duration,
        Self::Email,
        Self::Uri,
        Self::Uuid,
        Self::Ipv4,
        Self::Ipv6,
        Self::Hostname,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Date => "date",
            Self::DateTime => "date-time",
            Self::Time => "time",
            Self::Duration => "duration",
            Self::Email => "email",
            Self::Uri => "uri",
            Self::Uuid => "uuid",
            Self::Ipv4 => "ipv4",
            Self::Ipv6 => "ipv6",
            Self::Hostname => "hostname",
        }
    }

    /// What a caller must send. A shape is shown where a model might take an example for the answer.
    pub fn form(self) -> &'static str {
        match self {
            Self::Date => "a calendar date written YYYY-MM-DD",
            Self::DateTime => {
                "a date and time written YYYY-MM-DDThh:mm:ss, then Z or an offset such as +02:00"
            }
            Self::Time => "a time written hh:mm:ss, then Z or an offset such as +02:00",
            Self::Duration => {
                "a duration in whole units with none skipped between them, such as P3D, P2W or PT1H0M30S"
            }
            Self::Email => "an email address in ASCII, written name@domain",
            Self::Uri => {
                "an absolute URI such as https://host/path, with spaces and non-ASCII characters percent-encoded"
            }
            Self::Uuid => "a UUID written as 8-4-4-4-12 hexadecimal digits",
            Self::Ipv4 => "an IPv4 address: four numbers up to 255, with dots and no leading zeros",
            Self::Ipv6 => "an IPv6 address such as 2001:db8::1, without brackets, zone or prefix",
            Self::Hostname => "a host name of ASCII letters, digits, hyphens and dots",
        }
    }

    /// The cargo feature with its library, here and in the runtime.
    pub fn feature(self) -> Option<&'static str> {
        match self {
            Self::Date | Self::DateTime | Self::Time => Some("format-dates"),
            Self::Email => Some("format-email"),
            Self::Uri => Some("format-uri"),
            Self::Uuid => Some("format-uuid"),
            Self::Hostname => Some("format-hostname"),
            Self::Duration | Self::Ipv4 | Self::Ipv6 => None,
        }
    }

    pub(super) fn fits(self, text: &str) -> bool {
        self.test().is_some_and(|test| test(text))
    }

    /// `None` if its feature is off.
    fn test(self) -> Option<fn(&str) -> bool> {
        match self {
            #[cfg(feature = "format-dates")]
            Self::Date => Some(dates::is_date),
            #[cfg(feature = "format-dates")]
            Self::DateTime => Some(dates::is_date_time),
            #[cfg(feature = "format-dates")]
            Self::Time => Some(dates::is_time),
            Self::Duration => Some(duration::is_duration),
            #[cfg(feature = "format-email")]
            Self::Email => Some(email::is_mailbox),
            #[cfg(feature = "format-uri")]
            Self::Uri => Some(|text| fluent_uri::Uri::parse(text).is_ok()),
            // Only the form with hyphens has this length.
            #[cfg(feature = "format-uuid")]
            Self::Uuid => Some(|text| text.len() == 36 && uuid::Uuid::try_parse(text).is_ok()),
            Self::Ipv4 => Some(|text| text.parse::<Ipv4Addr>().is_ok()),
            Self::Ipv6 => Some(|text| text.parse::<Ipv6Addr>().is_ok()),
            #[cfg(feature = "format-hostname")]
            Self::Hostname => {
                Some(|text| hostname::is_hostname(text) && international::has_valid_labels(text))
            }
            #[allow(unreachable_patterns, reason = "it is reached only when a feature is off")]
            _ => None,
        }
    }
}
