//! Patterns that fancy-regex matches: those that refer back, and those in its own syntax.

use super::term::{Edge, Term};
use fancy_regex::{Regex, RegexBuilder};

const MOST_BACKTRACKS: usize = 1_000_000;
/// After each backtrack the whole text may be read again, so a long text is allowed fewer.
const MOST_BYTES_READ: u64 = 1 << 32;

pub struct Backtracker(Regex);

impl Backtracker {
    pub fn of(term: &Term) -> Result<Self, String> {
        let mut writer = Writer::default();
        writer.write(term);
        let reason = |_| "it repeats too much, or is too intricate for its back-references".into();
        Regex::new(&writer.out).map(Self).map_err(reason)
    }

    /// For what JavaScript lacks, such as `(?i)` and `a++`.
    pub fn of_other_dialect(source: &str) -> Option<Self> {
        Regex::new(&respell_classes(source)).ok().map(Self)
    }

    pub fn matches(&self, text: &str) -> bool {
        let outcome = match usize::try_from(MOST_BYTES_READ / (text.len() as u64 + 1)) {
            Ok(fewer) if fewer < MOST_BACKTRACKS => {
                let limited = RegexBuilder::new(self.0.as_str()).backtrack_limit(fewer).build();
                limited.and_then(|regex| regex.is_match(text))
            }
            _ => self.0.is_match(text),
        };
        outcome.unwrap_or(false)
    }
}

#[derive(Default)]
struct Writer {
    out: String,
    /// For each capture that has begun, whether it has ended.
    ended: Vec<bool>,
}

impl Writer {
    fn write(&mut self, term: &Term) {
        match term {
            Term::Set(set) if set.ranges().is_empty() => self.out.push_str("[^\\s\\S]"),
            Term::Set(set) => {
                let ranges = set.iter().map(|it| (u32::from(it.start()), u32::from(it.end())));
                self.out.push('[');
                self.out.extend(
                    ranges.map(|(first, last)| format!("\\x{{{first:x}}}-\\x{{{last:x}}}")),
                );
                self.out.push(']');
            }
            Term::Edge(edge) => {
                let written = match edge {
                    Edge::Start => "^",
                    Edge::End => "$",
                    Edge::Word => "(?:(?<=W)(?!W)|(?<!W)(?=W))",
                    Edge::NotWord => "(?:(?<=W)(?=W)|(?<!W)(?!W))",
                };
                self.out.push_str(&written.replace('W', "[0-9A-Za-z_]"));
            }
            Term::Sequence(terms) => terms.iter().for_each(|term| self.write(term)),
            Term::Choice(terms) => {
                for (index, term) in terms.iter().enumerate() {
                    self.out.push_str(if index == 0 { "(?:" } else { "|" });
                    self.write(term);
                }
                self.out.push(')');
            }
            Term::Capture(body) => {
                let index = self.ended.len();
                self.ended.push(false);
                self.enclose("(", body, ")");
                self.ended[index] = true;
            }
            Term::Repeat { body, least, most, lazy } => {
                let most = most.map_or(String::new(), |most| most.to_string());
                let lazy = if *lazy { "?" } else { "" };
                let counts = format!("){{{least},{most}}}{lazy}");
                // fancy-regex will not repeat a bare assertion or nothing, hence the `x{0}`.
                let is_plain = matches!(**body, Term::Set(_));
                self.enclose(if is_plain { "(?:" } else { "(?:x{0}" }, body, &counts);
            }
            Term::Look { body, behind, negated } => {
                let opening =
                    ["(?", if *behind { "<" } else { "" }, if *negated { "!" } else { "=" }];
                self.enclose(&opening.concat(), body, ")");
            }
            Term::Reference(number) if self.ended.get(number - 1) == Some(&true) => {
                self.out.push_str(&format!("(?({number})\\k<{number}>|)"));
            }
            Term::Reference(_) => {}
        }
    }

    fn enclose(&mut self, opening: &str, body: &Term, closing: &str) {
        self.out.push_str(opening);
        self.write(body);
        self.out.push_str(closing);
    }
}

/// Gives classes and escapes their meaning in JavaScript, and leaves the rest to fancy-regex.
fn respell_classes(source: &str) -> String {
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
