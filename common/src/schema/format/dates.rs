//! Dates and times by RFC 3339, section 5.6.
//!
//! jiff's parser takes much more of ISO 8601, so the digits are read here and jiff judges them.

use jiff::SignedDuration;
use jiff::civil::{Date, Time};

const LEAP_SECOND: i8 = 60;

pub fn is_date(text: &str) -> bool {
    date(text).is_some()
}

pub fn is_time(text: &str) -> bool {
    clock(text).is_some_and(|clock| {
        !clock.is_leap_second || ends_the_day(clock.minute.wrapping_sub(clock.offset))
    })
}

pub fn is_date_time(text: &str) -> bool {
    let Some((day, time)) = text.split_once(['T', 't']) else { return false };
    let Some((day, clock)) = date(day).zip(clock(time)) else { return false };
    // A leap second is the last one of a month in UTC (section 5.7).
    !clock.is_leap_second
        || day
            .to_datetime(clock.minute)
            .checked_sub(clock.offset)
            .is_ok_and(|utc| ends_the_day(utc.time()) && utc.day() == utc.days_in_month())
}

fn ends_the_day(minute: Time) -> bool {
    (minute.hour(), minute.minute()) == (23, 59)
}

fn date(text: &str) -> Option<Date> {
    let (year, rest) = text.split_once('-')?;
    let (month, day) = rest.split_once('-')?;
    Date::new(digits(year, 4)?, digits(month, 2)?, digits(day, 2)?).ok()
}

struct Clock {
    minute: Time,
    is_leap_second: bool,
    offset: SignedDuration,
}

fn clock(text: &str) -> Option<Clock> {
    let (local, zone) = text.split_at(text.find(['Z', 'z', '+', '-'])?);
    let (whole, fraction) = local.split_once('.').unwrap_or((local, "0"));
    let (minute, second) = whole.rsplit_once(':')?;
    let second: i8 = digits(second, 2)?;
    if second > LEAP_SECOND || !is_digits(fraction) {
        return None;
    }
    let is_leap_second = second == LEAP_SECOND;
    Some(Clock { minute: hour_and_minute(minute)?, is_leap_second, offset: offset(zone)? })
}

fn offset(zone: &str) -> Option<SignedDuration> {
    let length = |text| Some(hour_and_minute(text)?.duration_since(Time::midnight()));
    match zone.split_at_checked(1)? {
        ("Z" | "z", "") => Some(SignedDuration::ZERO),
        ("+", ahead) => length(ahead),
        ("-", behind) => Some(-length(behind)?),
        _ => None,
    }
}

fn hour_and_minute(text: &str) -> Option<Time> {
    let (hour, minute) = text.split_once(':')?;
    Time::new(digits(hour, 2)?, digits(minute, 2)?, 0, 0).ok()
}

/// A number of exactly `count` digits.
fn digits<T: std::str::FromStr>(text: &str, count: usize) -> Option<T> {
    (text.len() == count && is_digits(text)).then(|| text.parse().ok())?
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
