//! `chronicle`.

use super::{Workspace, top};
use crate::failure::Failure;
use crate::files::PathError;
use crate::git::{self, Commit, Range};
use crate::spec::{
    ChronicleInput, ChronicleOutput, ChronicleOutputAuthorsItem as Author,
    ChronicleOutputCommitsItem as Summary, FileChanges,
};
use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};
use std::cmp::Reverse;
use std::collections::BTreeMap;

const MOST_COMMITS: usize = 10_000;

pub fn chronicle(workspace: Workspace, input: &ChronicleInput) -> Result<ChronicleOutput, Failure> {
    let Workspace { root, watcher, .. } = workspace;
    let refuse = |error| Failure::of_path(&input.path, error);
    let path = root.normalize(&input.path).map_err(refuse)?;
    let bound = |field, text: &Option<String>, time| {
        let demand = || {
            Failure::Needs(
                field,
                "must be a day (`2025-01-31`), a timestamp or an age (`2 weeks`)".into(),
            )
        };
        text.as_deref().map(|text| moment(text.trim(), time).ok_or_else(demand)).transpose()
    };
    let (since, until) =
        (bound("since", &input.since, Time::MIN)?, bound("until", &input.until, Time::MAX)?);
    if since.zip(until).is_some_and(|(since, until)| until < since) {
        return Err(Failure::Needs("until", "must not be before `since`".into()));
    }
    let log = |range| git::log(root, &range, watcher)?.ok_or(Failure::HistoryUnavailable);
    match root.existing(&path) {
        Ok(_) => {}
        // A path that is gone may still have a history.
        Err(PathError::Missing)
            if !log(Range { path: &path, most: 1, ..Range::default() })?.is_empty() => {}
        Err(error) => return Err(refuse(error)),
    }
    let mut commits = log(Range { path: &path, since, until, most: MOST_COMMITS + 1 })?;
    let complete = commits.len() <= MOST_COMMITS;
    commits.truncate(MOST_COMMITS);
    // Git lists a commit before its parent, even where the parent has the later date.
    commits.sort_by_key(|commit| Reverse(commit.time));

    let authors = tally(commits.iter().map(|commit| &commit.author), input.top_n);
    let files = tally(commits.iter().flat_map(|commit| &commit.paths), input.top_n);
    Ok(ChronicleOutput {
        commit_count: commits.len() as u64,
        complete,
        commits: commits.iter().take(input.top_n as usize).map(summary).collect(),
        authors: authors.map(|(name, commits)| Author { name, commits }).collect(),
        files: files.map(|(path, commits)| FileChanges { path, commits }).collect(),
    })
}

/// Parsed here, since git takes any text for a date. A bare day stands for its `time`.
fn moment(text: &str, time: Time) -> Option<Timestamp> {
    let day =
        || Date::strptime("%F", text).ok()?.to_datetime(time).to_zoned_datetime(TimeZone::UTC).ok();
    let age = || {
        Timestamp::now()
            .to_zoned_datetime(TimeZone::UTC)
            .checked_sub(text.parse::<Span>().ok()?.abs())
            .ok()
    };
    text.parse().ok().or_else(|| Some(day().or_else(age)?.timestamp()))
}

/// The commonest texts, each with its count.
fn tally<'a>(
    texts: impl Iterator<Item = &'a String>,
    most: u64,
) -> impl Iterator<Item = (String, u64)> {
    let mut counts = BTreeMap::<_, u64>::new();
    texts.for_each(|text| *counts.entry(text).or_default() += 1);
    top(counts, most, |(_, count)| *count).into_iter().map(|(text, count)| (text.clone(), count))
}

fn summary(commit: &Commit) -> Summary {
    Summary {
        id: commit.id.clone(),
        date: commit.date(),
        author: commit.author.clone(),
        subject: commit.subject.clone(),
        files_changed: commit.paths.len() as u64,
    }
}
