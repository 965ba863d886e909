//! How identifiers split into words.

/// The lowercase words of `camelCase`, `snake_case`, `kebab-case` or `HTTPServer` text.
pub fn split(identifier: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in identifier.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty()) {
        if !run.chars().any(char::is_uppercase) {
            words.push(run.to_owned());
            continue;
        }
        let chars: Vec<char> = run.chars().collect();
        let lower_at = |index: usize| chars.get(index).is_some_and(|c| c.is_lowercase());
        let mut word = String::new();
        for (index, &c) in chars.iter().enumerate() {
            // `IDs` is one word, but `HTTPServer` is two.
            let plural = chars.get(index + 1) == Some(&'s') && !lower_at(index + 2);
            let starts_word = index > 0
                && c.is_uppercase()
                && (lower_at(index - 1) || lower_at(index + 1) && !plural);
            if starts_word {
                words.push(std::mem::take(&mut word));
            }
            word.extend(c.to_lowercase());
        }
        words.push(word);
    }
    words
}

pub fn capitalized(word: &str) -> String {
    let mut chars = word.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_convention_splits() {
        let cases = [
            ("noCache", "no cache"),
            ("SKIP_TLS-verify", "skip tls verify"),
            ("HTTPServerIDs", "http server ids"),
            ("oauth2Token", "oauth2 token"),
        ];
        for (identifier, words) in cases {
            assert_eq!(super::split(identifier).join(" "), words);
        }
    }
}
