//! What a description says that its tool does.

use super::meanings::{gives, is_vague};
use super::wordnet::Usage;
use crate::released::english::lexicon::{Reading, base_form, is_verb, reading};
use crate::released::english::{is_adverb, sentences, words};

/// The base form of the verb that a description opens with, unless it says nothing of the tool.
pub fn described_verb(description: &str) -> Option<String> {
    let said = words(sentences(description).first()?);
    let is_lead_in = |word: &&String| is_adverb(word) || matches!(&***word, "this" | "tool" | "it");
    let word = said.iter().find(|word| !is_lead_in(word))?;
    // "Steps for a shutdown" and "Logos, photos and texts" open with a plural.
    let next = said.iter().skip_while(|own| *own != word).nth(1).map_or("", String::as_str);
    let is_plain_verb = base_form(word).is_some_and(|base| {
        reading(&base) == Some(Reading::Verb) || gives(&base) || base == "search"
    });
    if matches!(next, "of" | "for")
        && !is_plain_verb
        && reading(word) != Some(Reading::Verb)
        && word != "search"
    {
        return None;
    }
    let stems = [word.strip_suffix('s'), word.strip_suffix("es")];
    let of_wordnet = stems.into_iter().flatten().find(|stem| Usage::of(stem).can_be_a_verb());
    // A word that no list has, such as "Geotags", is a verb where its ending says so.
    let unlisted = stems[0].filter(|_| !Usage::of_singular(word).is_known());
    let as_an_order =
        Some(&**word).filter(|word| is_verb(word) && said.get(1).is_none_or(|next| next != "of"));
    let verb = base_form(word).or(of_wordnet.or(unlisted).or(as_an_order).map(str::to_owned))?;
    (!is_vague(&verb)).then_some(verb)
}
