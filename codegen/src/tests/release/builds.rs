//! The set of specs that stop a build only shrinks.

use crate::finding::Level;
use crate::lint::{self, Check, RULES, Rule};
use crate::model::Knowledge;
use crate::tests::{analyse, analyse_files, files, lines};

/// A rule that has learnt to object to every title.
fn objects_to_all(cx: &mut Check) {
    for about in cx.spec.abouts() {
        cx.report(&about.name, about.title.as_ref().unwrap().span, "no");
    }
}

const fn stricter(id: &'static str) -> Rule {
    Rule {
        id,
        guidance: None,
        level: Level::Blocks,
        concern: crate::lint::Concern::Wording,
        needs: Knowledge::Published,
        summary: "",
        reason: "",
        bad: "",
        good: "",
        check: Some(objects_to_all),
    }
}

#[test]
fn what_a_rule_learns_later_fails_lint_and_stops_no_build() {
    static IMPROVED: Rule = stricter("title-imperative");
    static ADDED: Rule = stricter("title-short");
    let levels = |rule, title| {
        let analysis = analyse(&format!("# tools/example.yaml\ntitle: {title}"));
        let findings = lint::apply(rule, &analysis.spec, &analysis.shapes);
        findings.iter().map(|finding| finding.level).collect::<Vec<_>>()
    };
    assert_eq!(levels(&IMPROVED, "Deliveries"), [Level::Blocks]);
    assert_eq!(levels(&IMPROVED, "Review queue"), [Level::Fails]);
    assert_eq!(levels(&ADDED, "Deliveries"), [Level::Fails]);
}

#[test]
fn only_the_loaders_released_rules_stop_a_build_unasked() {
    let of_loader = RULES.iter().filter(|rule| rule.check.is_none() && rule.level == Level::Blocks);
    assert_eq!(
        of_loader.map(|rule| rule.id).collect::<Vec<_>>(),
        ["yaml-syntax", "spec-format", "schema-valid", "schema-size", "path-variables"]
    );
}

#[test]
fn a_replaced_prefix_fails_lint_without_an_exception_and_warns_in_a_build() {
    for key in ["input", "confirmation", "server"] {
        let replaced = format!("# server.yaml\nrefusals: {{ prefixes: {{ {key}: 'Stop:' }} }}\n");
        let analysis = analyse(&replaced);
        let found: Vec<_> = analysis.findings.iter().map(|each| (each.rule, each.level)).collect();
        assert_eq!(found, [("refusal-prefixes", Level::Fails)]);
        assert_eq!(analysis.for_a_build().findings[0].level, Level::Warns);
        let exception =
            "exceptions: [{ rule: refusal-prefixes, reason: Old., review_by: 2999-01-01 }]";
        assert_eq!(lines(&analyse(&(replaced + exception))), [""; 0]);
    }
    let restated = "# server.yaml\nrefusals: { prefixes: { input: 'Needs:' } }";
    assert_eq!(lines(&analyse(restated)), [""; 0]);
}

/// `spec.txt` with one line removed, or with the value on one line replaced, in every way.
fn variants() -> Vec<String> {
    const VALUES: [&str; 7] =
        ["''", "[]", "{}", "false", "7", "Books", "\"{{ id[:1] }} +49 30 9018 2043\""];
    let original: Vec<&str> = include_str!("spec.txt").lines().collect();
    let mut variants = Vec::new();
    for (index, line) in original.iter().enumerate().filter(|(_, line)| !line.starts_with('#')) {
        let mut replacements = vec![String::new()];
        if let Some((key, _)) = line.split_once(": ") {
            replacements.extend(VALUES.map(|value| format!("{key}: {value}")));
        }
        for replacement in &replacements {
            let mut lines = original.clone();
            lines[index] = replacement;
            variants.push(lines.join("\n"));
        }
    }
    variants
}

/// The loader has no frozen twin, so this holds it to the verdicts of version 0.1.0 itself.
/// `verdicts.txt` has a `+` for each variant that it built, and a `-` for each that it stopped.
#[test]
fn every_variant_that_the_first_release_built_still_builds() {
    let verdicts: Vec<char> =
        include_str!("verdicts.txt").split_whitespace().flat_map(str::chars).collect();
    let variants = variants();
    assert_eq!(variants.len(), verdicts.len());
    for (variant, _) in variants.iter().zip(verdicts).filter(|(_, verdict)| *verdict == '+') {
        let analysis = analyse_files(files(variant));
        assert!(!analysis.blocks_a_build(), "{:#?}\n{variant}", lines(&analysis));
    }
}
