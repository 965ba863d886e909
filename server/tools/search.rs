//! `rank_files` and `distill`.

use super::Workspace;
use crate::distill::{Packed, Request, TOKENIZER};
use crate::failure::Failure;
use crate::files::Selection;
use crate::rank::{Query, Ranked, Signals, rank};
use crate::spec::{
    ContextFile, DistillInput, DistillInputMode as Mode, DistillOutput, DistillOutputMetadata,
    Explanation, Patterns, RankFilesInput, RankFilesOutput, RankedFile,
};
use crate::store::Store;

fn selection(
    folder: String,
    include_tests: bool,
    include: &Option<Patterns>,
    exclude: &Option<Patterns>,
) -> Result<Selection, Failure> {
    let globs = |field, patterns: &Option<Patterns>| {
        Selection::globs(patterns.as_deref().unwrap_or_default()).map_err(|error| {
            Failure::Needs(field, format!("must hold valid globs ({})", error.kind()))
        })
    };
    Ok(Selection {
        folder,
        include_tests,
        include: globs("include_patterns", include)?,
        exclude: globs("exclude_patterns", exclude)?,
    })
}

/// Further digits would only cost the reader tokens.
fn rounded(score: f32) -> f64 {
    (f64::from(score) * 1e4).round() / 1e4
}

pub fn rank_files(
    mut workspace: Workspace,
    input: &RankFilesInput,
) -> Result<RankFilesOutput, Failure> {
    let folder = workspace.locate(&input.path)?;
    let selection =
        selection(folder, input.include_tests, &input.include_patterns, &input.exclude_patterns)?;
    workspace.refresh(input.include_git)?;
    let query = Query::new(&input.prompt);
    let signals = Signals { git: input.include_git, centrality: true, dependencies: false };
    let ranking = rank(workspace.index, &query, &selection, signals);
    let describe = |file: &Ranked| RankedFile {
        path: file.document.path.clone(),
        score: rounded(file.score.total()),
        explanation: input.explain.then(|| explain(file, &query)),
    };
    Ok(RankFilesOutput {
        files: ranking.files.iter().take(input.top_n as usize).map(describe).collect(),
        files_scanned: ranking.scanned as u64,
        skipped: workspace.skipped(&selection.folder),
    })
}

fn explain(Ranked { document, score, .. }: &Ranked, query: &Query) -> Explanation {
    let is_held = |term| document.occurrences(term).in_text > 0 || document.has_in_path(term);
    Explanation {
        text: rounded(score.text),
        definitions: rounded(score.definitions),
        path: rounded(score.path),
        history: rounded(score.history),
        activity: rounded(score.activity),
        imports: rounded(score.imports),
        kind_weight: rounded(score.kind_weight),
        matched: query
            .terms
            .iter()
            .filter(|wanted| is_held(wanted.term))
            .map(|wanted| wanted.word.clone())
            .collect(),
    }
}

pub fn distill(
    mut workspace: Workspace,
    store: &Store,
    input: &DistillInput,
) -> Result<DistillOutput, Failure> {
    let folder = workspace.locate(&input.path)?;
    let selection =
        selection(folder, input.include_tests, &input.include_patterns, &input.exclude_patterns)?;
    let (principles, pins) = store.read(|tables| {
        let session = input.session.as_deref().map(|name| tables.session(name)).transpose()?;
        Ok((tables.principles()?, session.map(|session| session.pinned_files).unwrap_or_default()))
    })?;
    let signals = Signals {
        git: input.include_git && input.mode != Mode::Fast,
        centrality: input.mode != Mode::Fast,
        dependencies: input.mode == Mode::Thorough,
    };
    workspace.refresh(signals.git)?;
    let ranking = rank(workspace.index, &Query::new(&input.prompt), &selection, signals);
    let request = Request {
        format: input.format,
        budget: input.max_tokens as usize,
        principles: &principles,
        pins: &pins,
        list_commits: signals.git,
    };
    let distilled = crate::distill::distill(
        workspace.root,
        workspace.index,
        &ranking,
        &request,
        workspace.watcher,
    )?;
    let describe = |Packed { file, complete, .. }: &Packed| ContextFile {
        path: file.document.path.clone(),
        score: rounded(file.score),
        pinned: file.pinned,
        complete: *complete,
    };
    let files: Vec<_> = distilled.files.iter().map(describe).collect();
    let metadata = DistillOutputMetadata {
        tokenizer: TOKENIZER.into(),
        files_scanned: ranking.scanned as u64,
        files_matched: ranking.files.len() as u64,
        principles: principles.len() as u64,
        omitted_pins: pins
            .into_iter()
            .filter(|pin| files.iter().all(|file| file.path != *pin))
            .collect(),
        skipped: workspace.skipped(&selection.folder),
    };
    Ok(DistillOutput {
        context: distilled.context,
        token_count: distilled.tokens as u64,
        files,
        metadata,
    })
}
