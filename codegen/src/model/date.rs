//! Calendar dates, for the review of exceptions.

pub use jiff::civil::Date;

use jiff::Timestamp;
use jiff::tz::Offset;

/// In UTC, so that every machine agrees on what is overdue.
pub fn today() -> Date {
    Offset::UTC.to_datetime(Timestamp::now()).date()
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
        return Some(Date::MAX);
    }
    Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::{Date, parse};
    use jiff::ToSpan;

    #[test]
    fn days_roll_over_months_and_leap_years() {
        let after = |date, days: i32| (parse(date).unwrap() + days.days()).to_string();
        assert_eq!(after("2027-12-31", 60), "2028-02-29");
        assert_eq!(after("1970-01-01", 20_000), "2024-10-04");
        assert_eq!(parse("99999-12-31"), Some(Date::MAX));
        for bad in
            ["2027-02-29", "2027-13-01", "2027-1-1", "01/02/2027", "20270101", "2027-01-01T00"]
        {
            assert_eq!(parse(bad), None);
        }
    }
}
