//! Findings as people and programs read them. No format repeats a secret.

pub mod human;

use crate::analysis::Analysis;
use crate::finding::{Finding, Level, Span};
use crate::lint::{self, sensitive};
use crate::source::Sources;
use serde::Serialize;
use std::collections::HashMap;
use std::fmt;
use toolcharter_common::text::excerpt;

/// A finding with its place worked out. Its fields are those of `lint --format json`.
#[derive(Serialize)]
pub struct Entry {
    pub rule: &'static str,
    pub guidance: Option<&'static str>,
    pub severity: &'static str,
    pub message: String,
    pub help: String,
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub subject: Option<String>,
    pub parameter: Option<String>,
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, message, rule, help, .. } = self;
        write!(f, "{}:{line}:{column}: {message}; {help} [{rule}]", excerpt(file, 1000))
    }
}

/// More would bury all of a build's other output.
pub const MOST_BUILD_WARNINGS: usize = 30;

/// The first findings on a line each, as a build prints those that do not stop it.
pub fn as_build_warnings(analysis: &Analysis, most: usize) -> Vec<String> {
    let (shown, rest) = analysis.findings.split_at(analysis.findings.len().min(most));
    let mut lines: Vec<_> =
        entries(&analysis.sources, shown).iter().map(Entry::to_string).collect();
    if !rest.is_empty() {
        lines.push(format!("and {} more: `toolcharter lint` shows them", rest.len()));
    }
    lines
}

pub fn entries(sources: &Sources, findings: &[Finding]) -> Vec<Entry> {
    let shown = |text: &str| excerpt(&sensitive::masked(text), 500);
    let mut cursors = HashMap::new();
    let entry = |finding: &Finding| {
        let cursor: &mut Cursor = cursors.entry(finding.span.file).or_default();
        let (line, column) = cursor.advance(sources, finding.span);
        Entry {
            rule: finding.rule,
            guidance: lint::rule(finding.rule).and_then(|rule| rule.guidance),
            severity: if finding.level == Level::Warns { "warning" } else { "error" },
            message: shown(&finding.message),
            help: match finding.help.as_str() {
                "" => format!("see `toolcharter explain {}`", finding.rule),
                help => shown(help),
            },
            file: sources.shown_path(finding.span),
            line,
            column,
            subject: finding.subject.as_deref().filter(|name| !name.is_empty()).map(shown),
            parameter: finding.parameter.as_deref().map(shown),
        }
    };
    findings.iter().map(entry).collect()
}

/// Counts on from the last place, so that a file's findings cost one pass over it.
#[derive(Default)]
struct Cursor {
    offset: usize,
    lines: usize,
    columns: usize,
}

impl Cursor {
    /// The line and column of `span`, from 1.
    fn advance(&mut self, sources: &Sources, span: Span) -> (usize, usize) {
        let (text, target) =
            (sources.file(span).map_or("", |file| &file.text), span.start as usize);
        if target < self.offset {
            *self = Self::default();
        }
        for (index, c) in text.get(self.offset..target).unwrap_or("").char_indices() {
            let ends_line =
                c == '\n' || c == '\r' && !text[self.offset + index + 1..].starts_with('\n');
            self.lines += usize::from(ends_line);
            self.columns = if ends_line { 0 } else { self.columns + 1 };
        }
        self.offset = target;
        (self.lines + 1, self.columns + 1)
    }
}
