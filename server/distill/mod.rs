//! Packs the best files into a token budget.

mod excerpt;
mod fit;
mod markup;
mod tokens;

pub use tokens::TOKENIZER;

use crate::failure::Failure;
use crate::files::Root;
use crate::git::History;
use crate::index::{Document, Index};
use crate::rank::Ranking;
use crate::spec::{DistillInputFormat as Format, Principle};
use crate::work::Watcher;
use fit::Fitter;

/// A file that scores under this share of the best is not worth its tokens.
const WEAKEST_MATCH: f32 = 0.1;
const MOST_FILES: usize = 500;
/// Packing ends after this many files in a row, or chunks of a file, found no room.
const MOST_MISSES: usize = 5;
const MOST_COMMITS: usize = 5;
/// The commits get at most one part in this many of the budget.
const COMMIT_SHARE: usize = 20;
/// A file may always take this much of what is left, so that a small budget is not all crumbs.
const USEFUL_TOKENS: usize = 400;

pub struct Request<'a> {
    pub format: Format,
    pub budget: usize,
    pub principles: &'a [Principle],
    pub pins: &'a [String],
    pub list_commits: bool,
}

pub struct Candidate<'a> {
    pub document: &'a Document,
    pub score: f32,
    pub pinned: bool,
}

pub struct Packed<'a> {
    pub file: Candidate<'a>,
    pub complete: bool,
    rendered: String,
}

pub struct Distilled<'a> {
    pub context: String,
    pub tokens: usize,
    pub files: Vec<Packed<'a>>,
}

pub fn distill<'a>(
    root: &Root,
    index: &'a Index,
    ranking: &Ranking<'a>,
    request: &Request,
    watcher: &dyn Watcher,
) -> Result<Distilled<'a>, Failure> {
    let Request { format, budget, principles, .. } = *request;
    let frame = tokens::count(&markup::document(format, principles, &[" "], &[]));
    let mut left = budget.checked_sub(frame).ok_or_else(|| {
        Failure::Needs(
            "max_tokens",
            format!("must be at least {frame}, for the markup and the principles"),
        )
    })?;
    let has_commits = request.list_commits && !index.history.commits.is_empty();
    left -= if has_commits { (left / COMMIT_SHARE).min(MOST_COMMITS * 50) } else { 0 };

    let candidates = candidates(index, ranking, request.pins);
    let mut wanted_later: Vec<_> =
        candidates.iter().rev().map(|file| (file.pinned, estimate(file.document))).collect();
    let mut fitter = Fitter::new(format, &ranking.clues);
    let (mut files, mut misses) = (Vec::new(), 0);
    for file in candidates {
        watcher.check()?;
        wanted_later.pop();
        if misses >= MOST_MISSES && !file.pinned {
            break;
        }
        let peers = wanted_later
            .iter()
            .filter(|(pinned, _)| *pinned == file.pinned)
            .map(|(_, tokens)| *tokens);
        let room = left - kept_for_later(file.pinned, left, peers);
        let Ok(text) = root.read(&file.document.path) else { continue };
        misses += 1;
        if let Some(fitted) = fitter.fit(&file.document.path, &text, room) {
            (left, misses) = (left - fitted.tokens, 0);
            files.push(Packed { file, complete: fitted.complete, rendered: fitted.rendered });
        }
    }

    let mut commits =
        if has_commits { latest_commits(format, &index.history, &files) } else { Vec::new() };
    // Tokens merge across the joints, so only a count of the whole is proof.
    loop {
        watcher.check()?;
        let rendered: Vec<_> = files.iter().map(|packed| &*packed.rendered).collect();
        let context = markup::document(format, principles, &rendered, &commits);
        let tokens = tokens::count(&context);
        if tokens <= budget {
            return Ok(Distilled { context, tokens, files });
        }
        if commits.pop().is_none() && files.pop().is_none() {
            return Err(Failure::Needs("max_tokens", format!("must be at least {tokens}")));
        }
    }
}

fn candidates<'a>(index: &'a Index, ranking: &Ranking<'a>, pins: &[String]) -> Vec<Candidate<'a>> {
    let score_of = |path| {
        ranking
            .files
            .iter()
            .find(|file| &file.document.path == path)
            .map_or(0.0, |file| file.score.total())
    };
    let pinned = pins.iter().filter_map(|path| {
        Some(Candidate { document: index.document(path)?, score: score_of(path), pinned: true })
    });
    let weakest = ranking.files.first().map_or(0.0, |best| best.score.total() * WEAKEST_MATCH);
    let matches = (ranking.files.iter().take(MOST_FILES))
        .filter(|file| file.score.total() >= weakest && !pins.contains(&file.document.path))
        .map(|file| Candidate {
            document: file.document,
            score: file.score.total(),
            pinned: false,
        });
    pinned.chain(matches).collect()
}

/// Errs on the high side, markup included.
fn estimate(document: &Document) -> usize {
    (document.bytes + document.path.len()) / 3 + 30
}

/// What a file must leave for the peers after it. Pins share alike, and a match takes up to half.
fn kept_for_later(pinned: bool, left: usize, peers: impl Iterator<Item = usize> + Clone) -> usize {
    if pinned {
        let share = left / (peers.clone().count() + 1);
        peers.map(|wanted| wanted.min(share)).sum()
    } else {
        peers.sum::<usize>().min(left / 2).min(left.saturating_sub(USEFUL_TOKENS))
    }
}

fn latest_commits(format: Format, history: &History, files: &[Packed]) -> Vec<String> {
    let latest = files
        .iter()
        .take(MOST_COMMITS)
        .filter_map(|packed| history.of(&packed.file.document.path)?.commits.first());
    let ages: std::collections::BTreeSet<_> = latest.collect();
    ages.into_iter().map(|&age| markup::commit(format, &history.commits[age])).collect()
}
