//! Calendar dates, for the review of exceptions. A calendar crate would add 6% to a cold build.

use humantime::{format_rfc3339, parse_rfc3339};
use std::fmt;
use std::time::SystemTime;

const LAST: &str = "9999-12-31";

/// Held as `YYYY-MM-DD`, which sorts as the days do.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date(String);

impl Date {
    /// In UTC, so that every machine agrees on what is overdue.
    fn of(time: SystemTime) -> Self {
        Self(format_rfc3339(time).to_string().chars().take(LAST.len()).collect())
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub fn today() -> Date {
    Date::of(SystemTime::now())
}

#[cfg(feature = "cli")]
pub fn in_days(days: u64) -> Date {
    Date::of(SystemTime::now() + std::time::Duration::from_secs(days * 24 * 60 * 60))
}

/// Reads `YYYY-MM-DD`, and no other form.
pub fn parse(text: &str) -> Option<Date> {
    let mut parts = text.split('-').map(|part| part.parse::<u64>().ok());
    let (year, month, day) = (parts.next()??, parts.next()??, parts.next()??);
    if text != format!("{year:04}-{month:02}-{day:02}") {
        return None;
    }
    // A spec may name a year beyond the calendar's last, to say "never".
    if year > 9999 {
        return Some(Date(LAST.into()));
    }
    // humantime starts at 1970, and the calendar repeats itself every 400 years.
    parse_rfc3339(&format!("{}-{month:02}-{day:02}T00:00:00Z", 2000 + year % 400)).ok()?;
    Some(Date(text.into()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn only_real_days_are_read_and_they_sort_in_order() {
        let days = ["0001-01-01", "1969-12-31", "2000-02-29", "2028-02-29", "99999-12-31"];
        assert!(days.map(|day| parse(day).unwrap()).is_sorted());
        let bad = "1900-02-29 2027-02-29 2027-13-01 2027-01-100 2027-1-1 01/02/2027 20270101 2027-01-01T00";
        bad.split(' ').for_each(|text| assert_eq!(parse(text), None, "{text}"));
        let noon = SystemTime::UNIX_EPOCH + Duration::from_secs(20_000 * 86_400 + 43_200);
        assert_eq!(Some(Date::of(noon)), parse("2024-10-04"));
    }
}
