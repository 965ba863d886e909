//! JSON's numbers, where `1` and `1.0` are the same.

use serde_json::{Number, Value};
use std::cmp::Ordering;
use std::hash::{DefaultHasher, Hash, Hasher};

/// The exact value of an integer, however it was spelled.
pub(super) fn whole(number: &Number) -> Option<i128> {
    number.as_i128().or_else(|| {
        let float = number.as_f64()?;
        (float.fract() == 0.0 && float.abs() < 1e38).then_some(float as i128)
    })
}

pub fn compare(a: &Number, b: &Number) -> Ordering {
    match (whole(a), whole(b)) {
        (Some(a), Some(b)) => a.cmp(&b),
        _ => a.as_f64().partial_cmp(&b.as_f64()).unwrap_or(Ordering::Equal),
    }
}

pub(super) fn is_multiple(number: &Number, of: &Number) -> bool {
    if let (Some(number), Some(of)) = (whole(number), whole(of)) {
        return number.checked_rem(of) == Some(0);
    }
    let quotient = number.as_f64().unwrap_or(f64::NAN) / of.as_f64().unwrap_or(f64::NAN);
    // 0.3 is a multiple of 0.1, although their nearest binary fractions are not.
    (quotient - quotient.round()).abs() <= 4.0 * f64::EPSILON * quotient.abs()
}

/// Whether a `Value` would hold the number that `text` spells without rounding it.
pub fn survives_parsing(text: &str) -> bool {
    match text.parse::<f64>() {
        Ok(_) if text.parse::<i64>().is_ok() || text.parse::<u64>().is_ok() => true,
        Ok(float) => significant_digits(text) == significant_digits(&format!("{float:e}")),
        Err(_) => true,
    }
}

fn significant_digits(number: &str) -> String {
    let mantissa = number.split(['e', 'E']).next().unwrap_or(number);
    mantissa.replace(['-', '.'], "").trim_matches('0').to_owned()
}

/// Equality as JSON Schema defines it.
pub fn equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => compare(a, b).is_eq(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| equal(a, b)))
        }
        _ => a == b,
    }
}

pub(super) fn all_different(items: &[Value]) -> bool {
    let mut hashed: Vec<_> = items.iter().map(|item| (fingerprint(item), item)).collect();
    hashed.sort_unstable_by_key(|(hash, _)| *hash);
    hashed.chunk_by(|a, b| a.0 == b.0).all(|alike| {
        let repeats = |index: usize| alike[..index].iter().any(|(_, v)| equal(v, alike[index].1));
        !(1..alike.len()).any(repeats)
    })
}

/// A hash on which [`equal`] values agree.
fn fingerprint(value: &Value) -> u64 {
    fn hash(part: impl Hash) -> u64 {
        let mut hasher = DefaultHasher::new();
        part.hash(&mut hasher);
        hasher.finish()
    }
    match value {
        Value::Null => 0,
        Value::Bool(flag) => hash(flag),
        Value::Number(n) => whole(n).map_or_else(|| hash(n.as_f64().map(f64::to_bits)), hash),
        Value::String(text) => hash(text),
        Value::Array(items) => items.iter().fold(1, |all, item| hash((all, fingerprint(item)))),
        Value::Object(entries) => {
            let entries = entries.iter().map(|(key, value)| hash((key, fingerprint(value))));
            entries.fold(2, u64::wrapping_add)
        }
    }
}

/// The bounds that a `format` such as `uint32` stands for. Those of 64 bits are left out, since
/// JavaScript hosts cannot represent them.
pub fn integer_format(format: &str) -> Option<(Option<i64>, Option<i64>)> {
    let signed = |bits: u32| (Some(-(1 << (bits - 1))), Some((1 << (bits - 1)) - 1));
    let unsigned = |bits: u32| (Some(0), Some((1 << bits) - 1));
    Some(match format {
        "int8" => signed(8),
        "int16" => signed(16),
        "int32" => signed(32),
        "int" | "int64" | "int128" => (None, None),
        "uint8" => unsigned(8),
        "uint16" => unsigned(16),
        "uint32" => unsigned(32),
        "uint" | "uint64" | "uint128" => (Some(0), None),
        _ => return None,
    })
}
