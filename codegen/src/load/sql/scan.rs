//! Finds the `:names` of a statement, and leaves alone what SQLite and PostgreSQL read as a string,
//! a quoted name, a comment or a cast.

use toolcharter_common::manifest::Piece;

#[derive(Default)]
pub struct Scanned<'a> {
    pub pieces: Vec<Piece>,
    pub names: Vec<&'a str>,
    /// Where the colon of each name first stands.
    pub offsets: Vec<usize>,
    /// In upper case.
    pub first_word: String,
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn word(text: &str) -> &str {
    &text[..text.find(|c| !is_word(c)).unwrap_or(text.len())]
}

/// The error is what is wrong, and what to do.
pub fn scan(statement: &str) -> Result<Scanned<'_>, (&'static str, &'static str)> {
    let mut scanned = Scanned::default();
    let (mut at, mut copied, mut end) = (0, 0, None);
    while let Some(c) = statement[at..].chars().next() {
        let rest = &statement[at..];
        if let Some(length) = comment(rest).or(c.is_whitespace().then(|| c.len_utf8())) {
            at += length;
            continue;
        }
        if end.is_some() && c != ';' {
            return Err(("this is more than one statement", "write one each, under `steps`"));
        }
        let unclosed =
            ("a quote in this statement is not closed", "write `''` for a quote in a string");
        // After a value, a colon is part of a slice, as in `list[1:last]`.
        let follows_a_value = statement[..at].ends_with(|c| is_word(c) || c == ')' || c == ']');
        at += match c {
            ';' => {
                end.get_or_insert(at);
                1
            }
            '\'' | '"' | '`' => rest[1..].find(c).ok_or(unclosed)? + 2,
            'e' | 'E' if rest[1..].starts_with('\'') => escaped_string(rest).ok_or(unclosed)?,
            '$' if rest[1..].starts_with(|c: char| c.is_ascii_digit()) => {
                return Err(("a statement binds by name, not by number", "write `:name`"));
            }
            '$' => dollar_quoted(rest).ok_or(unclosed)?,
            ':' if rest.starts_with("::") => 2,
            ':' if !follows_a_value
                && rest[1..].starts_with(|c: char| c.is_alphabetic() || c == '_') =>
            {
                let name = word(&rest[1..]);
                let known = scanned.names.iter().position(|known| *known == name);
                let index = known.unwrap_or(scanned.names.len());
                scanned.names.extend(known.is_none().then_some(name));
                scanned.offsets.extend(known.is_none().then_some(at));
                scanned
                    .pieces
                    .extend([Piece::Text(statement[copied..at].into()), Piece::Value(index)]);
                copied = at + 1 + name.len();
                1 + name.len()
            }
            _ if is_word(c) => {
                if scanned.first_word.is_empty() {
                    scanned.first_word = word(rest).to_uppercase();
                }
                word(rest).len()
            }
            _ => c.len_utf8(),
        };
    }
    scanned.pieces.push(Piece::Text(statement[copied..end.unwrap_or(at)].into()));
    Ok(scanned)
}

/// The length of the comment that `text` starts with. PostgreSQL's nest.
fn comment(text: &str) -> Option<usize> {
    if text.starts_with("--") {
        return Some(text.find('\n').unwrap_or(text.len()));
    }
    let (mut depth, mut at) = (0, 0);
    loop {
        match text.as_bytes().get(at..at + 2) {
            Some(b"/*") => (depth, at) = (depth + 1, at + 2),
            _ if depth == 0 => return (at > 0).then_some(at),
            Some(b"*/") => (depth, at) = (depth - 1, at + 2),
            Some(_) => at += 1,
            None => return Some(text.len()),
        }
    }
}

/// The length of `E'...'`, in which a backslash escapes.
fn escaped_string(text: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 2);
    loop {
        at += match (bytes.get(at)?, bytes.get(at + 1)) {
            (b'\\', _) | (b'\'', Some(b'\'')) => 2,
            (b'\'', _) => return Some(at + 1),
            _ => 1,
        };
    }
}

/// The length of `$tag$...$tag$`, or 1 for any other `$`.
fn dollar_quoted(text: &str) -> Option<usize> {
    let Some(tag_length) = word(&text[1..]).find('$') else { return Some(1) };
    let (quote, rest) = text.split_at(tag_length + 2);
    Some(rest.find(quote)? + 2 * quote.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use toolcharter_common::manifest::Statement;

    #[test]
    fn only_a_bare_colon_starts_a_name() {
        let untouched = r#"'a:b''c:d' E'\':e' "f:g" `h:i` $$:j$$ $k$ $$:l $k$ m::text n[1:o] /* /* */ :p */ -- :q"#;
        let statement = format!("(select {untouched}\n:r::int, :s_1, ARRAY[:r], é=:t); -- :u\n;");
        let scanned = scan(&statement).unwrap();
        assert_eq!((&*scanned.first_word, &scanned.names[..]), ("SELECT", &["r", "s_1", "t"][..]));
        let statement = Statement {
            pieces: scanned.pieces,
            values: Vec::new(),
            changes_at_most: None,
            one_row: None,
        };
        assert_eq!(
            statement.text('$'),
            format!("(select {untouched}\n$1::int, $2, ARRAY[$1], é=$3)")
        );
    }

    #[test]
    fn what_is_not_one_whole_statement_is_an_error() {
        for statement in
            ["SELECT 1; DROP TABLE a", "SELECT 'a", "SELECT $a$ b", "SELECT $1", "SELECT E'\\'"]
        {
            assert!(scan(statement).is_err(), "{statement}");
        }
    }
}
