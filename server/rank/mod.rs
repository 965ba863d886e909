//! Scores files against a prompt.

mod query;

pub use query::Query;

use crate::files::Selection;
use crate::files::language::Kind;
use crate::git::History;
use crate::index::terms::Term;
use crate::index::{Document, Index};

/// BM25's `k1` and `b`. Length counts for less than in prose: a long file is changed more often.
const SATURATION: f32 = 2.0;
const LENGTH_PENALTY: f32 = 0.6;

/// What a term adds in each field, beside 1 for the text.
const DEFINITION: f32 = 0.4;
const FILE_NAME: f32 = 1.0;
const FOLDER: f32 = 0.3;

/// The most that each other signal adds, beside 1 for the best match of words.
const NAMED_FILE: f32 = 0.6;
const SCOPE: f32 = 0.2;
const HISTORY: f32 = 0.35;
const ACTIVITY: f32 = 0.2;
const CENTRALITY: f32 = 0.05;
const IMPORTED_BY_LEADER: f32 = 0.2;
const LEADERS: usize = 5;

#[derive(Clone, Copy)]
pub struct Signals {
    pub git: bool,
    pub centrality: bool,
    /// Whether the best files pass some of their score to what they import.
    pub dependencies: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Score {
    pub text: f32,
    pub definitions: f32,
    pub path: f32,
    pub history: f32,
    pub activity: f32,
    pub imports: f32,
    pub kind_weight: f32,
}

impl Score {
    fn words(&self) -> f32 {
        self.text + self.definitions + self.path
    }

    pub fn total(&self) -> f32 {
        (self.words() + self.history + self.activity + self.imports) * self.kind_weight
    }
}

pub struct Ranked<'a> {
    position: usize,
    pub document: &'a Document,
    pub score: Score,
}

pub struct Ranking<'a> {
    /// The files that match, best first.
    pub files: Vec<Ranked<'a>>,
    pub scanned: usize,
    /// Each term of the query, and how much a match of it tells.
    pub clues: Vec<(Term, f32)>,
}

pub fn rank<'a>(
    index: &'a Index,
    query: &Query,
    selection: &Selection,
    signals: Signals,
) -> Ranking<'a> {
    let mut files: Vec<_> = (index.documents.iter().enumerate())
        .filter(|(_, document)| selection.admits(&document.path, document.kind))
        .map(|(position, document)| Ranked { position, document, score: Score::default() })
        .collect();
    let scanned = files.len();
    let clues = score_words(&mut files, query);
    if signals.git {
        score_history(&mut files, query, &index.history);
    }
    let (about_tests, about_docs) =
        (query.mentions(&["test"]), query.mentions(&["docs", "documentation", "readme"]));
    for file in &mut files {
        let is_named = query.names(&file.document.path);
        file.score.path += if is_named { NAMED_FILE } else { 0.0 };
        let in_scope = query.scope.iter().filter(|&&term| file.document.has_in_path(term)).count();
        file.score.path += SCOPE * (in_scope as f32 / query.scope.len().max(1) as f32).powi(2);
        file.score.kind_weight = match file.document.kind {
            _ if is_named => 1.0,
            Kind::Source => 1.0,
            Kind::Test if about_tests => 0.85,
            Kind::Documentation if about_docs => 0.85,
            Kind::Support => 0.7,
            Kind::Test | Kind::Example | Kind::Documentation | Kind::Data => 0.5,
            Kind::Generated => 0.3,
        };
    }

    // What holds for a file whatever the prompt can order the matches, but makes none.
    let (mut matches, others): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| file.score.total() > 0.0);
    if signals.git {
        let activity = |file: &Ranked| {
            index.history.of(&file.document.path).map_or(0.0, |past| past.activity.ln_1p())
        };
        add_scaled(&mut matches, ACTIVITY, activity, |score| &mut score.activity);
    }
    if signals.centrality {
        let importers = |file: &Ranked| (index.graph.importers[file.position] as f32).ln_1p();
        add_scaled(&mut matches, CENTRALITY, importers, |score| &mut score.imports);
    }
    sort(&mut matches);
    if signals.dependencies {
        let mut passed = vec![0.0_f32; index.documents.len()];
        for leader in matches.iter().take(LEADERS) {
            for imported in index.graph.imported_by(leader.position) {
                passed[imported] = passed[imported].max(IMPORTED_BY_LEADER * leader.score.total());
            }
        }
        matches.extend(others.into_iter().filter(|file| passed[file.position] > 0.0));
        matches.iter_mut().for_each(|file| file.score.imports += passed[file.position]);
        sort(&mut matches);
    }
    Ranking { files: matches, scanned, clues }
}

