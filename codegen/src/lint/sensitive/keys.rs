//! Tells a `key` that opens an API from the key of a map, a label, a file or an issue.

use crate::released::words::split;

/// Whether a field with no more telling name than `key` is a credential, by its description or by
/// the names of what holds it.
pub fn is_a_key_that_grants_access<'a>(
    name: &str,
    description: Option<&str>,
    mut owners: impl Iterator<Item = &'a str>,
) -> bool {
    let is_filler = |word: &&str| matches!(*word, "value" | "raw" | "full" | "plain" | "plaintext");
    let name = split(name);
    if !name.iter().map(String::as_str).filter(|word| !is_filler(word)).eq(["key"]) {
        return false;
    }
    // The first sentence says what the field is. Later ones may name anything.
    let words = split(description.unwrap_or("").split(". ").next().unwrap_or(""));
    let has = |any: &[&str]| words.iter().any(|word| any.contains(&word.as_str()));
    if has(&["public", "masked", "redacted", "obfuscated", "prefix", "id", "identifier", "name"]) {
        return false;
    }
    let is_used_to_sign_in =
        has(&["authenticate", "authenticates", "authorize", "authorizes", "bearer"])
            || words.windows(2).any(|pair| pair == ["authorization", "header"]);
    // In "the key of the project that owns the API key", only the first is the field.
    let subject =
        words.iter().position(|word| word == "key").map_or(&words[..], |at| &words[..=at]);
    is_used_to_sign_in
        || names_a_secret_key(subject)
        || owners.any(|it| names_a_secret_key(&split(it)))
}

fn names_a_secret_key(words: &[String]) -> bool {
    const KINDS: [&str; 9] =
        ["api", "access", "auth", "secret", "private", "master", "admin", "license", "encryption"];
    words
        .windows(2)
        .any(|pair| KINDS.contains(&pair[0].as_str()) && matches!(&*pair[1], "key" | "keys"))
        || words.iter().any(|word| matches!(word.as_str(), "apikey" | "apikeys"))
}
