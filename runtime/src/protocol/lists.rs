//! The answers that never change while a process runs, each serialised once.

use super::message::text;
use super::methods::{Request, Served};
use super::revision::Revision;
use super::wire::{Answer, Failure, Fields};
use crate::server::Core;
use serde::Serialize;
use serde_json::json;
use std::sync::{Arc, OnceLock};
use toolcharter_common::listing;

/// How long a client may keep what only a restart changes.
pub const FRESH_MILLISECONDS: u32 = 60_000;

#[derive(Clone, Copy)]
pub enum List {
    Tools,
    Prompts,
    Resources,
    Templates,
}

/// An answer from its id on.
type Page = Arc<[u8]>;

#[derive(Default)]
pub struct PreparedAnswers {
    signature: OnceLock<String>,
    /// By list and revision.
    pages: [[OnceLock<Vec<Page>>; 5]; 4],
}

impl PreparedAnswers {
    /// The `_meta` field with which a result names its server.
    pub(super) fn signature(&self, core: &Core) -> &str {
        self.signature.get_or_init(|| {
            let info = json!({ "name": core.manifest.name, "version": core.version });
            format!(r#""_meta":{{"io.modelcontextprotocol/serverInfo":{info}}}"#)
        })
    }
}

fn prepare(core: &Core, list: List, revision: Revision) -> Vec<Page> {
    let key = [r#""tools":"#, r#""prompts":"#, r#""resources":"#, r#""resourceTemplates":"#]
        [list as usize];
    let mut arrays = serialise(core, list, revision);
    arrays.extend(arrays.is_empty().then(|| "[]".into()));
    let page = |(number, array): (usize, &String)| {
        Fields::shared(|fields| {
            add_next_cursor(fields.raw(key).more(array), number, arrays.len());
            fields.cacheable(revision, FRESH_MILLISECONDS).complete(core, revision)
        })
    };
    arrays.iter().enumerate().map(page).collect()
}

/// The JSON array of each page.
fn serialise(core: &Core, list: List, revision: Revision) -> Vec<String> {
    fn pages<T: Serialize>(entries: impl Iterator<Item = T>, size: usize) -> Vec<String> {
        let entries: Vec<_> = entries.collect();
        entries.chunks(size).map(|page| serde_json::to_string(page).unwrap_or_default()).collect()
    }
    let (manifest, scope, shape, size) =
        (&core.manifest, &core.options.scope, revision.shape(), core.manifest.limits.page_size);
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
pub fn cursor(request: &Request) -> Result<usize, Failure> {
    let Some(raw) = request.params.cursor else { return Ok(0) };
    text(Some(raw))
        .and_then(|cursor| cursor.strip_prefix("page-")?.parse().ok())
        .ok_or_else(|| bad_cursor(request.core()))
}

fn bad_cursor(core: &Core) -> Failure {
    Failure::needs(core, super::wire::INVALID_PARAMS, "a `cursor` that this server gave.")
}

pub fn add_next_cursor(fields: &mut Fields, page: usize, pages: usize) {
    if page + 1 < pages {
        fields.field("nextCursor", &format!("page-{}", page + 1));
    }
}

pub fn page(request: &Request, list: List, revision: Revision) -> Result<Served, Failure> {
    let (core, number) = (request.core(), cursor(request)?);
    let pages = core.prepared_answers.pages[list as usize][revision as usize]
        .get_or_init(|| prepare(core, list, revision));
    let page = pages.get(number).ok_or_else(|| bad_cursor(core))?;
    Ok(Served::Now(Answer::ending_with(request.id, page.clone())))
}
