//! Calendar dates, for the review of exceptions.

use std::fmt;
use std::time::SystemTime;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    year: u64,
    month: u64,
    day: u64,
}

impl Date {
    /// In UTC.
    pub fn today() -> Self {
        let elapsed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self { year: 1970, month: 1, day: 1 }.plus_days(elapsed.as_secs() / 86_400)
    }

    /// Reads `YYYY-MM-DD`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.split('-').map(|part| part.parse().ok());
        let date = Self { year: numbers.next()??, month: numbers.next()??, day: numbers.next()?? };
        let exists =
            (1..=12).contains(&date.month) && (1..=date.days_in_month()).contains(&date.day);
        (exists && date.to_string() == text).then_some(date)
    }

    pub fn plus_days(mut self, days: u64) -> Self {
        self.day += days;
        while self.day > self.days_in_month() {
            self.day -= self.days_in_month();
            self.year += self.month / 12;
            self.month = self.month % 12 + 1;
        }
        self
    }

    fn days_in_month(self) -> u64 {
        let every = |years| self.year.is_multiple_of(years);
        match self.month {
            2 if every(4) && (!every(100) || every(400)) => 29,
            2 => 28,
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        }
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.year, self.month, self.day)
    }
}

#[cfg(test)]
mod tests {
    use super::Date;

    #[test]
    fn days_roll_over_months_and_leap_years() {
        let after = |date, days| Date::parse(date).unwrap().plus_days(days).to_string();
        assert_eq!(after("2027-12-31", 60), "2028-02-29");
        assert_eq!(after("1970-01-01", 20_000), "2024-10-04");
        for bad in ["2027-02-29", "2027-13-01", "2027-1-1", "01/02/2027"] {
            assert_eq!(Date::parse(bad), None);
        }
    }
}
