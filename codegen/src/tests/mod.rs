//! Tests that take a spec through every layer, in memory.

mod build_script;
mod corpus;
mod diff;
mod editor;
mod limits;
mod mutations;
mod pitfalls;
mod reference;
mod release;
mod rules;
mod secrets;

use crate::analysis::Analysis;
use crate::cli::input;
use crate::finding::Findings;
use crate::model::Demands;
use crate::report::{Entry, entries};
use crate::source::Sources;
use std::path::{Path, PathBuf};

/// A spec with no finding. Each file starts with `# path`, as the rules' examples do.
pub const CLEAN: &str = "\
# server.yaml
spec_version: 1
name: webhooks
description: Shows webhook deliveries.
audience: People who operate receivers.
distribution: { install: cargo install webhooks, update: cargo install --force webhooks }
use_cases: { review: See what was delivered. }
permissions: { \"deliveries:read\": Read deliveries. }
# tools/example.yaml
name: list_deliveries
title: List deliveries
description: Lists the deliveries, newest first.
use_cases: [review]
permissions: [\"deliveries:read\"]
effect: read
";

/// A spec with no finding that uses most of the format.
pub const FULL: &str = include_str!("full.txt");

/// Splits at the `# path` lines.
pub fn files(text: &str) -> Vec<(String, String)> {
    let mut files: Vec<(String, String)> = Vec::new();
    for line in text.lines() {
        match line.strip_prefix("# ").filter(|path| path.ends_with(".yaml")) {
            Some(path) => files.push((path.into(), String::new())),
            None => files.last_mut().expect("a `# path` line").1.extend([line, "\n"]),
        }
    }
    files
}

/// Completes each document of `example` with the top-level keys of the clean spec that it lacks.
/// Its own lines keep their numbers.
pub fn overlaid(example: &str) -> Vec<(String, String)> {
    let (mut all, clean) = (files(example), files(CLEAN));
    for (path, base) in clean {
        let Some((_, text)) = all.iter_mut().find(|(own, _)| *own == path) else {
            all.push((path, base));
            continue;
        };
        let completed = text.split("---\n").map(|document| {
            let is_missing = |line: &&str| {
                let key = &line[..=line.find(':').unwrap()];
                !document.lines().any(|own| own.starts_with(key))
            };
            base.lines().filter(is_missing).fold(document.to_owned(), |all, line| all + line + "\n")
        });
        *text = completed.collect::<Vec<_>>().join("---\n");
    }
    all.sort();
    all
}

pub fn analyse_files<T: Into<Vec<u8>>>(files: impl IntoIterator<Item = (String, T)>) -> Analysis {
    let (mut sources, mut findings) = (Sources::default(), Findings::default());
    for (path, bytes) in files {
        sources.add(path, Ok(bytes.into()), &mut findings);
    }
    Analysis::of_sources(sources, findings, &Demands::default())
}

pub fn analyse(example: &str) -> Analysis {
    analyse_files(overlaid(example))
}

pub fn analyse_listing(listing: &serde_json::Value) -> Analysis {
    let bytes = format!("{listing:#}").into_bytes();
    input::analyse_listing(Path::new("tools.json"), bytes, None, &Demands::default()).unwrap()
}

pub fn reported(analysis: &Analysis) -> Vec<Entry> {
    entries(&analysis.sources, &analysis.findings)
}

/// Every finding on a line.
pub fn lines(analysis: &Analysis) -> Vec<String> {
    reported(analysis).iter().map(Entry::to_string).collect()
}

fn shared() -> PathBuf {
    std::env::var_os("TOOLCHARTER_SHARED").expect("TOOLCHARTER_SHARED is not set").into()
}
