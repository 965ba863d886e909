//! The `\u` escapes of JSON text.

use std::borrow::Cow;

const ESCAPE_BYTES: usize = 6;

/// `json` with U+FFFD for each half of a surrogate pair that stands alone. An API that cuts a text
/// within an emoji writes one, which JSON's grammar allows and serde_json refuses.
pub fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    let unit = |at: usize| {
        let digits = json.get(at..at + ESCAPE_BYTES)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let (mut mended, mut next) = (Cow::Borrowed(json), 0);
    for (at, _) in json.match_indices('\\') {
        if at < next {
            continue;
        }
        next = at + 2;
        match unit(at) {
            Some(0xD800..=0xDBFF) if matches!(unit(at + ESCAPE_BYTES), Some(0xDC00..=0xDFFF)) => {
                next = at + 2 * ESCAPE_BYTES;
            }
            Some(0xD800..=0xDFFF) => {
                mended.to_mut().replace_range(at..at + ESCAPE_BYTES, "\\ufffd")
            }
            _ => {}
        }
    }
    mended
}

/// The same JSON in ASCII. A header has no charset, and most servers read it as Latin-1.
pub fn in_ascii(json: &str) -> String {
    let mut ascii = String::with_capacity(json.len());
    for character in json.chars() {
        if character <= '~' {
            ascii.push(character);
        } else {
            let mut units = [0; 2];
            let units = character.encode_utf16(&mut units).iter();
            ascii.extend(units.map(|unit| format!("\\u{unit:04x}")));
        }
    }
    ascii
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_escapes_read_as_lossy_utf_16_does() {
        let mut random = fastrand::Rng::with_seed(14);
        for _ in 0..500 {
            let (mut json, mut units) = (String::new(), Vec::new());
            for _ in 0..random.usize(..6) {
                let (written, meant): (_, Vec<u16>) = match random.u8(..5) {
                    0 => (r"\uD83D", vec![0xD83D]),
                    1 => (r"\ude00", vec![0xDE00]),
                    2 => (r"\\ud83d", r"\ud83d".encode_utf16().collect()),
                    3 => (r"\u007f", vec![0x7F]),
                    _ => ("é", vec![0xE9]),
                };
                json += written;
                units.extend(meant);
            }
            let read = |json: &str| serde_json::from_str::<String>(json).unwrap();
            let text = read(&without_lone_surrogates(&format!("\"{json}\"")));
            assert_eq!(text, String::from_utf16_lossy(&units));
            let ascii = in_ascii(&serde_json::to_string(&text).unwrap());
            assert!(ascii.bytes().all(|byte| byte.is_ascii_graphic()) && read(&ascii) == text);
        }
    }
}
