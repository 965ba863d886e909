//! Adds entries to YAML text by inserting characters only, so that comments and layout stay.

use crate::finding::Findings;
use crate::tree::{Node, Text, write, yaml};

/// `text` with the map `additions` merged in: maps gain the keys that they lack, and lists gain
/// items. Fails where the layout allows no such insertion.
pub fn merged(text: &str, additions: &Node, file: &str) -> Result<String, String> {
    let attempt = || {
        let mut expected = parse(text)?;
        let mut insertions = Vec::new();
        Editor { text, insertions: &mut insertions }.add(&expected, 0, text.len(), additions)?;
        // Of two at one place, the one for the inner collection was made first and stays first.
        insertions.sort_by_key(|(at, _)| *at);
        let mut edited = text.to_owned();
        for (at, inserted) in insertions.into_iter().rev() {
            let crlf = text.contains("\r\n").then(|| inserted.replace('\n', "\r\n"));
            edited.insert_str(at, &crlf.unwrap_or(inserted));
        }
        merge(&mut expected, additions);
        (parse(&edited)?.to_value() == expected.to_value()).then_some(edited)
    };
    attempt().ok_or_else(|| {
        let keys: Vec<_> = additions.entries().iter().map(|(key, _)| format!("`{key}`")).collect();
        format!(
            "cannot add to {} in `{file}` without rewriting it; write these as plain blocks, \
             without anchors or aliases",
            keys.join(", ")
        )
    })
}

fn parse(text: &str) -> Option<Node> {
    let mut findings = Findings::default();
    let root = yaml::parse(0, text, &mut findings).documents.into_iter().next();
    Some(root.unwrap_or_default()).filter(|_| findings.blocking() == 0)
}

fn merge(into: &mut Node, additions: &Node) {
    if into.is_null() {
        *into = additions.clone();
    } else if into.is_list() {
        *into = Node::list(into.items().iter().chain(additions.items()).cloned());
    } else {
        for (key, value) in additions.entries() {
            match into.get_mut(key) {
                Some(known) => merge(known, value),
                None => into.set(key, value.clone()),
            }
        }
    }
}

struct Editor<'a> {
    text: &'a str,
    insertions: &'a mut Vec<(usize, String)>,
}

impl Editor<'_> {
    /// Adds to `node`, which ends before `limit`. If it is empty, its lines go at `indent`.
    fn add(&mut self, node: &Node, indent: usize, limit: usize, additions: &Node) -> Option<()> {
        let entries = node.entries();
        let start = |key: &Text| key.span.start as usize;
        let mut fresh = additions.clone();
        fresh.retain(|key, _| !node.has(key));
        for (index, (key, value)) in entries.iter().enumerate() {
            if let Some(more) = additions.get(key).filter(|more| more.is_map() || more.is_list()) {
                let next = entries.get(index + 1).map(|(next, _)| self.line_start(start(next)));
                self.add(value, self.column(start(key)) + 2, next.unwrap_or(limit), more)?;
            }
        }
        if fresh.entries().is_empty() && fresh.items().is_empty() {
            return Some(());
        }
        let opening = node.span.start as usize;
        if !node.is_null() && self.text.get(opening..)?.starts_with(['{', '[']) {
            let last = entries.last().map(|(_, value)| value).or(node.items().last());
            let all = write::flow(&fresh);
            let inside = all[1..all.len() - 1].trim();
            self.insertions.push(match last {
                Some(last) => (last.span.end as usize, format!(", {inside}")),
                None => (opening + 1, inside.into()),
            });
            return Some(());
        }
        let indent = match (entries.first(), node.items().first()) {
            (Some((key, _)), _) => self.column(start(key)),
            (_, Some(item)) => self.column(self.text[..item.span.start as usize].rfind('-')?),
            _ => indent,
        };
        self.add_lines(&fresh, indent, limit);
        Some(())
    }

    fn add_lines(&mut self, fresh: &Node, indent: usize, limit: usize) {
        let at = self.end_of_content(limit);
        let is_open = !self.text[..at].ends_with('\n')
            && !self.insertions.iter().any(|(other, text)| *other == at && text.ends_with('\n'));
        let mut lines = String::from(if is_open { "\n" } else { "" });
        for line in write::document(fresh).lines() {
            if indent == 0 && line.starts_with(char::is_alphabetic) {
                lines.push('\n');
            }
            let pad = if line.is_empty() { 0 } else { indent };
            lines.extend([&*" ".repeat(pad), line, "\n"]);
        }
        self.insertions.push((at, lines));
    }

    /// Before the blank lines, comments and document marks that lead up to `limit`.
    fn end_of_content(&self, limit: usize) -> usize {
        let outer = self.text[limit..].len() - self.text[limit..].trim_start_matches(' ').len();
        let is_filler = |line: &&str| {
            // A `#` further in may be part of a block of text.
            matches!(line.trim_end(), "" | "..." | "---")
                || line.trim_start().starts_with('#') && line.find('#') <= Some(outer)
        };
        let lines = self.text[..limit].split_inclusive('\n').rev();
        limit - lines.take_while(is_filler).map(str::len).sum::<usize>()
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |newline| newline + 1)
    }

    fn column(&self, at: usize) -> usize {
        at - self.line_start(at)
    }
}

#[cfg(test)]
mod tests {
    use super::{merged, parse};

    #[test]
    fn every_layout_only_gains_characters() {
        let additions = parse("{ m: { b: 2 }, l: [z] }").unwrap();
        let cases = [
            ("n: 1", "n: 1\n\nm:\n  b: 2\n\nl: [z]\n"),
            (
                "m:\n    a: 1 # one\n\n# list\nl:\n- y\n...\n",
                "m:\n    a: 1 # one\n    b: 2\n\n# list\nl:\n- y\n- z\n...\n",
            ),
            ("m: { a: \"1\" }\nl: []\n", "m: { a: \"1\", b: 2 }\nl: [z]\n"),
            ("l:\r\nm:\r\n  b: 7\r\n", "l:\r\n  - z\r\nm:\r\n  b: 7\r\n"),
            ("m:\n  a: |\n    # text\n", "m:\n  a: |\n    # text\n  b: 2\n\nl: [z]\n"),
            ("m:\n  a: 1", "m:\n  a: 1\n  b: 2\n\nl: [z]\n"),
            ("{ \"l\": [{ a: 1 }] }", "{ \"l\": [{ a: 1 }, z], m: { b: 2 } }"),
        ];
        for (before, after) in cases {
            assert_eq!(merged(before, &additions, "a").as_deref(), Ok(after));
        }
        assert!(merged("x: &x { a: 1 }\nm: *x\n", &additions, "a").is_err());
    }
}
