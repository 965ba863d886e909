//! Compares a secret with text in which any character may be escaped for a URL, JSON or HTML.

/// JSON inside JSON doubles its backslashes. Three levels of that give seven.
const MOST_BACKSLASHES: usize = 7;
/// As in `&#x0001F600;`.
const LONGEST_ENTITY: usize = 12;

const NAMED_ENTITIES: [(&str, char); 9] = [
    ("amp", '&'),
    ("lt", '<'),
    ("gt", '>'),
    ("quot", '"'),
    ("apos", '\''),
    ("sol", '/'),
    ("plus", '+'),
    ("equals", '='),
    ("colon", ':'),
];

/// The length of the longest prefix of `text` that decodes to `secret`.
pub fn length_of_spelling(secret: &str, text: &str) -> Option<usize> {
    let mut characters = secret.chars();
    // `%25` may be one character of the secret or three, so every reading is followed.
    let mut ends: Vec<usize> = spellings(characters.next()?, text).collect();
    for wanted in characters {
        if ends.is_empty() {
            return None;
        }
        let extend = |&end: &usize| spellings(wanted, &text[end..]).map(move |length| end + length);
        ends = ends.iter().flat_map(extend).collect();
        ends.sort_unstable();
        ends.dedup();
    }
    ends.into_iter().max()
}

/// Whether the last letter or digit of `text` belongs to an escape, as in `%3D` and `\n`.
pub fn ends_with_an_escape(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [.., b'%', _, _]
            | [.., b'%', b'2', b'5', _, _]
            | [.., b'\\', _]
            | [.., b'\\', b'u', _, _, _, _]
    )
}

/// The length of each prefix of `text` that decodes to `wanted`.
fn spellings(wanted: char, text: &str) -> impl Iterator<Item = usize> {
    let first = text.chars().next();
    // In a form, a plus is a space; one that is decoded without being encoded turns into a space.
    let is_literal =
        first == Some(wanted) || matches!((wanted, first), (' ', Some('+')) | ('+', Some(' ')));
    let backslashes = text.bytes().take(MOST_BACKSLASHES).take_while(|byte| *byte == b'\\').count();
    let literal = is_literal.then(|| wanted.len_utf8());
    let escaped = match first {
        Some('%') => [percent_encoded(wanted, text, "%"), percent_encoded(wanted, text, "%25")],
        Some('&') => [html_entity(wanted, text), None],
        _ => [None, None],
    };
    let in_json = (1..=backslashes).filter_map(move |count| json_escape(wanted, text, count));
    literal.into_iter().chain(escaped.into_iter().flatten()).chain(in_json)
}

/// The rest of `text` after `number` in hex, with exactly `digits` digits in either case.
fn strip_hex(text: &str, number: u16, digits: usize) -> Option<&str> {
    let (start, rest) = text.split_at_checked(digits)?;
    (u16::from_str_radix(start, 16) == Ok(number)).then_some(rest)
}

/// `percent` is `%25` in text that was encoded twice.
fn percent_encoded(wanted: char, text: &str, percent: &str) -> Option<usize> {
    let mut rest = text;
    for byte in wanted.encode_utf8(&mut [0; 4]).bytes() {
        rest = strip_hex(rest.strip_prefix(percent)?, byte.into(), 2)?;
    }
    Some(text.len() - rest.len())
}

/// An escape that begins with this many backslashes.
fn json_escape(wanted: char, text: &str, backslashes: usize) -> Option<usize> {
    let (lead, after_lead) = text.split_at(backslashes);
    let short = match wanted {
        '\n' => 'n',
        '\r' => 'r',
        '\t' => 't',
        other => other,
    };
    if !wanted.is_alphanumeric() && after_lead.starts_with(short) {
        return Some(backslashes + short.len_utf8());
    }
    let mut rest = text;
    for unit in wanted.encode_utf16(&mut [0; 2]) {
        rest = strip_hex(rest.strip_prefix(lead)?.strip_prefix('u')?, *unit, 4)?;
    }
    Some(text.len() - rest.len())
}

fn html_entity(wanted: char, text: &str) -> Option<usize> {
    let semicolon = text.bytes().take(LONGEST_ENTITY).position(|byte| byte == b';')?;
    let name = &text[1..semicolon];
    let character = match name.strip_prefix('#') {
        Some(number) => char::from_u32(match number.strip_prefix(['x', 'X']) {
            Some(in_hex) => u32::from_str_radix(in_hex, 16).ok()?,
            None => number.parse().ok()?,
        })?,
        None => NAMED_ENTITIES.iter().find(|(known, _)| *known == name)?.1,
    };
    (character == wanted).then_some(semicolon + 1)
}
