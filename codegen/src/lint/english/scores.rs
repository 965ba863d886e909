//! Precision and recall on the hard phrases in `tests/phrases`, which are model-labelled.

use super::{Context, is_imperative, is_imperative_on, negation};
use std::path::Path;

/// Prints a row for the manual, and returns the precision and the recall of `objects`.
fn score(file: &str, label: &str, objects: impl Fn(&[&str]) -> bool) -> (f64, f64) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/phrases").join(file);
    let text = std::fs::read_to_string(path.with_extension("tsv")).unwrap();
    let (mut found, mut false_alarms, mut missed) = (0.0, 0.0, 0.0);
    for line in text.lines() {
        let fields: Vec<_> = line.split('\t').collect();
        let is_faulty = matches!(fields[0], "other" | "negative");
        match (objects(&fields[1..]), is_faulty) {
            (true, true) => found += 1.0,
            (true, false) => false_alarms += 1.0,
            (false, true) => missed += 1.0,
            (false, false) => {}
        }
        // Nobody is to learn from the errors on the other half.
        if objects(&fields[1..]) != is_faulty && file.ends_with("tuning") && label.is_empty() {
            println!("wrong: {line}");
        }
    }
    let (precision, recall) = (found / (found + false_alarms), found / (found + missed));
    println!(
        "| {file} {label} | {found} | {false_alarms} | {missed} | {precision:.3} | {recall:.3} |"
    );
    (precision, recall)
}

/// Returns the precision and the recall for titles, and then for booleans.
fn scores(half: &str) -> [(f64, f64); 2] {
    let titles = format!("titles-{half}");
    let on_its_tool = |fields: &[&str]| {
        !is_imperative_on(
            fields[0],
            Context { name: fields[1], description: fields[2], writes: false },
        )
    };
    score(&titles, "alone", |fields| !is_imperative(fields[0]));
    [
        score(&titles, "", on_its_tool),
        score(&format!("booleans-{half}"), "", |fields| negation(fields[0]).is_some()),
    ]
}

fn assert_reaches((precision, recall): (f64, f64), least: (f64, f64)) {
    assert!(precision >= least.0 && recall >= least.1, "{precision:.3} and {recall:.3}");
}

#[test]
fn the_half_that_the_rules_were_tuned_on() {
    scores("tuning").into_iter().for_each(|score| assert_reaches(score, (0.97, 0.90)));
}

/// More titles are missed here than where the rule was tuned. The bound is the manual's recall.
#[test]
fn the_held_out_half() {
    let [titles, booleans] = scores("held-out");
    assert_reaches(titles, (0.97, 0.897));
    assert_reaches(booleans, (0.97, 0.90));
}
