//! Safe rewordings of a title or a description whose leading verb is in the wrong mood.

use super::is_imperative;
use crate::finding::Fix;
use crate::released::english::description::RELATIVES;
use crate::released::english::lexicon::{Reading, base_form, is_verb, reading, third_person};
use crate::released::english::{DETERMINERS, is_adverb, sentences, words};

/// "Lists the files" becomes "List the files".
pub fn imperative_fix(title: &str) -> Option<Fix> {
    let (first, rest) = title.split_once(' ')?;
    let base = base_form(&first.to_lowercase()).filter(|_| first.is_ascii())?;
    let rest_words = words(rest);
    let is_plain_verb =
        reading(&base) == Some(Reading::Verb) || DETERMINERS.contains(&&**rest_words.first()?);
    let has_second_verb = rest_words.iter().any(|word| word == "and" || word == "or");
    let base = format!("{}{}", &first[..1], &base[1..]);
    let is_safe = is_plain_verb
        && !has_second_verb
        && first != "Is"
        && is_imperative(&format!("{base} {rest}"));
    is_safe.then(|| vec![(0..first.len(), base)])
}

/// "List the" becomes "Lists the", and "Create or update" "Creates or updates". `None` unless every
/// verb that has to change with the first is certain.
pub fn declarative_fix(description: &str) -> Option<Fix> {
    let sentence = *sentences(description).first()?;
    let tokens: Vec<&str> = sentence.split_whitespace().collect();
    let bare = |index: usize| {
        tokens.get(index).map_or("", |token| token.trim_end_matches([',', '.', ':', ';']))
    };
    let lower = |index: usize| bare(index).to_lowercase();
    let is_word = |index: usize| {
        bare(index).chars().skip(1).all(|c| c.is_ascii_lowercase()) && bare(index).is_ascii()
    };
    let has_object = |index: usize| {
        DETERMINERS.contains(&&*lower(index + 1)) || matches!(&*lower(index + 1), "it" | "them")
    };
    let first = usize::from(is_adverb(&lower(0)) && is_verb(&lower(1)));
    let is_certain = match reading(&lower(first))? {
        Reading::Verb => !matches!(
            &*lower(first),
            "use" | "do" | "be" | "have" | "let" | "see" | "ensure" | "ignore"
        ),
        Reading::Either => {
            has_object(first)
                || !matches!(&*lower(first), "call" | "note")
                    && is_imperative(&tokens[..tokens.len().min(2)].join(" "))
                    && matches!(&*lower(first), "search" | "query" | "merge" | "filter")
        }
        Reading::Noun => has_object(first),
    };
    let speaks_of_the_tool =
        matches!(&*lower(first + 1), "this" | "sure") || lower(first + 1) == "of";
    if !description.trim_start().starts_with(sentence)
        || !is_certain
        || !is_word(first)
        || speaks_of_the_tool
        || tokens[first].ends_with(':')
    {
        return None;
    }
    let mut verbs = vec![first];
    let mut in_subclause = false;
    for index in first + 1..tokens.len() {
        let before = lower(index - 1);
        in_subclause |= RELATIVES.contains(&&*before)
            || matches!(&*before, "to" | "if" | "can")
            || tokens[index - 1].contains('(');
        let is_joined =
            matches!(&*before, "and" | "or" | "then") || tokens[index - 1].ends_with(',');
        let verb = index + usize::from(is_adverb(&lower(index)) && lower(index) != "then");
        if !is_joined || !is_verb(&lower(verb)) || verbs.contains(&verb) {
            continue;
        }
        let follows_a_verb = verbs.last().is_some_and(|last| {
            index - last <= 2 && (index - last == 1 || matches!(&*before, "and" | "or"))
        });
        match reading(&lower(verb)) {
            _ if !in_subclause && is_word(verb) && (follows_a_verb || has_object(verb)) => {
                verbs.push(verb)
            }
            Some(Reading::Verb) => return None,
            _ if has_object(verb) => return None,
            _ => {}
        }
    }
    let conjugated = |index: usize| {
        let offset = tokens[index].as_ptr().addr() - description.as_ptr().addr();
        (offset..offset + bare(index).len(), third_person(bare(index)))
    };
    Some(verbs.into_iter().map(conjugated).collect())
}
