//! From an operation's successful answers to its `output`, `Accept` and `pages`.

use super::media::{JSON, Offer};
use super::operations::Operation;
use crate::cli::import::document::Document;
use crate::cli::import::shape::Shape;
use crate::cli::import::{Reason, map_of};
use crate::tree::Node;

/// Where an answer has several lists, one of these holds the page.
const LISTS: [&str; 6] = ["items", "data", "results", "value", "values", "records"];

pub enum Content {
    Nothing,
    /// Text, an image or another file.
    File,
    /// With the description's schema, which is empty if it has none.
    Json(Node),
}

pub struct Answer {
    pub content: Content,
    /// What to ask for, unless that is plain JSON.
    pub accept: Option<String>,
    has_link_header: bool,
}

impl Answer {
    pub fn open() -> Self {
        Self { content: Content::Json(Node::map([])), accept: None, has_link_header: false }
    }

    pub fn of(operation: &Operation) -> Result<Self, Reason> {
        let document = operation.document;
        let all = document.get(&operation.node, "responses")?;
        let mut answers: Vec<_> =
            all.entries().iter().filter(|(status, _)| status.starts_with('2')).collect();
        // Beside a success, `default` describes the failures; alone, it describes everything.
        if answers.is_empty() {
            answers.extend(all.entry("default"));
        }
        if operation.method == "HEAD" {
            return Ok(Self { content: Content::Nothing, ..Self::open() });
        }
        let (mut json, mut files): (Vec<Offer>, Vec<Offer>) = Default::default();
        let (mut is_undescribed, mut has_link_header) = (answers.is_empty(), false);
        for (status, answer) in
            answers.into_iter().filter(|(status, _)| !matches!(&**status, "204" | "205"))
        {
            let answer = document.resolve(answer)?;
            let headers = document.get(&answer, "headers").unwrap_or_default();
            has_link_header |=
                headers.entries().iter().any(|(name, _)| name.eq_ignore_ascii_case("link"));
            let offers = offers(operation, &answer)?;
            match best_json(document, &offers) {
                Some(offer) => json.push(offer.clone()),
                // Beside a described answer, "accepted" is as good as always empty.
                None if offers.is_empty() => {
                    is_undescribed |= &**status != "202" || json.is_empty()
                }
                None => files.extend(offers),
            }
        }
        let asked = if json.is_empty() { &files } else { &json };
        let mut accept: Vec<_> = asked.iter().filter_map(acceptable).collect();
        let mut seen = std::collections::HashSet::new();
        accept.retain(|each| seen.insert(each.clone()));
        let is_usual = accept.is_empty()
            || accept == [JSON]
            || asked.iter().any(|offer| offer.media_type.is_any());
        let accept = (!is_usual).then(|| accept.join(", "));
        let mut schemas: Vec<_> = json.iter().map(Offer::schema).collect();
        schemas.extend(
            (is_undescribed && (files.is_empty() || !json.is_empty())).then(|| Node::map([])),
        );
        let mut seen = std::collections::HashSet::new();
        schemas.retain(|schema| seen.insert((schema.span.file, schema.to_json())));
        let content = match &schemas[..] {
            [] if files.is_empty() => Content::Nothing,
            [] => Content::File,
            [one] => Content::Json(one.clone()),
            _ => Content::Json(Node::map([("anyOf", Node::list(schemas))])),
        };
        Ok(Self { content, accept, has_link_header })
    }

    pub fn schema(&self) -> Option<&Node> {
        if let Content::Json(schema) = &self.content { Some(schema) } else { None }
    }

    /// The `pages` of a read, where its answer declares a Link header and holds a list.
    pub fn pages(&self, document: &Document) -> Result<Option<Node>, &'static str> {
        let Some(schema) = self.schema().filter(|_| self.has_link_header) else { return Ok(None) };
        let shape = Shape::of(document, schema);
        let fields = shape.fields();
        let is_list = |schema: &Node| Shape::of(document, schema).is_only("array");
        let lists =
            fields.entries().iter().filter(|(name, field)| !name.contains('.') && is_list(field));
        let items = match lists.map(|(name, _)| &**name).collect::<Vec<_>>()[..] {
            _ if shape.is_only("array") => None,
            _ if fields.has("next_cursor") => return Err("its answer has a `next_cursor` already"),
            [] if shape.is_only("object") && !fields.entries().is_empty() => return Ok(None),
            [only] => Some(only),
            ref several => Some(
                (LISTS.into_iter().find(|name| several.contains(name)))
                    .ok_or("the description does not show which list the pages hold")?,
            ),
        };
        Ok(Some(map_of([("items", items.map(Node::from)), ("next", Some("link".into()))])))
    }
}

/// The forms of one answer. Swagger's `produces` is about the answers that have a schema, unless
/// the operation itself names something other than JSON.
pub fn offers(operation: &Operation, answer: &Node) -> Result<Vec<Offer>, Reason> {
    if !answer.has("schema") && !operation.node.has("produces") {
        return Offer::all_in(operation.document, answer);
    }
    let offers = Offer::for_each(&operation.inherited("produces")?, answer.get("schema"));
    let says_nothing =
        !answer.has("schema") && offers.iter().any(|offer| offer.media_type.is_json());
    Ok(if says_nothing { Vec::new() } else { offers })
}

pub fn best_json<'a>(document: &Document, offers: &'a [Offer]) -> Option<&'a Offer> {
    let is_json = |offer: &&Offer| {
        (offer.media_type.is_json() || offer.media_type.is_any())
            && !Shape::of(document, &offer.schema()).is_binary()
    };
    offers
        .iter()
        .filter(is_json)
        .min_by_key(|offer| (offer.schema.is_none(), offer.media_type.essence != JSON))
}

/// How `Accept` names an offer, which may be a range such as `image/*`.
fn acceptable(offer: &Offer) -> Option<String> {
    let kind = offer
        .media_type
        .essence
        .strip_suffix("/*")
        .filter(|kind| kind.bytes().all(|b| b.is_ascii_alphabetic()));
    offer.media_type.concrete().or(kind.map(|kind| format!("{kind}/*")))
}
