//! `--only`: which tools to import.

use toolcharter_common::text::nearest;

/// Patterns over names and tags, in which `*` stands for any text. Without any, all are chosen.
#[derive(Default)]
pub struct Selection(pub Vec<String>);

impl Selection {
    pub fn takes(&self, labels: &[String]) -> bool {
        self.0.is_empty()
            || self.0.iter().any(|pattern| labels.iter().any(|label| matches(pattern, label)))
    }

    /// A pattern that chooses nothing is most likely a slip.
    pub fn check<'a>(&self, labels: impl Iterator<Item = &'a String>) -> Result<(), String> {
        let labels: Vec<&str> = labels.map(String::as_str).collect();
        let is_idle = |pattern: &&String| !labels.iter().any(|label| matches(pattern, label));
        let Some(pattern) = self.0.iter().find(is_idle) else { return Ok(()) };
        let help = match nearest(pattern, labels) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("to match a part of a name, write `'*{}*'`", pattern.trim_matches('*')),
        };
        Err(format!("`--only {pattern}` matches no name or tag; {help}"))
    }
}

fn matches(pattern: &str, label: &str) -> bool {
    let (pattern, label) = (pattern.to_lowercase(), label.to_lowercase());
    let mut pieces = pattern.split('*');
    let Some(rest) = pieces.next().and_then(|first| label.strip_prefix(first)) else {
        return false;
    };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    pieces
        .try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))
        .is_some_and(|rest| rest.ends_with(last))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_star_stands_for_any_text() {
        let chosen = |pattern| super::matches(pattern, "repoListHooks");
        assert!(["repolisthooks", "repo*", "*hook*", "r*List*s", "*"].into_iter().all(chosen));
        assert!(!["repo", "*Hook", "Hook*", "*Hooks*s", ""].into_iter().any(chosen));
    }
}
