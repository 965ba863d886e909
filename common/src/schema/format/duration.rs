//! Durations by RFC 3339, appendix A. Libraries read ISO 8601's, which allow signs and fractions.

/// The letters may be in either case, as all literals of an ABNF may.
pub fn is_duration(text: &str) -> bool {
    let Some(amounts) = text.strip_prefix(['P', 'p']) else { return false };
    match amounts.split_once(['T', 't']) {
        Some((date, time)) => (date.is_empty() || is_run(date, "YMD")) && is_run(time, "HMS"),
        None => is_run(amounts, "YMD") || is_run(amounts, "W"),
    }
}

/// Whether `text` is one or more whole numbers, whose units are neighbours in `units`.
fn is_run(text: &str, units: &str) -> bool {
    let mut seen = String::new();
    for amount in text.split_inclusive(|c: char| !c.is_ascii_digit()) {
        let unit = amount.trim_start_matches(|c: char| c.is_ascii_digit());
        seen.push_str(&unit.to_ascii_uppercase());
        if unit.is_empty() || unit == amount || !units.contains(&seen) {
            return false;
        }
    }
    !seen.is_empty()
}
