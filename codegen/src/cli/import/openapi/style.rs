//! How a value is written: a description's styles and encodings, as entries of `http.styles`.
//! There is an entry only where a binding would otherwise write something else.

use super::media::{JSON, MediaType};
use super::place::Place;
use crate::cli::import::shape::Shape;
use crate::cli::import::{Reason, map_of};
use crate::tree::Node;

/// The styles of a place, its default first.
fn allowed(place: Place) -> &'static [&'static str] {
    match place {
        Place::Path => {
            &["simple", "label", "matrix", "spaceDelimited", "pipeDelimited", "tabDelimited"]
        }
        Place::Headers => &["simple", "spaceDelimited", "pipeDelimited", "tabDelimited"],
        Place::Cookies => &["form", "cookie"],
        _ => &["form", "spaceDelimited", "pipeDelimited", "tabDelimited", "deepObject"],
    }
}

/// From the `style`, `explode` and `allowReserved` of a parameter or an encoding.
pub fn declared(place: Place, about: &Node, value: &Shape) -> Result<Option<Node>, Reason> {
    let usual = allowed(place)[0];
    let style = about.str_at("style").unwrap_or(usual);
    if !allowed(place).contains(&style) {
        return Err(format!("a {} has no style `{style}`", place.noun()));
    }
    let has_members = value.may_be("array") || value.may_be("object");
    let explodes_unasked = matches!(style, "form" | "cookie");
    let explode = about
        .bool_at("explode")
        .filter(|explode| *explode != explodes_unasked && style != "deepObject" && has_members);
    let is_encoded = !matches!(place, Place::Headers | Place::Multipart) && style != "cookie";
    let allows_reserved = is_encoded && about.bool_at("allowReserved") == Some(true);
    if explode.is_none() && !allows_reserved {
        return Ok((style != usual || value.may_be("object")).then(|| style.into()));
    }
    Ok(Some(map_of([
        ("style", Some(style.into())),
        ("explode", explode.map(Node::from)),
        ("allow_reserved", allows_reserved.then(|| true.into())),
    ])))
}

/// Swagger's `collectionFormat`, as OpenAPI 3 says it.
pub fn of_collection(parameter: &Node) -> Node {
    match parameter.str_at("collectionFormat") {
        _ if parameter.str_at("type") != Some("array") => Node::map([]),
        Some("multi") => Node::map([]),
        Some("ssv") => Node::map([("style", "spaceDelimited".into())]),
        Some("tsv") => Node::map([("style", "tabDelimited".into())]),
        Some("pipes") => Node::map([("style", "pipeDelimited".into())]),
        _ => Node::map([("explode", false.into())]),
    }
}

/// For a parameter with `content`.
pub fn of_content(media_type: &MediaType) -> Node {
    Node::map([("media_type", media_type.concrete().unwrap_or(JSON.into()).into())])
}

/// The one media type that an encoding names.
pub fn content_type(encoding: &Node) -> Option<String> {
    let named = encoding.str_at("contentType").filter(|list| !list.contains(','))?;
    MediaType::new(named).concrete()
}

/// For a field of a form. Without a style, each value, or each item of a list, is written in its
/// media type, which for an object is JSON.
pub fn of_field(place: Place, encoding: &Node, value: &Shape) -> Result<Option<Node>, Reason> {
    if encoding.has_any(&["style", "explode", "allowReserved"]) {
        return declared(place, encoding, value);
    }
    let is_list = value.types().contains("array");
    let items = value.items();
    let each = if value.is_only("array") { &items } else { value };
    let media_type = match content_type(encoding) {
        Some(named) if MediaType::new(&named).is_json() => named,
        Some(named) if place == Place::Multipart && named != "text/plain" => named,
        _ if place == Place::Multipart => return Ok(None),
        _ if each.is_only("object") || each.is_only("array") => JSON.into(),
        // As text, a string stays as it is and an object becomes JSON.
        _ if each.may_be("object") || is_list && items.may_be("object") => "text/plain".into(),
        _ => return Ok(None),
    };
    let explode = is_list.then(|| true.into());
    Ok(Some(map_of([("media_type", Some(media_type.into())), ("explode", explode)])))
}
