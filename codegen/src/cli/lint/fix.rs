//! Applies the findings' safe rewordings to their files' text, and changes no other byte.

use crate::analysis::Analysis;
use crate::finding::{Finding, Span};
use crate::source::File;
use std::collections::BTreeMap;
use std::ops::Range;

pub struct Fixed {
    /// The files that changed, with their new text.
    pub files: Vec<File>,
    /// How many findings that mends.
    pub count: usize,
}

pub fn files(analysis: &Analysis) -> Fixed {
    // An alias may repeat the text where the new words would be wrong.
    let is_repeated = |span: Span| {
        let holds = |all: &Span| all.file == span.file && all.range().contains(&span.range().start);
        analysis.spec.aliased.iter().any(holds)
    };
    let mut by_file: BTreeMap<u32, BTreeMap<usize, (usize, &str)>> = BTreeMap::new();
    let mut count = 0;
    for finding in analysis.findings.iter().filter(|f| f.fix.is_some() && !is_repeated(f.span)) {
        let file = analysis.sources.file(finding.span);
        let Some(edits) = file.and_then(|file| edits(&file.text, finding)) else { continue };
        let edits = edits.into_iter().map(|(range, word)| (range.start, (range.end, word)));
        by_file.entry(finding.span.file).or_default().extend(edits);
        count += 1;
    }
    let edited = by_file.into_iter().map(|(index, edits)| {
        let old = &analysis.sources.files[index as usize];
        let (mut text, mut copied) = (String::with_capacity(old.text.len()), 0);
        for (start, (end, word)) in edits {
            text.extend([&old.text[copied..start], word]);
            copied = end;
        }
        text.push_str(&old.text[copied..]);
        File { path: old.path.clone(), text, encoding: old.encoding }
    });
    Fixed { files: edited.collect(), count }
}

/// Quotes, escapes and folding move a word but keep its rank among its equals. Where the source has
/// more or fewer of them than the value, a word is spelled with an escape, and nothing is edited.
fn edits<'a>(source: &str, finding: &'a Finding) -> Option<Vec<(Range<usize>, &'a str)>> {
    let (value, fix) = finding.fix.as_ref()?;
    let typed = source.get(finding.span.range())?;
    let starts = |text: &str, word: &str| -> Vec<usize> {
        text.match_indices(word).map(|(start, _)| start).collect()
    };
    let edit = |(range, replacement): &'a (Range<usize>, String)| {
        let word = value.get(range.clone())?;
        let (in_value, in_source) = (starts(value, word), starts(typed, word));
        let rank = in_value.iter().position(|&start| start == range.start)?;
        let start = finding.span.range().start + in_source.get(rank)?;
        (in_value.len() == in_source.len()).then_some((start..start + word.len(), &**replacement))
    };
    fix.iter().map(edit).collect()
}
