//! Finds the name that a line of code defines, by the keywords that languages share.

const MODIFIERS: &[&str] = &[
    "abstract",
    "async",
    "crate",
    "data",
    "declare",
    "default",
    "export",
    "extern",
    "final",
    "internal",
    "override",
    "private",
    "protected",
    "pub",
    "public",
    "sealed",
    "static",
    "super",
    "unsafe",
];
const DEFINERS: &[&str] = &[
    "class",
    "def",
    "defmodule",
    "defp",
    "enum",
    "fn",
    "fun",
    "func",
    "function",
    "interface",
    "macro_rules",
    "module",
    "object",
    "record",
    "struct",
    "trait",
    "type",
    "typedef",
];
/// These define something of note only at the top level.
const BINDERS: &[&str] = &["const", "let", "val", "var"];
const STATEMENTS: &[&str] = &[
    "case", "catch", "defer", "else", "for", "foreach", "go", "if", "match", "new", "return",
    "switch", "try", "while",
];

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_name(c)).unwrap_or(text.len()))
}

pub fn defined_by(line: &str) -> Option<&str> {
    let (mut word, mut rest) = first_word(line.trim_start());
    while MODIFIERS.contains(&word) {
        (word, rest) = first_word(rest.trim_start_matches([' ', '(', ')']));
    }
    if word == "func" && rest.starts_with(" (") {
        // A Go method's receiver comes before its name.
        rest = rest.split_once(')')?.1;
    }
    let is_top_level = !line.starts_with([' ', '\t']);
    let name = if DEFINERS.contains(&word) || is_top_level && BINDERS.contains(&word) {
        match first_word(rest.strip_prefix([' ', '!', '*'])?.trim_start()) {
            ("fn", rest) => first_word(rest.trim_start()).0,
            (name, _) => name,
        }
    } else if !word.is_empty() && line.trim_end().ends_with('{') && !STATEMENTS.contains(&word) {
        // A function of the C family has no keyword: `int main(void) {`.
        let (head, arguments) = line.split_once('(')?;
        let is_call =
            head.contains(['=', '.']) || arguments.contains("=>") || !arguments.contains(')');
        head.rsplit(|c| !is_name(c)).next().filter(|_| !is_call)?
    } else {
        return None;
    };
    Some(name).filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    #[test]
    fn definitions_are_found_and_uses_are_not() {
        for line in [
            "pub(crate) async fn load<T>(",
            "    pub const fn load() {",
            "    def load(self):",
            "func (s *Store) load(id int) error {",
            "export const load = () => {",
            "  private static List<String> load(int id) {",
        ] {
            assert_eq!(super::defined_by(line), Some("load"), "{line}");
        }
        for line in [
            "  if (load(x)) {",
            "  const x = load()",
            "type = 3",
            "// def load",
            "it('loads', () => {",
        ] {
            assert_eq!(super::defined_by(line), None, "{line}");
        }
    }
}
