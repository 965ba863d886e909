//! The table of rules, and one run of them all over a model.

pub mod english;
mod exceptions;
mod rules;
mod scripts;
pub mod sensitive;

pub use rules::RULES;
#[cfg(feature = "cli")]
pub use rules::context_budget::tokens;
#[cfg(all(test, feature = "cli"))]
pub use rules::schema_portable::wording as construct_wording;

use crate::finding::{Finding, Findings, Level, Span};
use crate::model::date::Date;
use crate::model::{Knowledge, Spec};
use crate::released::rules::Objections;
use crate::shapes::Shapes;
use crate::tree::Text;
use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

/// What is at stake where a rule is broken, the gravest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    Safety,
    /// A host refuses it, or no call can work.
    Breakage,
    Upkeep,
    Wording,
}

/// What no rule names, such as a missing handler, keeps the server from working.
pub fn concern_of(id: &str) -> Concern {
    rule(id).map_or(Concern::Breakage, |rule| rule.concern)
}

#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only commands explain a rule"))]
pub struct Rule {
    pub id: &'static str,
    /// Which of the seven guidance rules it serves.
    pub guidance: Option<&'static str>,
    /// With `Blocks`, a finding that the released rule would not have made only `Fails`.
    pub level: Level,
    pub concern: Concern,
    /// With less than this, the rule stays silent.
    pub needs: Knowledge,
    pub summary: &'static str,
    /// Why it exists, in Markdown.
    pub reason: &'static str,
    /// YAML under `# path` lines. A test lays each example over a clean spec, key by key.
    pub bad: &'static str,
    pub good: &'static str,
    /// `None` where only the loader reports it, and no exception applies.
    pub check: Option<fn(&mut Check)>,
}

pub fn rule(id: &str) -> Option<&'static Rule> {
    RULES.iter().copied().find(|rule| rule.id == id)
}

#[cfg(feature = "cli")]
impl Rule {
    pub fn severity(&self) -> &'static str {
        match self.level {
            Level::Blocks => "error",
            Level::Fails => "error in `lint`, warning in a build",
            Level::Warns => "warning",
        }
    }

    /// Everything about the rule but its id, in Markdown.
    pub fn explained(&self) -> String {
        let Self { summary, reason, bad, good, .. } = self;
        let guidance =
            self.guidance.map_or(String::new(), |guidance| format!(" Guidance: `{guidance}`."));
        let scope = if self.needs == Knowledge::Published { "any server" } else { "specs" };
        format!(
            "{summary}\n\nSeverity: {}. Applies to {scope}.{guidance}\n\n{reason}\n\n\
             Bad:\n\n```yaml\n{bad}\n```\n\nGood:\n\n```yaml\n{good}\n```\n",
            self.severity()
        )
    }
}

/// What a rule looks at, and where it reports.
pub struct Check<'a> {
    pub spec: &'a Spec,
    pub shapes: &'a Shapes,
    rule: &'static Rule,
    findings: &'a mut Findings,
}

impl Check<'_> {
    pub fn report(
        &mut self,
        subject: &Text,
        span: Span,
        message: impl Into<String>,
    ) -> &mut Finding {
        self.findings.subject = Some(subject.value.clone());
        let span = if span == Span::NONE { subject.span } else { span };
        self.findings.add(self.rule.id, self.rule.level, span, message.into())
    }
}

/// Adds the rules' findings to the loader's, and takes out those that an exception covers.
pub fn run(spec: &Spec, shapes: &Shapes, today: Date, loaded: Findings) -> Vec<Finding> {
    // No exception covers an error that keeps a definition from loading.
    let (mut all, waivable): (Vec<_>, Vec<_>) =
        loaded.list.into_iter().partition(|finding| finding.level == Level::Blocks);
    let mut findings = Findings { list: waivable, ..Findings::default() };
    for rule in RULES.iter().filter(|rule| rule.needs <= spec.knowledge) {
        findings.list.append(&mut apply(rule, spec, shapes));
    }
    exceptions::apply(spec, today, &mut findings);
    fold_repeats(&mut findings.list);
    all.append(&mut findings.list);
    sensitive::scrub(spec, &mut all);
    all.sort_by_key(|finding| (finding.span.file, finding.span.start));
    all.dedup_by(|a, b| {
        (a.rule, a.span, &a.subject, &a.message) == (b.rule, b.span, &b.subject, &b.message)
    });
    all
}

/// What one rule finds. A finding stops a build only where the rule, as released, objects too.
pub fn apply(rule: &'static Rule, spec: &Spec, shapes: &Shapes) -> Vec<Finding> {
    let mut findings = Findings::default();
    if let Some(check) = rule.check {
        check(&mut Check { spec, shapes, rule, findings: &mut findings });
    }
    let released = LazyCell::new(|| Objections::of(rule.id, spec));
    for finding in findings.list.iter_mut().filter(|finding| finding.level == Level::Blocks) {
        let subject = finding.subject.as_ref();
        let was_released = subject.is_some_and(|subject| released.include(subject, finding.span));
        finding.level = Level::blocks_if(was_released);
    }
    findings.list
}

/// A fault in a shared type is found again for every tool that reaches it. This keeps it once, and
/// keeps one finding of each rule for each tool, since exceptions go by tool.
fn fold_repeats(findings: &mut Vec<Finding>) {
    let mut first_subjects = HashMap::new();
    let mut reported = HashSet::new();
    findings.retain(|finding| {
        let place = (finding.rule, finding.span, finding.help.clone());
        let is_repeat = *first_subjects.entry(place).or_insert_with(|| finding.subject.clone())
            != finding.subject;
        let is_subjects_first =
            reported.insert((finding.rule, finding.level, finding.subject.clone()));
        is_subjects_first || !is_repeat
    });
}
