//! The ways in which editors save text.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithMark,
    Utf16 {
        big_endian: bool,
        marked: bool,
    },
}

/// On failure, the text before the fault and the reason.
pub fn decode(bytes: Vec<u8>) -> Result<(String, Encoding), (String, String)> {
    let (big_endian, marked) = match bytes[..] {
        [0xff, 0xfe, ..] => (false, true),
        [0xfe, 0xff, ..] => (true, true),
        [1..=0x7f, 0, ..] => (false, false),
        [0, 1..=0x7f, ..] => (true, false),
        _ => return decode_utf8(bytes),
    };
    let units = bytes[usize::from(marked) * 2..].chunks(2).map(|pair| match (pair, big_endian) {
        (&[high, low], true) | (&[low, high], false) => u16::from_be_bytes([high, low]),
        // Half a unit is as broken as half a surrogate pair.
        _ => 0xd800,
    });
    let mut text = String::new();
    for unit in char::decode_utf16(units) {
        match unit {
            Ok(c) => text.push(c),
            Err(_) => return Err((text, "it is broken UTF-16; save it as UTF-8".into())),
        }
    }
    Ok((text, Encoding::Utf16 { big_endian, marked }))
}

fn decode_utf8(bytes: Vec<u8>) -> Result<(String, Encoding), (String, String)> {
    let text = String::from_utf8(bytes).map_err(|error| {
        let readable = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let reason = "it is neither UTF-8 nor UTF-16; save it as UTF-8";
        (String::from_utf8_lossy(readable).into_owned(), reason.to_owned())
    })?;
    Ok(match text.strip_prefix('\u{feff}') {
        Some(rest) => (rest.trim_start_matches('\u{feff}').into(), Encoding::Utf8WithMark),
        None => (text, Encoding::Utf8),
    })
}

#[cfg(feature = "cli")]
impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithMark => format!("\u{feff}{text}").into_bytes(),
            Self::Utf16 { big_endian, marked } => {
                let units = marked.then_some(0xfeff).into_iter().chain(text.encode_utf16());
                let order = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                units.flat_map(order).collect()
            }
        }
    }
}
