//! Findings in rustc's style, with the repeats of a rule folded into a list.

use super::{Entry, entries};
use crate::analysis::Analysis;
use crate::finding::{Finding, Level};
use crate::lint::{concern_of, sensitive};
use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};
use std::fmt::Write;
use toolcharter_common::text::{counted, excerpt, is_invisible};

/// How many findings of one rule are shown with their source, and how many more on a line each.
const IN_FULL: usize = 3;
const IN_BRIEF: usize = 7;
/// How much of a long line is shown on either side of a finding's start.
const CONTEXT_CHARS: usize = 90;

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub color: bool,
    /// Fold nothing.
    pub all: bool,
}

pub fn render(analysis: &Analysis, style: Style) -> String {
    let entries = entries(&analysis.sources, &analysis.findings);
    let mut groups: Vec<Vec<(&Finding, &Entry)>> = Vec::new();
    for (finding, entry) in analysis.findings.iter().zip(&entries) {
        let same = |group: &&mut Vec<(&Finding, &Entry)>| {
            (group[0].1.rule, group[0].1.severity) == (entry.rule, entry.severity)
        };
        match groups.iter_mut().find(same) {
            Some(group) => group.push((finding, entry)),
            None => groups.push(vec![(finding, entry)]),
        }
    }
    // Errors come last, where a terminal leaves them in view.
    groups.sort_by_key(|group| (group[0].0.level != Level::Warns, concern_of(group[0].0.rule)));
    let hidden = sensitive::Hidden::of(&analysis.spec);
    let mut out = String::new();
    for group in &groups {
        let (rule, is_error) = (group[0].1.rule, group[0].0.level != Level::Warns);
        let in_full = if style.all || group.len() <= IN_FULL + 2 { group.len() } else { IN_FULL };
        let (full, rest) = group.split_at(in_full);
        for (finding, entry) in full {
            let _ = writeln!(out, "{}\n", in_rustc_style(analysis, &hidden, finding, entry, style));
        }
        if rest.is_empty() {
            continue;
        }
        let _ = writeln!(out, "{}[{rule}]: {} more", group[0].1.severity, rest.len());
        // What stops a build is never left out, unless it is the same fault again.
        let mut seen = std::collections::HashSet::new();
        let listed = rest.iter().enumerate().filter(|(index, (finding, entry))| {
            let differs = is_error && entry.guidance.is_none() && seen.insert(&finding.message);
            *index < IN_BRIEF || differs && seen.len() <= 100
        });
        let listed = listed.map(|(_, (_, entry))| {
            writeln!(
                out,
                "  {}:{}:{}: {}",
                excerpt(&entry.file, 1000),
                entry.line,
                entry.column,
                entry.message
            )
        });
        if let unlisted @ 1.. = rest.len() - listed.count() {
            let _ = writeln!(
                out,
                "  and {unlisted} like these: `toolcharter lint --all` shows every one"
            );
        }
        out.push('\n');
    }
    out + &summary(&analysis.findings)
}

fn summary(findings: &[Finding]) -> String {
    let warnings = findings.iter().filter(|finding| finding.level == Level::Warns).count();
    let mut summary = format!(
        "{}, {}.",
        counted(findings.len() - warnings, "error"),
        counted(warnings, "warning")
    );
    let of_rules = findings.iter().filter(|finding| crate::lint::rule(finding.rule).is_some());
    if let Some(finding) =
        of_rules.min_by_key(|each| (each.level == Level::Warns, concern_of(each.rule)))
    {
        let _ = write!(summary, " For a rule's reasons: `toolcharter explain {}`.", finding.rule);
    }
    summary
}

fn in_rustc_style(
    analysis: &Analysis,
    hidden: &sensitive::Hidden,
    finding: &Finding,
    entry: &Entry,
    style: Style,
) -> String {
    use annotate_snippets::Level as Kind;
    let kind = if finding.level == Level::Warns { Kind::WARNING } else { Kind::ERROR };
    let title = kind.primary_title(&entry.message).id(entry.rule);
    let path = excerpt(&entry.file, 1000);
    let mut group = Group::with_title(title);
    let quoted = quote(analysis, hidden, finding);
    group = match &quoted {
        // A line that is cut at the front would get the wrong column, so its place stands alone.
        Some((line, marked, is_whole)) => {
            let snippet = Snippet::source(line)
                .line_start(entry.line)
                .annotation(AnnotationKind::Primary.span(marked.clone()));
            match is_whole {
                true => group.element(snippet.path(&path)),
                false => group
                    .element(Origin::path(&path).line(entry.line).char_column(entry.column))
                    .element(snippet),
            }
        }
        None => group.element(Origin::path(&path).line(entry.line).char_column(entry.column)),
    };
    group = group.element(Kind::HELP.message(&entry.help));
    if let Some(guidance) = entry.guidance {
        group = group.element(Kind::NOTE.message(format!("guidance: {guidance}")));
    }
    let renderer = if style.color { Renderer::styled() } else { Renderer::plain() };
    renderer.term_width(400).render(&[group])
}

/// The finding's first line, its marked range, and whether the line is shown from its start.
fn quote(
    analysis: &Analysis,
    hidden: &sensitive::Hidden,
    finding: &Finding,
) -> Option<(String, std::ops::Range<usize>, bool)> {
    let (span, text) = (finding.span, &analysis.sources.file(finding.span)?.text);
    let at = span.start as usize;
    let start = text.get(..at)?.rfind(['\n', '\r']).map_or(0, |end| end + 1);
    let end = text[at..].find(['\n', '\r']).map_or(text.len(), |end| at + end);
    // Masking keeps every offset, and looks well past what is shown.
    let floor = |at: usize| (0..=at).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let (from, to) = (floor(start.max(at.saturating_sub(4096))), floor(end.min(at + 4096)));
    let line = hidden.mask(span.file, from, &text[from..to]);
    let marked_end = (span.end as usize).clamp(at, to) - from;
    let (before, marked, after) =
        (line.get(..at - from)?, line.get(at - from..marked_end)?, line.get(marked_end..)?);
    let visible = |c: char| if c != '\t' && is_invisible(c) { '\u{fffd}' } else { c };
    let skipped = before.chars().count().saturating_sub(CONTEXT_CHARS);
    let before: String = before.chars().skip(skipped).map(visible).collect();
    let marked: String = marked.chars().take(CONTEXT_CHARS).map(visible).collect();
    let after: String =
        after.chars().take(CONTEXT_CHARS - marked.chars().count()).map(visible).collect();
    let range = before.len()..before.len() + marked.len();
    Some((before + &marked + &after, range, skipped == 0))
}
