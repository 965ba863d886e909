//! `examine`.

use super::{Workspace, top};
use crate::failure::Failure;
use crate::files::below;
use crate::files::language::Kind;
use crate::index::Document;
use crate::spec::{
    ExamineInput, ExamineOutput, ExamineOutputHotSpotsItem as HotSpot,
    ExamineOutputMostImportedItem as Imported, Share,
};
use std::collections::BTreeMap;

pub fn examine(mut workspace: Workspace, input: &ExamineInput) -> Result<ExamineOutput, Failure> {
    let folder = workspace.locate(&input.path)?;
    workspace.refresh(true)?;
    let index = &*workspace.index;
    let is_inside = |document: &Document| below(&folder, &document.path).is_some();
    let documents: Vec<&Document> = index
        .documents
        .iter()
        .map(|document| &**document)
        .filter(|document| is_inside(document))
        .collect();

    let shares = |group_of: &dyn Fn(&Document) -> Option<&str>| {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for &document in &documents {
            if let Some(group) = group_of(document) {
                groups.entry(group).or_default().push(document);
            }
        }
        top(groups.iter().map(|(name, documents)| share(name, documents)), input.top_n, |share| {
            share.lines
        })
    };
    let imported = (index.documents.iter().zip(&index.graph.importers))
        .filter(|&(document, &importers)| importers > 0 && is_inside(document))
        .map(|(document, &importers)| Imported {
            path: document.path.clone(),
            importers: importers as u64,
        });
    let changed =
        documents.iter().filter(|document| document.kind == Kind::Source).filter_map(|document| {
            let past = index.history.of(&document.path)?;
            let heat = f64::from(past.activity) * (document.lines as f64).sqrt();
            let spot = HotSpot {
                path: document.path.clone(),
                commits: past.commits.len() as u64,
                lines: document.lines as u64,
                definitions: document.definitions as u64,
            };
            Some(((heat * 1e6) as u64, spot))
        });
    Ok(ExamineOutput {
        total: share(if folder.is_empty() { "." } else { &folder }, &documents),
        languages: shares(&|document| Some(document.language.name)),
        folders: shares(&|document| subfolder(&folder, &document.path)),
        largest_files: shares(&|document| Some(&document.path)),
        most_imported: top(imported, input.top_n, |file| file.importers),
        hot_spots: top(changed, input.top_n, |(heat, _)| *heat)
            .into_iter()
            .map(|(_, spot)| spot)
            .collect(),
        skipped: workspace.skipped(&folder),
    })
}

/// The folder directly below `folder` that holds `path`.
fn subfolder<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let (_, deeper) = below(folder, path)?.split_once('/')?;
    Some(&path[..path.len() - deeper.len() - 1])
}

fn share(name: &str, documents: &[&Document]) -> Share {
    Share {
        name: name.into(),
        files: documents.len() as u64,
        lines: documents.iter().map(|document| document.lines as u64).sum(),
        bytes: documents.iter().map(|document| document.bytes as u64).sum(),
    }
}
