//! The answers that never change within an edition, each serialised once.

use super::Edition;
use super::message::text;
use super::methods::{RpcRequest, Served};
use super::revision::Revision;
use super::wire::{Fields, Outgoing, RpcError};
use crate::gate::Offer;
use serde::Serialize;
use std::sync::{Arc, OnceLock};
use toolcharter_common::listing;
use toolcharter_common::manifest::Manifest;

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

/// The pages of one offer by list and revision, each made on first use.
#[derive(Default)]
struct Pages([[OnceLock<Vec<Page>>; Revision::ALL.len()]; List::COUNT]);

#[derive(Default)]
pub struct PageCache {
    of_whole_offer: Pages,
    /// By which of the edition's scopes a token has.
    #[cfg(feature = "oauth")]
    of_parts: std::sync::Mutex<std::collections::HashMap<Vec<bool>, Arc<Pages>>>,
}

impl PageCache {
    /// `None` for a request that has every scope.
    #[cfg(feature = "oauth")]
    fn of_part(&self, request: &RpcRequest) -> Option<Arc<Pages>> {
        const MOST_PARTS: usize = 16;
        let held = request.extensions.permissions();
        let has: Vec<bool> = request.edition.scopes.iter().map(|id| held.include(id)).collect();
        if !has.contains(&false) {
            return None;
        }
        let mut parts = crate::util::lock(&self.of_parts);
        if parts.len() >= MOST_PARTS && !parts.contains_key(&has) {
            parts.clear();
        }
        Some(parts.entry(has).or_default().clone())
    }
}

fn prepare(edition: &Edition, offer: Offer, list: List, revision: Revision) -> Vec<Page> {
    let mut arrays = serialise(&edition.manifest, offer, list, revision);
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
fn serialise(manifest: &Manifest, offer: Offer, list: List, revision: Revision) -> Vec<String> {
    fn pages<T: Serialize>(entries: impl Iterator<Item = T>, size: usize) -> Vec<String> {
        let entries: Vec<_> = entries.collect();
        entries.chunks(size).map(|page| serde_json::to_string(page).unwrap_or_default()).collect()
    }
    let (shape, size) = (revision.shape(), manifest.limits.page_size);
    let resources =
        |fixed| offer.resources(manifest).filter(move |resource| resource.is_fixed() == fixed);
    match list {
        List::Tools => pages(offer.tools(manifest).map(|tool| listing::tool(tool, shape)), size),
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
    let cached = &edition.pages.of_whole_offer;
    #[cfg(feature = "oauth")]
    let of_part = edition.pages.of_part(request);
    #[cfg(feature = "oauth")]
    let cached = of_part.as_deref().unwrap_or(cached);
    let pages = cached.0[list as usize][revision as usize]
        .get_or_init(|| prepare(edition, request.offer(), list, revision));
    let page = pages.get(number).ok_or_else(|| bad_cursor(edition))?;
    Ok(Served::Now(Outgoing::ending_with(request.id, page.clone())))
}
