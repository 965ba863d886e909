//! What is wrong, where, and what to type instead.

mod span;

pub use span::Span;

use std::ops::Range;
use std::rc::Rc;
use toolcharter_common::text::{nearest, series};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// An error, in `lint` and in a build. What has this level is fixed for a `spec_version`.
    Blocks,
    /// An error in `lint`, but only a warning in a build.
    Fails,
    Warns,
}

impl Level {
    /// The level of an error, by whether the checks of its `spec_version` already reported it.
    pub fn blocks_if(was_released: bool) -> Self {
        if was_released { Self::Blocks } else { Self::Fails }
    }
}

/// A safe rewording of a text: the ranges of some of its words, in order, and their replacements.
pub type Fix = Vec<(Range<usize>, String)>;

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static str,
    pub level: Level,
    pub span: Span,
    pub message: String,
    pub help: String,
    /// The definition's name.
    pub subject: Option<Rc<str>>,
    /// A dotted path into its schema.
    pub parameter: Option<String>,
    /// The text at the span, and how to reword it.
    pub fix: Option<(Rc<str>, Fix)>,
    /// The words at fault within a long value, and how often they occur there before.
    pub words: Option<(String, usize)>,
}

impl Finding {
    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = help.into();
        self
    }

    pub fn parameter(&mut self, path: &str) -> &mut Self {
        self.parameter = (!path.is_empty()).then(|| path.to_owned());
        self
    }

    /// Points at `range` within `value`, which is what the span holds once YAML has read it.
    pub fn within(&mut self, value: &str, range: Range<usize>) -> &mut Self {
        let words = &value[range.clone()];
        self.words = Some((words.into(), value[..range.start].matches(words).count()));
        self
    }

    /// Narrows the span to those words in the text of its file. Where escapes hide them, it stays whole.
    pub fn narrow(&mut self, file: &str) {
        let Some((words, earlier)) = self.words.take() else { return };
        let spelled = file.get(self.span.range()).unwrap_or_default();
        if let Some((offset, _)) = spelled.match_indices(&words).nth(earlier) {
            let start = self.span.range().start + offset;
            self.span = Span::new(self.span.file, start..start + words.len());
        }
    }

    /// Helps with the known name nearest to `given`, or else with all of them.
    pub fn suggest<'a>(
        &mut self,
        given: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> &mut Self {
        let known: Vec<_> = known.into_iter().collect();
        if let Some(near) = nearest(given, known.iter().copied()) {
            self.help = format!("did you mean `{near}`?");
        } else if self.help.is_empty() && (1..=24).contains(&known.len()) {
            let quoted: Vec<_> = known.iter().map(|name| format!("`{name}`")).collect();
            self.help = format!("write {}", series(&quoted, "or"));
        }
        self
    }
}

/// Collects findings, so that one run reports them all.
#[derive(Debug, Default)]
pub struct Findings {
    pub list: Vec<Finding>,
    /// The subject of the findings that come next.
    pub subject: Option<Rc<str>>,
    /// The files whose definitions are unknown, because they could not be read or parsed.
    pub unreadable: Vec<u32>,
}

impl Findings {
    pub fn add(
        &mut self,
        rule: &'static str,
        level: Level,
        span: Span,
        message: String,
    ) -> &mut Finding {
        let (subject, index) = (self.subject.clone(), self.list.len());
        let (help, fix) = (String::new(), None);
        self.list.push(Finding {
            rule,
            level,
            span,
            message,
            help,
            subject,
            parameter: None,
            fix,
            words: None,
        });
        &mut self.list[index]
    }

    pub fn error(
        &mut self,
        rule: &'static str,
        span: Span,
        message: impl Into<String>,
    ) -> &mut Finding {
        self.add(rule, Level::Blocks, span, message.into())
    }

    /// The spec is not in the shape that the format has.
    pub fn malformed(&mut self, span: Span, message: impl Into<String>) -> &mut Finding {
        self.error("spec-format", span, message)
    }

    pub fn blocking(&self) -> usize {
        self.list.iter().filter(|finding| finding.level == Level::Blocks).count()
    }
}
