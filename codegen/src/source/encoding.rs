//! From a file's bytes to its text, and back in the same encoding.

use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE};

const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Encoding {
    charset: &'static encoding_rs::Encoding,
    has_mark: bool,
}

impl Default for Encoding {
    fn default() -> Self {
        Self { charset: UTF_8, has_mark: false }
    }
}

/// Why a file gave no text.
pub struct Unreadable {
    /// The text before the fault.
    pub readable: String,
    pub reason: String,
}

impl Encoding {
    fn of(bytes: &[u8]) -> Self {
        if let Some((charset, _)) = encoding_rs::Encoding::for_bom(bytes) {
            return Self { charset, has_mark: true };
        }
        // YAML 1.2, section 5.2: without a mark, the first character is ASCII, and its zero byte
        // gives UTF-16 away.
        let charset = match bytes {
            [1..=0x7f, 0, ..] => UTF_16LE,
            [0, 1..=0x7f, ..] => UTF_16BE,
            _ => UTF_8,
        };
        Self { charset, has_mark: false }
    }

    /// encoding_rs does not write UTF-16, so the standard library does.
    #[cfg(feature = "cli")]
    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = if self.has_mark { format!("{BYTE_ORDER_MARK}{text}") } else { text.into() };
        if self.charset == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.charset == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into_bytes()
        }
    }
}

pub fn decode(bytes: &[u8]) -> Result<(String, Encoding), Unreadable> {
    let encoding = Encoding::of(bytes);
    let mut decoder = encoding.charset.new_decoder_without_bom_handling();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.unwrap_or_default());
    let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
    let text = without_marks(&text).to_owned();
    let reason = match result {
        DecoderResult::InputEmpty => return Ok((text, encoding)),
        _ if encoding.charset == UTF_8 => "it is neither UTF-8 nor UTF-16; save it as UTF-8",
        _ => "it is broken UTF-16; save it as UTF-8",
    };
    Err(Unreadable { readable: text, reason: reason.into() })
}

/// `text` without its byte order mark. Some tools add a second one each time they save.
pub fn without_marks(text: &str) -> &str {
    text.trim_start_matches(BYTE_ORDER_MARK)
}
