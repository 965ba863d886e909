//! Sets of characters, and JavaScript's names for them.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

/// The characters between two code points. Surrogates are in no text, and are left out.
pub fn between(first: u32, last: u32) -> ClassUnicode {
    let sides = [(first, last.min(0xD7FF)), (first.max(0xE000), last)];
    let sides = sides.into_iter().filter(|(first, last)| first <= last);
    ClassUnicode::new(sides.filter_map(|(first, last)| {
        Some(ClassUnicodeRange::new(char::from_u32(first)?, char::from_u32(last)?))
    }))
}

pub fn complement(set: &ClassUnicode) -> ClassUnicode {
    let mut rest = between(0, char::MAX.into());
    rest.difference(set);
    rest
}

fn of(ranges: &[(char, char)]) -> ClassUnicode {
    ClassUnicode::new(ranges.iter().map(|&(first, last)| ClassUnicodeRange::new(first, last)))
}

pub fn dot() -> ClassUnicode {
    complement(&of(&[('\n', '\n'), ('\r', '\r'), ('\u{2028}', '\u{2029}')]))
}

/// `\d`, `\w`, `\s` and their opposites.
pub fn shorthand(letter: char) -> Option<ClassUnicode> {
    let set = match letter.to_ascii_lowercase() {
        'd' => of(&[('0', '9')]),
        'w' => of(&[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')]),
        's' => {
            let mut set = of(&[('\t', '\r'), ('\u{2000}', '\u{200a}'), ('\u{2028}', '\u{2029}')]);
            for space in " \u{a0}\u{1680}\u{202f}\u{205f}\u{3000}\u{feff}".chars() {
                set.push(ClassUnicodeRange::new(space, space));
            }
            set
        }
        _ => return None,
    };
    Some(if letter.is_ascii_uppercase() { complement(&set) } else { set })
}

/// `\p{name}`.
pub fn property(name: &str) -> Option<ClassUnicode> {
    if matches!(name.rsplit('=').next(), Some("Cs" | "Surrogate")) {
        return Some(ClassUnicode::empty());
    }
    match regex_syntax::parse(&format!("\\p{{{name}}}")).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(set)) => Some(set),
        HirKind::Literal(only) => {
            str::from_utf8(&only.0).ok()?.chars().next().map(|only| of(&[(only, only)]))
        }
        _ => None,
    }
}

/// Whether every JavaScript engine takes `\p{name}`. They want the exact spelling, which the
/// Unicode tables here do not, and their own tables differ in age. Rare names are not listed.
pub fn is_known_to_javascript(name: &str) -> bool {
    const CATEGORIES: &str = "L LC Lu Ll Lt Lm Lo M Mn Mc Me N Nd Nl No P Pc Pd Ps Pe Pi Pf Po S \
        Sm Sc Sk So Z Zs Zl Zp C Cc Cf Cs Co Cn Letter Cased_Letter Uppercase_Letter \
        Lowercase_Letter Mark Number Decimal_Number Punctuation Symbol Currency_Symbol Separator \
        Space_Separator Other Control Format Surrogate";
    const FLAGS: &str = "ASCII ASCII_Hex_Digit Alpha Alphabetic Any Assigned Emoji \
        Emoji_Presentation Extended_Pictographic Hex_Digit ID_Continue ID_Start Ideographic Lower \
        Lowercase Upper Uppercase White_Space XID_Continue XID_Start";
    const SCRIPTS: &str = "Arabic Armenian Bengali Common Cyrillic Devanagari Georgian Greek Han \
        Hangul Hebrew Hiragana Inherited Katakana Latin Tamil Thai";
    let lists = |names: &str, name| names.split(' ').any(|known| known == name);
    match name.split_once('=') {
        None => lists(CATEGORIES, name) || lists(FLAGS, name),
        Some(("gc" | "General_Category", value)) => lists(CATEGORIES, value),
        Some(("sc" | "Script" | "scx" | "Script_Extensions", value)) => lists(SCRIPTS, value),
        Some(_) => false,
    }
}
