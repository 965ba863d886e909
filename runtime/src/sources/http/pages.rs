//! One page of a list: the request that a cursor leads to, and the cursor that its answer gives.

use super::cursor::{Cursors, Position};
use super::encoding::encoded_pairs;
use super::link::next_link;
use super::request::ApiRequest;
use super::response::Response;
use crate::call::Denial;
use crate::sources::{Fetched, Page};
use reqwest::Url;
use serde_json::{Map, Value};
use toolcharter_common::manifest::{CURSOR, NEXT_CURSOR, NextPage, Pages, Parameters};
use toolcharter_common::template::Scope;
use toolcharter_common::uri_template::decode;

pub struct Paging<'a> {
    pages: &'a Pages,
    cursors: Cursors,
    position: Position,
}

/// What an answer says of the page after it.
pub enum Next {
    None,
    /// Its path and query.
    At(String),
    /// It is on another origin.
    Elsewhere,
}

impl<'a> Paging<'a> {
    /// `cursor` is the argument of that name.
    pub fn new(pages: &'a Pages, cursors: Cursors, cursor: Option<Value>) -> Result<Self, Denial> {
        // Some hosts send these for an argument that is not set, and neither is ever a cursor.
        let cursor =
            cursor.as_ref().and_then(Value::as_str).filter(|text| !matches!(*text, "" | "null"));
        let position = match cursor {
            None => Position::default(),
            Some(cursor) => cursors.open(cursor).ok_or_else(|| {
                let demand = "must be a `next_cursor` of this tool, unchanged, and come with the \
                              same other arguments as the call that gave it";
                Denial::needs(CURSOR, demand)
            })?,
        };
        Ok(Self { pages, cursors, position })
    }

    /// Turns the request for the first page into the one for this page.
    pub fn aim(&self, request: &mut ApiRequest) {
        let Position(Some(target), _) = &self.position else { return };
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        request.url.set_path(path);
        request.url.set_query(Some(query).filter(|query| !query.is_empty()));
        // The key that is set now comes before one that the link repeats, and most links have none.
        let standing = request.standing_query.clone();
        replace_in_query(&mut request.url, &standing);
    }

    /// `scope` is what the expressions of `next` see, beside the answer.
    pub fn next(&self, response: &Response, request: &ApiRequest, scope: &Scope) -> Next {
        let next = match &self.pages.next {
            NextPage::Link => {
                let headers = response.headers.get_all("link").iter();
                let link = headers.filter_map(|header| header.to_str().ok()).find_map(next_link);
                link.and_then(|link| response.url.join(link).ok())
            }
            NextPage::Query(parameters) => self.by_query(parameters, response, request, scope),
        };
        let target = |url: &Url| format!("{}?{}", url.path(), url.query().unwrap_or(""));
        match next {
            Some(next) if next.origin() != request.url.origin() => Next::Elsewhere,
            // A page that leads to itself would never end.
            Some(next) if target(&next) != target(&request.url) => Next::At(target(&next)),
            _ => Next::None,
        }
    }

    fn by_query(
        &self,
        parameters: &Parameters,
        response: &Response,
        request: &ApiRequest,
        scope: &Scope,
    ) -> Option<Url> {
        let scope = response.seen_in(scope);
        let mut values = Map::new();
        for (name, template) in parameters {
            let says_none = |value: &Value| value.is_null() || value == "" || value == false;
            let value = scope.fill(template).ok().flatten().filter(|value| !says_none(value))?;
            values.insert(name.clone(), value);
        }
        // A count can always go on, so there an empty page is the end. A token may follow one.
        let answer = response.for_templates();
        let list = self.pages.items.iter().fold(answer, |value, field| &value[field]);
        if list.as_array().is_none_or(Vec::is_empty) && values.values().all(Value::is_number) {
            return None;
        }
        let mut url = request.url.clone();
        replace_in_query(&mut url, &encoded_pairs(&values.into()));
        Some(url)
    }

    /// Leaves out the items that the caller has had, and adds the way on. `is_the_answer` unless
    /// `result` has reshaped it, after which nobody knows which items a cut leaves out.
    pub fn finish(
        self,
        fetched: &mut Fetched,
        next: Next,
        is_the_answer: bool,
    ) -> Result<(), Denial> {
        let Self { pages, cursors, position: Position(target, had) } = self;
        if is_the_answer && is_misplaced(&pages.items, &fetched.json.value) {
            let remark = "Further pages may be missing: the answer has no list where the tool's \
                          `pages.items` expects it.";
            fetched.left_out.push(remark.into());
        }
        fetched.json.drop_first_items(&pages.items, had);
        if let Value::Object(fields) = &mut fetched.json.value {
            fields.remove(NEXT_CURSOR);
        }
        let next_cursor = match next {
            Next::None => None,
            Next::At(target) => Some(cursors.seal(&Position(Some(target), 0))?),
            Next::Elsewhere => {
                let remark = "Further pages: the API puts them at another address, where the \
                              credentials do not go.";
                fetched.left_out.push(remark.into());
                None
            }
        };
        let cursor_after =
            Box::new(move |items| cursors.seal(&Position(target.clone(), had + items)));
        fetched.page = Some(Page {
            items: is_the_answer.then(|| pages.items.clone()),
            next_cursor,
            cursor_after,
        });
        Ok(())
    }
}

/// Whether `items` misses the answer's list. Many APIs leave out a list that is empty, so another
/// one has to be there.
fn is_misplaced(items: &[String], answer: &Value) -> bool {
    let has_items = |value: &Value| value.as_array().is_some_and(|list| !list.is_empty());
    let mut fields = answer.as_object().into_iter().flat_map(Map::values);
    !items.iter().fold(answer, |value, field| &value[field]).is_array()
        && (has_items(answer) || fields.any(has_items))
}

/// Sets the encoded `pairs`, in place of any parameters of their names.
fn replace_in_query(url: &mut Url, pairs: &[(String, String)]) {
    let is_replaced = |parameter: &&str| {
        let name = decode(parameter.split('=').next().unwrap_or(""));
        pairs.iter().any(|(own, _)| decode(own) == name)
    };
    let kept =
        url.query().unwrap_or("").split('&').filter(|each| !each.is_empty() && !is_replaced(each));
    let added = pairs.iter().map(|(name, text)| format!("{name}={text}"));
    let query = kept.map(str::to_owned).chain(added).collect::<Vec<_>>().join("&");
    url.set_query(Some(&*query).filter(|query| !query.is_empty()));
}
