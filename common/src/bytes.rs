//! Quick looks at a text, to pass over what needs no work.
//!
//! The generator runs unoptimised in a build script. There, these index loops are several times
//! faster than iterators and patterns.

/// Some ASCII characters.
pub struct ByteSet([bool; 256]);

impl ByteSet {
    pub const fn of(members: &[u8]) -> Self {
        let (mut set, mut index) = ([false; 256], 0);
        while index < members.len() {
            set[members[index] as usize] = true;
            index += 1;
        }
        Self(set)
    }

    /// Whether `text` holds a member.
    pub fn meets(&self, text: &str) -> bool {
        self.finds(text, true)
    }

    /// Whether `text` holds nothing but members.
    pub fn covers(&self, text: &str) -> bool {
        !self.finds(text, false)
    }

    fn finds(&self, text: &str, is_member: bool) -> bool {
        let (bytes, length, mut index) = (text.as_bytes(), text.len(), 0);
        while index < length && self.0[bytes[index] as usize] != is_member {
            index += 1;
        }
        index < length
    }
}

/// The length of the longest word, if `text` is words of printable ASCII with one space between.
pub fn longest_plain_word(text: &str) -> Option<usize> {
    let (bytes, length) = (text.as_bytes(), text.len());
    let (mut index, mut start, mut longest) = (0, 0, 0);
    while index <= length {
        match if index < length { bytes[index] } else { b' ' } {
            b'!'..=b'~' => {}
            b' ' if index > start => {
                if index - start > longest {
                    longest = index - start;
                }
                start = index + 1;
            }
            _ => return None,
        }
        index += 1;
    }
    Some(longest)
}

/// Whether `text` is words of printable ASCII with one space between.
pub fn is_plain(text: &str) -> bool {
    longest_plain_word(text).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_single_spaces_between_printable_words_are_plain() {
        assert_eq!(["a", "ab c~!", "a bc"].map(longest_plain_word), [Some(1), Some(3), Some(2)]);
        for text in ["", " a", "a ", "a  b", "a\tb", "a\u{7f}", "é"] {
            assert!(!is_plain(text), "{text:?}");
        }
    }

    #[test]
    fn a_set_meets_a_member_anywhere() {
        let set = ByteSet::of(b"<>");
        assert_eq!(["<a", "é>", "é", ""].map(|text| set.meets(text)), [true, true, false, false]);
        assert_eq!(["<>", "<a", "é>"].map(|text| set.covers(text)), [true, false, false]);
    }
}