fn sort(files: &mut [Ranked]) {
    files.sort_unstable_by(|a, b| {
        b.score.total().total_cmp(&a.score.total()).then(a.position.cmp(&b.position))
    });
}

/// BM25's inverse document frequency.
fn rarity(holders: usize, all: usize) -> f32 {
    (((all - holders) as f32 + 0.5) / (holders as f32 + 0.5)).ln_1p()
}

fn largest(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(f32::MIN_POSITIVE, f32::max)
}

/// Adds a signal to one part of each score, scaled so that its largest value gives `most`.
fn add_scaled(
    files: &mut [Ranked],
    most: f32,
    signal: impl Fn(&Ranked) -> f32,
    part: fn(&mut Score) -> &mut f32,
) {
    let values: Vec<_> = files.iter().map(signal).collect();
    let largest = largest(values.iter().copied());
    files
        .iter_mut()
        .zip(values)
        .for_each(|(file, value)| *part(&mut file.score) += most * (value / largest));
}

/// BM25 by field. Each field saturates alone, so that a file's name still counts when its text is
/// full of the word.
fn score_words(files: &mut [Ranked], query: &Query) -> Vec<(Term, f32)> {
    let sources = || files.iter().filter(|file| file.document.kind == Kind::Source);
    let mean = |lengths: Vec<usize>| {
        (lengths.iter().sum::<usize>() as f32 / lengths.len() as f32).max(1.0)
    };
    let usual_length = match sources().next() {
        Some(_) => mean(sources().map(|file| file.document.length).collect()),
        None => mean(files.iter().map(|file| file.document.length).collect()),
    };
    let mut clues = Vec::new();
    for wanted in &query.terms {
        let term = wanted.term;
        let found: Vec<_> = files.iter().map(|file| file.document.occurrences(term)).collect();
        let holders = found.iter().filter(|found| found.in_text > 0).count();
        let in_paths = files.iter().filter(|file| file.document.has_in_path(term)).count();
        let weight = wanted.weight * rarity(holders.max(in_paths), files.len());
        let path_weight = wanted.weight * rarity(in_paths, files.len());
        for (Ranked { document, score, .. }, found) in files.iter_mut().zip(found) {
            let length =
                1.0 - LENGTH_PENALTY + LENGTH_PENALTY * document.length as f32 / usual_length;
            let saturated = |count: u16, half: f32| f32::from(count) / (f32::from(count) + half);
            score.text += weight * saturated(found.in_text, SATURATION * length);
            score.definitions += DEFINITION * weight * saturated(found.in_definitions, length);
            let field = match (
                document.name_terms.contains(&term),
                document.folder_terms.contains(&term),
            ) {
                (true, _) => FILE_NAME / (document.name_terms.len() as f32).sqrt(),
                (false, true) => FOLDER,
                (false, false) => 0.0,
            };
            // A word may be common in code and still single out a path.
            score.path += field * weight.midpoint(path_weight);
        }
        clues.push((term, weight));
    }
    let best = largest(files.iter().map(|file| file.score.words()));
    for Ranked { score, .. } in files {
        (score.text, score.definitions, score.path) =
            (score.text / best, score.definitions / best, score.path / best);
    }
    clues
}

/// A task tends to touch the files that commits with like subjects touched.
fn score_history(files: &mut [Ranked], query: &Query, history: &History) {
    let mut likeness = vec![0.0_f32; history.subjects.len()];
    for wanted in &query.terms {
        let holders: Vec<_> = (0..likeness.len())
            .filter(|&commit| history.subjects[commit].contains(&wanted.term))
            .collect();
        let weight = wanted.weight * rarity(holders.len(), likeness.len());
        holders.into_iter().for_each(|commit| likeness[commit] += weight);
    }
    // Squared, so that one close subject outweighs many that share a word.
    let evidence = |&commit: &usize| likeness[commit].powi(2) * history.commits[commit].focus();
    let signal = |file: &Ranked| {
        history
            .of(&file.document.path)
            .map_or(0.0, |past| past.commits.iter().map(evidence).sum::<f32>().sqrt())
    };
    add_scaled(files, HISTORY, signal, |score| &mut score.history);
}
