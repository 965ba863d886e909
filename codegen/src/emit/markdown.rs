//! Writes Markdown in which an author's text stays text.

use toolcharter_common::bytes::{ByteSet, is_plain};
use toolcharter_common::text::{one_line, prose_line};

#[derive(Default)]
pub struct Markdown(String);

impl Markdown {
    /// Adds a block that is Markdown already.
    pub fn block(&mut self, markdown: impl AsRef<str>) {
        if !markdown.as_ref().is_empty() {
            self.0.extend([markdown.as_ref(), "\n\n"]);
        }
    }

    pub fn heading(&mut self, level: usize, markdown: &str) {
        self.block(format!("{} {markdown}", "#".repeat(level)));
    }

    /// Adds an author's prose, paragraph by paragraph.
    pub fn prose(&mut self, prose: &str) {
        prose.split("\n\n").for_each(|paragraph| self.block(text(paragraph)));
    }

    pub fn fenced(&mut self, language: &str, source: &str) {
        let fence = "`".repeat(longest_run(source).max(2) + 1);
        let lines: Vec<_> = source.trim_end().lines().map(one_line).collect();
        self.block(format!("{fence}{language}\n{}\n{fence}", lines.join("\n")));
    }

    pub fn bullets(&mut self, items: impl IntoIterator<Item = String>) {
        self.block(
            items.into_iter().map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n"),
        );
    }

    /// Adds a table of Markdown cells, unless it has no rows.
    pub fn table<const N: usize>(
        &mut self,
        header: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        let line = |cells: [String; N]| {
            static BAR: ByteSet = ByteSet::of(b"|");
            let escaped =
                |cell: String| if BAR.meets(&cell) { cell.replace('|', "\\|") } else { cell };
            format!("\n| {} |", cells.map(escaped).join(" | "))
        };
        let body: String = rows.into_iter().map(line).collect();
        if !body.is_empty() {
            self.block(format!("| {} |\n|{}{body}", header.join(" | "), ":--|".repeat(N)));
        }
    }

    pub fn finish(mut self) -> String {
        self.0.pop();
        self.0
    }
}

fn longest_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

pub fn code(text: &str) -> String {
    if !text.contains('`') {
        return format!("`{}`", one_line(text));
    }
    let ticks = "`".repeat(longest_run(text) + 1);
    format!("{ticks} {} {ticks}", one_line(text))
}

/// Prose on one line. Only its `code spans` keep their meaning.
pub fn text(prose: &str) -> String {
    static MARKUP: ByteSet = ByteSet::of(b"<>&\\`*_[]~");
    if is_plain(prose) && prose.as_bytes()[0].is_ascii_alphabetic() && !MARKUP.meets(prose) {
        return prose.into();
    }
    let prose = prose_line(prose);
    let has_spans = prose.matches('`').count().is_multiple_of(2) && !prose.contains("``");
    let digits = prose.len() - prose.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let mut out = String::with_capacity(prose.len() + 8);
    let mut in_span = false;
    for (index, c) in prose.char_indices() {
        in_span ^= has_spans && c == '`';
        let starts_block = index == 0 && matches!(c, '#' | '-' | '+' | '=')
            || index == digits
                && digits > 0
                && matches!(c, '.' | ')')
                && prose[index + 1..].starts_with(' ');
        match c {
            _ if in_span || has_spans && c == '`' => out.push(c),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            '_' if out.ends_with(char::is_alphanumeric)
                && prose[index + 1..].starts_with(char::is_alphanumeric) =>
            {
                out.push(c)
            }
            '\\' | '`' | '*' | '_' | '[' | ']' | '~' => out.extend(['\\', c]),
            _ if starts_block => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_open_markup() {
        assert_eq!(
            text("# <b>x</b> [a](b) *c* `<d>`\n```"),
            "\\# &lt;b&gt;x&lt;/b&gt; \\[a\\](b) \\*c\\* \\`&lt;d&gt;\\` \\`\\`\\`"
        );
        assert_eq!(text("Takes `a<b>` or top_n."), "Takes `a<b>` or top_n.");
        assert_eq!(code("a`b"), "`` a`b ``");
    }
}
