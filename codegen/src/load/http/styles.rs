//! Reads `styles`: how each named value of a request is written.

use super::media_type;
use crate::finding::Findings;
use crate::load::flag;
use crate::model::{Binding, Rest};
use crate::tree::{Node, Text};
use std::collections::BTreeMap;
use toolcharter_common::manifest::{Expansion, Place, Style};
use toolcharter_common::text::series;

const PLACES: [(&str, Place); 6] = [
    ("path", Place::Path),
    ("query", Place::Query),
    ("headers", Place::Headers),
    ("cookies", Place::Cookies),
    ("form", Place::Form),
    ("multipart", Place::Multipart),
];

const EXPANSIONS: [(&str, Expansion); 9] = [
    ("simple", Expansion::Simple),
    ("label", Expansion::Label),
    ("matrix", Expansion::Matrix),
    ("form", Expansion::Form),
    ("cookie", Expansion::Cookie),
    ("spaceDelimited", Expansion::SpaceDelimited),
    ("pipeDelimited", Expansion::PipeDelimited),
    ("tabDelimited", Expansion::TabDelimited),
    ("deepObject", Expansion::DeepObject),
];

/// The styles that a place takes, its default first.
fn names_in(place: Place) -> Vec<&'static str> {
    let delimited = ["spaceDelimited", "pipeDelimited", "tabDelimited"];
    match place {
        Place::Path => [&["simple", "label", "matrix"][..], &delimited].concat(),
        Place::Headers => [&["simple"][..], &delimited].concat(),
        Place::Cookies => vec!["form", "cookie"],
        Place::Query | Place::Form => [&["form", "deepObject"][..], &delimited].concat(),
        Place::Multipart => [&["form", "deepObject", "file"][..], &delimited].concat(),
    }
}

pub fn read(
    styles: &Node,
    binding: &Binding,
    findings: &mut Findings,
) -> BTreeMap<Place, Vec<(Text, Style)>> {
    let mut all: BTreeMap<Place, Vec<_>> = BTreeMap::new();
    for (key, place) in PLACES {
        for (name, node) in styles.entries_at(key) {
            check_is_sent(name, key, place, binding, findings);
            let style = style(node, key, place, findings);
            all.entry(place).or_default().extend(style.map(|style| (name.clone(), style)));
        }
    }
    all
}

/// A style under a misspelt name would leave its value in the default one, without a word.
fn check_is_sent(name: &Text, key: &str, place: Place, binding: &Binding, findings: &mut Findings) {
    let sent: Vec<&str> = match binding.at(place) {
        _ if place == Place::Path => binding.template.variables().collect(),
        Some(part) if part.is_map() => part.entries().iter().map(|(name, _)| &**name).collect(),
        // The names are those of the arguments, or of an expression's value.
        Some(_) => return,
        None if place == Place::Query && binding.rest() == Some(Rest::Query) => return,
        None => Vec::new(),
    };
    if !sent.contains(&&**name) {
        findings
            .malformed(name.span, format!("`{key}` has no `{name}` to give a style"))
            .help(format!("send it under `{key}`, or remove it here"))
            .suggest(name, sent);
    }
}

fn style(node: &Node, key: &str, place: Place, findings: &mut Findings) -> Option<Style> {
    let named = node.as_text().or_else(|| node.get("style")?.as_text());
    let allowed = names_in(place);
    if let Some(named) = named.as_ref().filter(|named| !allowed.contains(&&***named)) {
        let quoted: Vec<_> = allowed.iter().map(|name| format!("`{name}`")).collect();
        findings
            .malformed(named.span, format!("the style `{named}` does not apply in `{key}`"))
            .help(format!("write {}", series(&quoted, "or")));
        return None;
    }
    let explode = node.bool_at("explode");
    match (named.as_deref(), media_type(node, findings)) {
        (Some("file"), media_type) => {
            Some(Style::File { media_type: media_type.map(|text| text.to_string()) })
        }
        (None, Some(media_type)) => Some(Style::Document {
            media_type: media_type.to_string(),
            explode: explode.unwrap_or(false),
        }),
        (Some(_), Some(media_type)) => {
            findings
                .malformed(media_type.span, "a value is written in a style or as a document")
                .help("keep `style` or `media_type`");
            None
        }
        (named, None) => {
            let name = named.unwrap_or(allowed[0]);
            let (_, expansion) = EXPANSIONS.into_iter().find(|(known, _)| *known == name)?;
            Some(Style::Expanded {
                expansion,
                explode: explode
                    .unwrap_or(matches!(expansion, Expansion::Form | Expansion::Cookie)),
                allow_reserved: flag(node, "allow_reserved"),
            })
        }
    }
}
