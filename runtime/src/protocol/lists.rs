//! The answers that never change within an edition, each serialised once.

use super::Edition;
use super::message::text;
use super::methods::{RpcRequest, Served};
use super::revision::Revision;
use super::wire::{Fields, Outgoing, RpcError};
use serde::Serialize;
use std::sync::{Arc, OnceLock};
use toolcharter_common::listing;

#[derive(Clone, Copy)]
pub enum List {
    Tools,
    Prompts,
    Resources,
    Templates,
}

impl List {
    const COUNT: usize = 4;

    /// The start of the result's field that holds the entries.
    fn field(self) -> &'static str {
        match self {
            Self::Tools => r#""tools":"#,
            Self::Prompts => r#""prompts":"#,
            Self::Resources => r#""resources":"#,
            Self::Templates => r#""resourceTemplates":"#,
        }
    }
}

/// All of an answer that follows its id.
type Page = Arc<[u8]>;

/// The pages by list and revision, each made on first use.
#[derive(Default)]
pub struct PageCache([[OnceLock<Vec<Page>>; Revision::ALL.len()]; List::COUNT]);

fn prepare(edition: &Edition, list: List, revision: Revision) -> Vec<Page> {
    let mut arrays = serialise(edition, list, revision);
    if arrays.is_empty() {
        arrays.push("[]".into());
    }
    let page = |(number, array): (usize, &String)| {
        Fields::shared(|fields| {
            add_next_cursor(fields.raw(list.field()).more(array), number, arrays.len());
            fields.cacheable(revision, edition.fresh_milliseconds()).complete(edition, revision)
        })
    };
    arrays.iter().enumerate().map(page).collect()
}

/// The JSON array of each page.
fn serialise(edition: &Edition, list: List, revision: Revision) -> Vec<String> {
    fn pages<T: Serialize>(entries: impl Iterator<Item = T>, size: usize) -> Vec<String> {
        let entries: Vec<_> = entries.collect();
        entries.chunks(size).map(|page| serde_json::to_string(page).unwrap_or_default()).collect()
    }
    let (manifest, scope) = (&*edition.manifest, &edition.gate.scope);
    let (shape, size) = (revision.shape(), manifest.limits.page_size);
    let resources =
        |fixed| scope.resources(manifest).filter(move |resource| resource.is_fixed() == fixed);
    match list {
        List::Tools => pages(scope.tools(manifest).map(|tool| listing::tool(tool, shape)), size),
        List::Prompts => {
            pages(manifest.prompts.iter().map(|prompt| listing::prompt(prompt, shape)), size)
        }
        List::Resources | List::Templates => pages(
            resources(matches!(list, List::Resources)).map(|each| listing::resource(each, shape)),
            size,
        ),
    }
}

/// The number of the page that a request asks for.
pub fn cursor(request: &RpcRequest) -> Result<usize, RpcError> {
    let Some(raw) = request.params.cursor else { return Ok(0) };
    text(Some(raw))
        .and_then(|cursor| cursor.strip_prefix("page-")?.parse().ok())
        .ok_or_else(|| bad_cursor(request.edition))
}

fn bad_cursor(edition: &Edition) -> RpcError {
    RpcError::needs(edition, super::wire::INVALID_PARAMS, "a `cursor` that this server gave.")
}

pub fn add_next_cursor(fields: &mut Fields, page: usize, pages: usize) {
    if page + 1 < pages {
        fields.field("nextCursor", &format!("page-{}", page + 1));
    }
}

pub fn page(request: &RpcRequest, list: List, revision: Revision) -> Result<Served, RpcError> {
    let (edition, number) = (request.edition, cursor(request)?);
    let pages = edition.pages.0[list as usize][revision as usize]
        .get_or_init(|| prepare(edition, list, revision));
    let page = pages.get(number).ok_or_else(|| bad_cursor(edition))?;
    Ok(Served::Now(Outgoing::ending_with(request.id, page.clone())))
}
