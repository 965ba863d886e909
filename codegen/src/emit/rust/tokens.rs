//! The two ways in which an author's words become Rust other than a string: names and comments.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use toolcharter_common::bytes::{ByteSet, is_plain};
use toolcharter_common::text::one_line;

const KEYWORDS: [&str; 48] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];
const WIDTH: usize = 92;

/// `name` comes from `shapes::names`, which makes valid identifiers only.
pub fn ident(name: &str) -> Ident {
    let make = if KEYWORDS.contains(&name) { Ident::new_raw } else { Ident::new };
    make(name, Span::call_site())
}

/// A doc comment in which nothing can become a doctest, a link or HTML.
pub fn doc(text: Option<&str>) -> TokenStream {
    let lines = comment_lines(text.unwrap_or(""));
    quote! { #(#[doc = #lines])* }
}

/// The lines of a [`doc`] comment.
pub fn comment_lines(text: &str) -> Vec<String> {
    static MARKUP: ByteSet = ByteSet::of(b"[]<>`~");
    if text.len() < WIDTH && is_plain(text) && !MARKUP.meets(text) {
        return vec![format!(" {text}")];
    }
    let mut lines = Vec::new();
    for source in text.trim().lines() {
        let mut line = String::new();
        let mut in_span = false;
        let has_spans = source.matches('`').count().is_multiple_of(2) && !source.contains("``");
        for word in source.split_whitespace() {
            if !line.is_empty() && line.len() + word.len() >= WIDTH {
                lines.push(std::mem::take(&mut line));
            }
            line.push(' ');
            for c in one_line(word).chars() {
                in_span ^= has_spans && c == '`';
                let is_markup =
                    matches!(c, '[' | ']' | '<' | '>') && !in_span || c == '`' && !has_spans;
                if is_markup || c == '~' && line.ends_with('~') {
                    line.push('\\');
                }
                line.push(c);
            }
        }
        lines.push(line);
    }
    lines
}

#[cfg(test)]
mod tests {
    #[test]
    fn fences_and_indents_do_not_survive() {
        let lines = super::comment_lines("Runs `a<b>`.\n\n    panic!()\n```\n~~~ [x] \u{202e}");
        assert_eq!(
            lines,
            [" Runs `a<b>`.", "", " panic!()", " \\`\\`\\`", " ~\\~\\~ \\[x\\] \\u202e"]
        );
    }
}
