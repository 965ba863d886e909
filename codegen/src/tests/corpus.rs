//! The rules on real servers' tools, scored against model-labelled judgements.

use super::{analyse_listing, reported, shared};
use crate::analysis::Analysis;
use crate::model::Demands;
use crate::report::Entry;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;

/// Each server's listing by its name, after `edit` has seen every tool.
fn servers(edit: fn(&mut Value)) -> BTreeMap<String, Analysis> {
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let path = entry.unwrap().path();
        let mut listing: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        listing["tools"].as_array_mut().unwrap().iter_mut().for_each(edit);
        (path.file_stem().unwrap().to_string_lossy().into_owned(), analyse_listing(&listing))
    };
    fs::read_dir(shared().join("corpus/tools")).unwrap().map(read).collect()
}

#[derive(Default)]
struct Score {
    right: u32,
    false_alarms: u32,
    misses: u32,
}

impl Score {
    fn count(&mut self, case: &str, is_flagged: bool, is_faulty: bool) {
        match (is_flagged, is_faulty) {
            (true, true) => self.right += 1,
            (true, false) => self.false_alarms += 1,
            (false, true) => self.misses += 1,
            (false, false) => {}
        }
        if is_flagged != is_faulty {
            println!("{}: {case}", if is_flagged { "false alarm" } else { "miss" });
        }
    }

    fn share_against(&self, wrong: u32) -> f64 {
        f64::from(self.right) / f64::from(self.right + wrong)
    }
}

#[test]
#[ignore = "reads the corpus in TOOLCHARTER_SHARED"]
fn the_english_rules_agree_with_the_labels() {
    // `effect-matches` looks only at reads; no other rule here looks at the effect.
    let servers = servers(|tool| tool["annotations"]["readOnlyHint"] = true.into());
    let findings: BTreeMap<_, _> =
        servers.iter().map(|(name, all)| (&**name, reported(all))).collect();
    let mut scores: BTreeMap<&str, Score> = BTreeMap::new();
    for line in fs::read_to_string(shared().join("corpus/labels.jsonl")).unwrap().lines() {
        let label: Value = serde_json::from_str(line).unwrap();
        let (server, tool) = (label["server"].as_str().unwrap(), label["tool"].as_str().unwrap());
        let found = |rule: &'static str| {
            let is_it = move |at: &&Entry| at.rule == rule && at.subject.as_deref() == Some(tool);
            findings[server].iter().filter(is_it)
        };
        for (rule, key, fault) in [
            ("title-imperative", "title_imperative", false),
            ("description-declarative", "description_declarative", false),
            ("description-commands", "commands_caller", true),
            ("effect-matches", "writes", true),
        ] {
            if let Some(judged) = label[key].as_bool() {
                let case = format!("{rule} {server} {tool}");
                scores.entry(rule).or_default().count(
                    &case,
                    found(rule).count() > 0,
                    judged == fault,
                );
            }
        }
        // The labels cover top-level arguments only.
        let rule = "boolean-polarity";
        let flagged: Vec<_> = found(rule).filter_map(|at| at.parameter.as_deref()).collect();
        let negative: Vec<_> = label["negative_booleans"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(Value::as_str)
            .collect();
        let unlabelled =
            flagged.iter().filter(|path| !path.contains('.') && !negative.contains(path));
        for name in negative.iter().chain(unlabelled) {
            let (case, score) = (format!("{rule} {server} {tool} {name}"), scores.entry(rule));
            score.or_default().count(&case, flagged.contains(name), negative.contains(name));
        }
    }
    assert_eq!(scores.len(), 5);
    let mut short = Vec::new();
    for (rule, score @ Score { right, false_alarms, misses }) in &scores {
        let (precision, recall) =
            (score.share_against(*false_alarms), score.share_against(*misses));
        println!(
            "| `{rule}` | {right} | {false_alarms} | {misses} | {precision:.3} | {recall:.3} |"
        );
        if *rule != "effect-matches" && !(precision >= 0.95 && recall >= 0.90) {
            short.push(rule);
        }
    }
    assert!(short.is_empty(), "{short:?}");
}

#[test]
#[ignore = "reads the corpus in TOOLCHARTER_SHARED"]
fn no_real_server_is_accused_of_a_leak_or_an_attack() {
    let mut counts = BTreeMap::new();
    for analysis in servers(|_| {}).values() {
        analysis.findings.iter().for_each(|finding| *counts.entry(finding.rule).or_insert(0) += 1);
        assert!(crate::cli::diff::between(&analysis.spec, &analysis.spec).is_empty());
    }
    println!("{counts:#?}");
    for rule in ["no-secrets", "no-personal-data", "injected-instructions", "hidden-unicode"] {
        assert_eq!(counts.get(rule), None, "{rule}");
    }
}

#[test]
#[ignore = "reads the design's spec in TOOLCHARTER_SHARED"]
fn the_webhooks_spec_lacks_only_a_preview() {
    let folder = shared().join("design/webhooks/spec");
    let analysis = Analysis::of_folder(&folder, &Demands::default()).unwrap();
    let found: Vec<_> = analysis.findings.iter().map(|each| (each.rule, each.level)).collect();
    assert_eq!(found, [("question-informative", crate::finding::Level::Warns)]);
    assert_eq!(analysis.spec.tools.len(), 3);
}
