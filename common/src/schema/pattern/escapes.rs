//! Single characters, and what follows a backslash.

use super::parse::Parser;
use super::sets::{between, complement, is_known_to_javascript, shorthand};
use regex_syntax::hir::ClassUnicode;

/// What may stand in a class.
pub enum Member {
    /// A code point, which may be a surrogate.
    One(u32),
    Many(ClassUnicode),
}

impl Member {
    pub fn into_set(self) -> ClassUnicode {
        match self {
            Self::One(point) => between(point, point),
            Self::Many(set) => set,
        }
    }
}

impl<'a> Parser<'a> {
    /// `\1` or `\k<name>`, if there is such a group.
    pub fn reference(&mut self) -> Option<usize> {
        let from = self.rest;
        let (number, rest) = if let Some(named) = from.strip_prefix("\\k<") {
            let (name, rest) = named.split_once('>')?;
            (*self.groups.numbers.get(name)?, rest)
        } else {
            let digits = from.strip_prefix('\\').filter(|digits| !digits.starts_with('0'))?;
            let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
            let number = digits[..digits.len() - rest.len()].parse().ok();
            (number.filter(|&number| number <= self.groups.count)?, rest)
        };
        self.rest = rest;
        self.keep_since(from);
        Some(number)
    }

    pub fn member(&mut self, in_class: bool) -> Result<Member, String> {
        let from = self.rest;
        let Some(first) = self.take() else { return self.fail("a `[` is not closed") };
        if first != '\\' {
            if !in_class && matches!(first, '{' | '}' | ']') {
                self.spelling.push('\\');
            }
            self.spelling.push(first);
            return Ok(Member::One(first.into()));
        }
        let Some(letter) = self.take() else { return self.fail("a `\\` ends the pattern") };
        let after_letter = self.rest;
        if let Some(member) = self.strict_escape(letter, in_class) {
            self.keep_since(from);
            return Ok(member);
        }
        if matches!(letter, 'p' | 'P') && after_letter.starts_with('{') {
            return self.fail("this Unicode property is unknown");
        }
        self.rest = after_letter;
        let point = self.lenient_escape(letter, in_class, &from[1..]);
        // Written out, a letter or a digit could join the token before it, as in `\1\8`.
        match char::from_u32(point) {
            Some(plain) if plain.is_ascii_punctuation() && !"\\^$.*+?()[]{}|-".contains(plain) => {
                self.spelling.push(plain);
            }
            Some('-') if !in_class => self.spelling.push('-'),
            Some(' ') => self.spelling.push(' '),
            _ if point < 0x100 => self.spelling.push_str(&format!("\\x{point:02x}")),
            _ => self.spelling.push_str(&format!("\\u{{{point:x}}}")),
        }
        Ok(Member::One(point))
    }

    /// An escape that the `u` flag allows.
    fn strict_escape(&mut self, letter: char, in_class: bool) -> Option<Member> {
        Some(Member::One(match letter {
            'p' | 'P' => {
                let (name, rest) = self.rest.strip_prefix('{')?.split_once('}')?;
                self.rest = rest;
                if !is_known_to_javascript(name) {
                    self.is_portable = false;
                    self.may_be_foreign |= !name.contains('=');
                }
                let set = (self.properties)(name)?;
                return Some(Member::Many(if letter == 'P' { complement(&set) } else { set }));
            }
            't' => 9,
            'n' => 10,
            'v' => 11,
            'f' => 12,
            'r' => 13,
            'b' if in_class => 8,
            '-' if in_class => letter.into(),
            '0' if !self.rest.starts_with(|c: char| c.is_ascii_digit()) => 0,
            'c' => u32::from(self.take().filter(char::is_ascii_alphabetic)?) % 32,
            'x' => self.hexadecimal(2)?,
            'u' => self.braced().or_else(|| self.code_units())?,
            _ if "^$\\.*+?()[]{}|/".contains(letter) => letter.into(),
            _ => return shorthand(letter).map(Member::Many),
        }))
    }

    /// Any other escape. `escaped` is the pattern from `letter` on.
    fn lenient_escape(&mut self, letter: char, in_class: bool, escaped: &'a str) -> u32 {
        let is_control = |next: char| in_class && (next.is_ascii_digit() || next == '_');
        match letter {
            '0'..='7' => {
                let longest = if letter < '4' { 3 } else { 2 };
                let digits = escaped.chars().take(longest).map_while(|digit| digit.to_digit(8));
                self.rest = &escaped[digits.clone().count()..];
                digits.fold(0, |value, digit| value * 8 + digit)
            }
            'c' if self.rest.starts_with(is_control) => self.take().map_or(0, u32::from) % 32,
            'c' => {
                self.rest = escaped;
                '\\'.into()
            }
            _ => (letter == 'x').then(|| self.braced()).flatten().unwrap_or_else(|| {
                self.may_be_foreign |= "aeghkpuxGHKNOPRUZ".contains(letter);
                letter.into()
            }),
        }
    }

    fn hexadecimal(&mut self, length: usize) -> Option<u32> {
        let (digits, rest) = self.rest.split_at_checked(length)?;
        let value = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
        self.rest = rest;
        Some(value)
    }

    /// `{1F600}`.
    fn braced(&mut self) -> Option<u32> {
        let (digits, rest) = self.rest.strip_prefix('{')?.split_once('}')?;
        let point = u32::from_str_radix(digits, 16).ok();
        let point = point.filter(|&point| point <= char::MAX.into() && !digits.starts_with('+'))?;
        self.rest = rest;
        Some(point)
    }

    /// `00E9`, or the surrogate pair `D83D\uDE00`.
    fn code_units(&mut self) -> Option<u32> {
        let first = self.hexadecimal(4)?;
        let after_first = self.rest;
        if (0xD800..0xDC00).contains(&first)
            && self.skip("\\u")
            && let Some(second @ 0xDC00..0xE000) = self.hexadecimal(4)
        {
            return Some(0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00));
        }
        self.rest = after_first;
        Some(first)
    }
}
