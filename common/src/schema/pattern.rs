//! The regular expressions of JSON Schema, which are JavaScript's.

use fancy_regex::Regex;
use std::sync::OnceLock;

/// A `pattern`, compiled on first use. Matching takes linear time unless the pattern looks around
/// or refers back, and then backtracking is bounded.
pub struct Pattern {
    source: String,
    engine: Engine,
    compiled: OnceLock<Option<Matcher>>,
}

type Matcher = Box<dyn Fn(&str) -> bool + Send + Sync>;

/// Compiles patterns. It is a pointer, so that a program with no use for regexes links none.
#[derive(Clone, Copy)]
pub(super) struct Engine(fn(&str) -> Option<Matcher>);

impl Engine {
    pub const ABSENT: Self = Self(|_| None);
}

impl Default for Engine {
    fn default() -> Self {
        Self(|source| {
            let regex = Regex::new(&translate(source)).ok()?;
            Some(Box::new(move |text| regex.is_match(text).unwrap_or(false)))
        })
    }
}

impl Pattern {
    pub(super) fn new(source: &str, engine: Engine) -> Self {
        Self { source: source.into(), engine, compiled: OnceLock::new() }
    }

    /// What is wrong with `source`, if anything.
    pub fn check(source: &str) -> Result<(), String> {
        Regex::new(&translate(source)).map(drop).map_err(|error| error.to_string())
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// A pattern that is broken, or gives up, matches nothing.
    pub fn matches(&self, text: &str) -> bool {
        let matcher = self.compiled.get_or_init(|| self.engine.0(&self.source));
        matcher.as_ref().is_some_and(|matches| matches(text))
    }
}

/// Respells what the two dialects read differently.
fn translate(source: &str) -> String {
    let mut out = String::with_capacity(source.len());
    let mut chars = source.chars().peekable();
    let mut in_class = false;
    while let Some(c) = chars.next() {
        match c {
            '\\' => {
                let Some(escaped) = chars.next() else { return out + "\\" };
                if let Some(class) = class_of(escaped) {
                    out.push_str(class);
                    if in_class && chars.next_if_eq(&'-').is_some() {
                        out.push_str("\\-");
                    }
                } else if escaped == 'c'
                    && let Some(letter) = chars.next_if(char::is_ascii_alphabetic)
                {
                    out.push_str(&format!("\\x{:02x}", u32::from(letter) % 32));
                } else if escaped == '0' {
                    out.push_str("\\x00");
                } else if matches!(escaped, '<' | '>' | '/' | '_') || !escaped.is_ascii() {
                    out.push(escaped);
                } else {
                    out.extend(['\\', escaped]);
                }
            }
            '[' if !in_class => {
                let negated = chars.next_if_eq(&'^').is_some();
                in_class = chars.next_if_eq(&']').is_none();
                out.push_str(match (in_class, negated) {
                    (true, true) => "[^",
                    (true, false) => "[",
                    (false, true) => "[\\s\\S]",
                    (false, false) => "[^\\s\\S]",
                });
            }
            '[' | '&' | '~' if in_class => out.extend(['\\', c]),
            ']' => {
                in_class = false;
                out.push(c);
            }
            '.' if !in_class => out.push_str("[^\\n\\r\\u2028\\u2029]"),
            _ => out.push(c),
        }
    }
    out
}

fn class_of(letter: char) -> Option<&'static str> {
    Some(match letter {
        'd' => "[0-9]",
        'D' => "[^0-9]",
        'w' => "[0-9A-Za-z_]",
        'W' => "[^0-9A-Za-z_]",
        's' => "[\\s\\ufeff]",
        'S' => "[^\\s\\ufeff]",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::{Engine, Pattern};

    #[test]
    fn patterns_read_as_in_javascript() {
        let cases = [
            (r"^\d+$", "42", "४२"),
            (r"^[\w-.]+$", "a-b.c", "é"),
            (r"^\p{L}+$", "é", "1"),
            (r"^(?!x)[^]\/[[]$", "\n/[", "x/["),
            (r"^a$", "a", "a\n"),
            (r"^(a+)+$", "aaa", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!"),
        ];
        for (source, good, bad) in cases {
            let pattern = Pattern::new(source, Engine::default());
            assert!(pattern.matches(good) && !pattern.matches(bad), "{source}");
        }
    }
}
