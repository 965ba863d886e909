//! The `xn--` labels of a host name, by IDNA2008 (RFC 5891 and RFC 5892).
//!
//! `idna` follows UTS 46: it checks Punycode, normalization, joiners and direction, but allows
//! symbols and punctuation. RFC 5892's rules for those are added here.

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, Script};
use idna::uts46::{AsciiDenyList, Hyphens, Uts46};

pub fn has_valid_labels(name: &str) -> bool {
    let (decoded, verdict) =
        Uts46::new().to_unicode(name.as_bytes(), AsciiDenyList::STD3, Hyphens::Allow);
    verdict.is_ok() && decoded.split('.').filter(|label| !label.is_ascii()).all(is_unicode_label)
}

fn is_unicode_label(label: &str) -> bool {
    let label: Vec<char> = label.chars().collect();
    let has_stray_hyphens = label.first() == Some(&'-')
        || label.last() == Some(&'-')
        || label.get(2..4) == Some(&['-', '-']);
    !has_stray_hyphens && (0..label.len()).all(|index| is_allowed(&label, index))
}

fn is_allowed(label: &[char], index: usize) -> bool {
    let before = index.checked_sub(1).map(|index| label[index]);
    let after = label.get(index + 1).copied();
    let script = |c: char| CodePointMapData::<Script>::new().get(c);
    let is_japanese =
        |c: &char| [Script::Hiragana, Script::Katakana, Script::Han].contains(&script(*c));
    match label[index] {
        // `idna` has checked where the joiners stand.
        '-' | '\u{200c}' | '\u{200d}' => true,
        // The rules of context, from appendix A.
        '\u{b7}' => before == Some('l') && after == Some('l'),
        '\u{375}' => after.map(script) == Some(Script::Greek),
        '\u{5f3}' | '\u{5f4}' => before.map(script) == Some(Script::Hebrew),
        '\u{30fb}' => label.iter().any(is_japanese),
        '\u{660}'..='\u{669}' => !label.iter().any(|c| matches!(c, '\u{6f0}'..='\u{6f9}')),
        // The exceptions, from section 2.6.
        '\u{6fd}' | '\u{6fe}' | '\u{f0b}' | '\u{3007}' => true,
        '\u{640}' | '\u{7fa}' | '\u{302e}' | '\u{302f}' | '\u{3031}'..='\u{3035}' | '\u{303b}' => {
            false
        }
        // The blocks of marks for symbols and music (2.4), and the old Hangul jamo (2.9).
        '\u{20d0}'..='\u{20ff}' | '\u{1d100}'..='\u{1d24f}' => false,
        '\u{1100}'..='\u{11ff}' | '\u{a960}'..='\u{a97f}' | '\u{d7b0}'..='\u{d7ff}' => false,
        other => is_letter_or_digit(other),
    }
}

/// Section 2.1.
fn is_letter_or_digit(c: char) -> bool {
    matches!(
        CodePointMapData::<GeneralCategory>::new().get(c),
        GeneralCategory::LowercaseLetter
            | GeneralCategory::UppercaseLetter
            | GeneralCategory::OtherLetter
            | GeneralCategory::ModifierLetter
            | GeneralCategory::DecimalNumber
            | GeneralCategory::NonspacingMark
            | GeneralCategory::SpacingMark
    )
}
