//! What JSON text would cost to parse, found without parsing it.
//!
//! A limit on bytes does not bound memory: `{"a":0}` takes a hundred times its size as a `Value`.

// What the allocator hands out for each part of a `serde_json::Value`.
const VALUE: usize = 32;
const STRING: usize = 32;
const MEMBER: usize = 48;
const ARRAY: usize = 144;
const OBJECT: usize = 640;

/// No byte of text adds more memory than this.
const MOST_MEMORY_PER_BYTE: usize = VALUE + OBJECT;

/// The depth and the memory of some JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JsonCost {
    pub depth: usize,
    /// An estimate in bytes, without the text of the strings.
    pub memory: usize,
}

impl JsonCost {
    /// Whether `json` would take more than `most` bytes of memory. Short text is not even read.
    pub fn exceeds(json: &[u8], most: usize) -> bool {
        json.len() > most / MOST_MEMORY_PER_BYTE && Self::of(json).memory > most
    }

    /// Takes any bytes; for what is not JSON, the cost means nothing.
    pub fn of(json: &[u8]) -> Self {
        let mut cost = Self::default();
        let mut depth = 0_usize;
        let mut bytes = json.iter();
        while let Some(byte) = bytes.next() {
            let memory = match byte {
                b'"' => {
                    let start = json.len() - bytes.len() - 1;
                    skip_string(&mut bytes);
                    let string = &json[start..json.len() - bytes.len()];
                    if is_raw_value_key(string) { usize::MAX } else { STRING }
                }
                b'{' | b'[' => {
                    depth += 1;
                    cost.depth = cost.depth.max(depth);
                    VALUE + if *byte == b'{' { OBJECT } else { ARRAY }
                }
                b'}' | b']' => {
                    depth = depth.saturating_sub(1);
                    0
                }
                b',' => VALUE,
                b':' => MEMBER,
                _ => 0,
            };
            cost.memory = cost.memory.saturating_add(memory);
        }
        cost
    }
}

/// serde_json parses the string under this key as JSON, so its cost cannot be seen from outside.
fn is_raw_value_key(quoted: &[u8]) -> bool {
    const KEY: &str = "$serde_json::private::RawValue";
    // Each character may be written as an escape of six bytes.
    (KEY.len()..=6 * KEY.len() + 2).contains(&quoted.len())
        && matches!(quoted[1], b'$' | b'\\')
        && serde_json::from_slice::<String>(quoted).is_ok_and(|key| key == KEY)
}

/// Moves past the closing quote.
fn skip_string(bytes: &mut std::slice::Iter<u8>) {
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => return,
            b'\\' => {
                bytes.next();
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_outside_strings_counts() {
        let quoted = JsonCost::of(br#"["{[,:\"[[\\"]"#);
        assert_eq!(quoted, JsonCost::of(br#"[""]"#));
        assert_eq!(JsonCost::of(br#"[[1],{"a":[[]]},[]]"#).depth, 4);
    }

    #[test]
    fn json_that_serde_json_would_find_inside_a_string_has_no_known_cost() {
        let json = br#"{"\u0024serde_json::private::RawValue":"[[1]]"}"#;
        assert!(serde_json::from_slice::<serde_json::Value>(json).unwrap().is_array());
        assert_eq!(JsonCost::of(json).memory, usize::MAX);
    }

    #[test]
    fn small_objects_cost_far_more_than_their_text() {
        let json = format!("[{}]", vec![r#"{"a":0}"#; 1000].join(","));
        let memory = JsonCost::of(json.as_bytes()).memory;
        assert!((80 * json.len()..MOST_MEMORY_PER_BYTE * json.len()).contains(&memory));
    }
}
