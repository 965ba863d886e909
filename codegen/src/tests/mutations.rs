//! Any text gives a model or diagnostics, and any model that passes can be emitted.

use super::{FULL, analyse_files, files, lines, reported};
use crate::analysis::Analysis;
use crate::cli::lint::fix;
use crate::cli::{diff, input};
use crate::emit;
use crate::report::human::{self, Style};
use fastrand::Rng;
use std::path::Path;

const SPLINTERS: &str = "null § true § [] § {} § '' § 0 § -1 § 1e999 § 18446744073709551616 § 0.5 \
    § *id § &id x § <<: § { $ref: Book } § { $ref: '#' } § Place § self § Option § é𝄞 § İß § \u{202e} \
    § \0 § \t § \r § \n § --- § # § \" § {{ § {% for § { § ] § : § - § | § ? § !!str § \\ § /* § ``` \
    § { not: {} } § { allOf: [{ $ref: Book }, { $ref: Place }] } § [a, A, _a] § object § array \
    § List the é § \"\\ud800\" § ../x § 9999-99-99 § a@b.cc § +1 (415";

/// More than the default with `TOOLCHARTER_ROUNDS`.
fn rounds(default: u64) -> std::ops::Range<u64> {
    0..std::env::var("TOOLCHARTER_ROUNDS").map_or(default, |rounds| rounds.parse().unwrap())
}

fn mutate(text: &mut String, rng: &mut Rng) {
    let is_mark = |c: char| " \n,:[]{}\"".contains(c);
    let splinters: Vec<_> = SPLINTERS.split(" § ").collect();
    let words: Vec<_> = text.split(is_mark).filter(|word| !word.is_empty()).collect();
    let Some(&word) = rng.choice(&words) else { return };
    let start = word.as_ptr().addr() - text.as_ptr().addr();
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
    let value = text[line_start..line_end].find(": ").map_or(start, |at| line_start + at + 2);
    let (splinter, other) = (*rng.choice(&splinters).unwrap(), *rng.choice(&words).unwrap());
    let (range, new) = match rng.u8(..8) {
        0 => (line_start..line_end, ""),
        1 => (start..start, splinter),
        2 => (start..start + word.len(), other),
        3 => (line_start..line_end, rng.choice(text.lines().collect::<Vec<_>>()).unwrap()),
        4 | 5 => (value..line_end, splinter),
        _ => (start..start + word.len(), splinter),
    };
    let new = new.to_owned();
    text.replace_range(range, &new);
}

/// Returns whether it would be built.
fn exercise(original: &Analysis, analysis: &Analysis) -> bool {
    for entry in reported(analysis) {
        assert!(crate::lint::rule(entry.rule).is_some() && !entry.message.is_empty());
    }
    human::render(analysis, Style { color: false, all: true });
    fix::files(analysis);
    let builds = !analysis.blocks_a_build();
    let has_twins = analysis.findings.iter().any(|finding| finding.rule == "spec-format");
    if builds || analysis.is_listing && !has_twins {
        assert_eq!(diff::between(&analysis.spec, &analysis.spec), []);
        diff::between(&original.spec, &analysis.spec);
    }
    if builds && !analysis.is_listing {
        emit::all(&analysis.spec, &analysis.shapes).unwrap();
    }
    builds
}

/// Runs `test`, and names the seed and the text if it panics.
fn named<T>(seed: u64, text: &str, test: impl FnOnce() -> T) -> T {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(test))
        .unwrap_or_else(|_| panic!("seed {seed}:\n{text}"))
}

#[test]
fn any_mutated_spec_gives_diagnostics_or_output() {
    let original = analyse_files(files(FULL));
    assert_eq!(lines(&original), [""; 0]);
    let builds = |seed: &u64| {
        let (mut rng, mut spec) = (Rng::with_seed(*seed), files(FULL));
        let index = rng.usize(..spec.len());
        (0..rng.u8(1..4)).for_each(|_| mutate(&mut spec[index].1, &mut rng));
        named(*seed, &spec[index].1, || exercise(&original, &analyse_files(spec.clone())))
    };
    let built = rounds(600).filter(builds).count();
    assert!((30..rounds(600).count() / 2).contains(&built), "{built} were built");
}

#[test]
fn any_mutated_listing_gives_findings_or_an_error() {
    let spec = analyse_files(files(FULL));
    let output = emit::all(&spec.spec, &spec.shapes).unwrap();
    let (_, listing) = output.iter().find(|(path, _)| path == "lists/tools.json").unwrap();
    let loads = |seed: &u64| {
        let (mut rng, mut text) = (Rng::with_seed(*seed), listing.clone());
        mutate(&mut text, &mut rng);
        named(*seed, &text, || {
            let loaded =
                input::analyse_listing(Path::new("a"), text.clone().into(), None, &<_>::default());
            loaded.map(|analysis| exercise(&spec, &analysis)).is_ok()
        })
    };
    assert!(rounds(300).filter(loads).count() > 50);
    let deep = input::analyse_listing(Path::new("a"), vec![b'['; 100_000], None, &<_>::default());
    assert!(deep.is_err());
}
