//! A tool whose work is several requests, or one that follows a preview.

mod action;
mod plan;
mod question;
mod step;
mod walk;

pub use action::{Action, StepAnswer, Values};

use super::{Fetched, Output, Source, Work};
use crate::call::{Call, Content, Contract, Denial, Ledger, Preview};
use crate::settings::Settings;
use crate::util::BoxFuture;
use plan::Plan;
use serde_json::{Map, Value};
use std::sync::Arc;
use step::Step;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::limits::Limits;
use toolcharter_common::manifest::{self, Confirm, PreviewBy, Tool};
use toolcharter_common::template::{Template, TextTemplate};
use toolcharter_common::text::counted;
use walk::{Outcome, Walk};

pub struct Steps {
    preview: Vec<Step>,
    steps: Vec<Step>,
    question: Option<TextTemplate>,
    details: Vec<(String, Template)>,
    result: Option<Template>,
    writes: bool,
    settings: Arc<Settings>,
    /// The memory that the answers of one walk may take.
    most_bytes: usize,
}

impl Source for Steps {
    /// Even without steps of its own, a preview counts the writes and fills in the details.
    fn has_preview(&self) -> bool {
        self.writes
    }

    fn preview<'a>(&'a self, work: Work<'a>) -> BoxFuture<'a, Result<Preview, Denial>> {
        Box::pin(async move { self.look(work.call, &work.arguments, work.contract).await })
    }

    fn run<'a>(&'a self, work: Work<'a>) -> BoxFuture<'a, Result<Output, Denial>> {
        Box::pin(async move {
            let secrets = work.contract.take_secrets(&mut work.arguments.clone());
            let values = Values::new(&work.arguments, &secrets, &self.settings);
            let mut walk = self.walk(work.call, values, Some(self.steps.len()));
            if let Some(preview) = work.previewed {
                walk.values = self.with_answers(walk.values, &preview.answers);
                if self.steps.len() > 1
                    || self.steps.iter().any(|step| step.declared.for_each.is_some())
                {
                    work.call.open_ledger(Ledger::new(self.plan(&walk.values)?.writes));
                }
            }
            let last = self.run_steps(&mut walk, &work).await;
            let last = last.map_err(|denial| with_ledger(denial, work.call))?;
            self.output(last, &walk.values, work.contract).map_err(|denial| {
                if self.writes { denial.after_a_successful_write() } else { denial }
            })
        })
    }
}

impl Steps {
    /// `action_of` makes what one step does.
    pub fn new(
        tool: &Tool,
        settings: Arc<Settings>,
        limits: &Limits,
        action_of: impl Fn(&manifest::Step) -> Box<dyn Action>,
    ) -> Self {
        let make = |steps: &[manifest::Step]| {
            steps
                .iter()
                .map(|step| Step { declared: step.clone(), action: action_of(step) })
                .collect()
        };
        Self {
            preview: if let Some(PreviewBy::Steps(steps)) = &tool.preview {
                make(steps)
            } else {
                Vec::new()
            },
            steps: make(&tool.steps),
            question: if let Confirm::Question(text) = &tool.confirm {
                Some(text.clone())
            } else {
                None
            },
            details: tool.details.clone(),
            result: tool.result.clone(),
            writes: tool.effect.writes(),
            settings,
            // The template engine has a copy of each, and a preview a third.
            most_bytes: limits.parsed_answer_bytes() / 3,
        }
    }

    fn walk<'a>(&self, call: &'a Call, values: Values<'a>, total: Option<usize>) -> Walk<'a> {
        Walk { call, values, most_bytes: self.most_bytes, kept_bytes: 0, total }
    }

    fn with_answers<'a>(&self, values: Values<'a>, answers: &Map<String, Value>) -> Values<'a> {
        self.preview
            .iter()
            .fold(values, |values, step| values.with(step.name(), answers.get(step.name())))
    }

    fn plan(&self, values: &Values) -> Result<Plan, Denial> {
        Plan::of(&self.steps, &self.preview.iter().map(Step::name).collect::<Vec<_>>(), values)
    }

    async fn look(
        &self,
        call: &Call,
        arguments: &Value,
        contract: &Contract,
    ) -> Result<Preview, Denial> {
        let mut masked = arguments.clone();
        let secrets = contract.take_secrets(&mut masked);
        let mut walk = self.walk(call, Values::new(arguments, &secrets, &self.settings), None);
        let mut answers = Map::new();
        for (index, step) in self.preview.iter().enumerate() {
            if let Some(answer) = walk.step(index, step, true).await?.value()? {
                answers.insert(step.name().into(), answer.clone());
            }
        }
        let plan = self.plan(&walk.values)?;
        drop(walk);
        let shown = self.with_answers(Values::new(&masked, &[], &self.settings), &answers).scope;
        let question =
            self.question.as_ref().map(|text| question::question(text, &shown)).transpose()?;
        let details =
            self.details.iter().map(|(label, template)| question::detail(label, template, &shown));
        let details = details.collect::<Result<_, _>>()?;
        let preview =
            Preview::new(question, details, Some(plan.count()), &plan.digest_of_used_values());
        Ok(Preview { answers, ..preview })
    }

    /// Returns what the last step answered.
    async fn run_steps(&self, walk: &mut Walk<'_>, work: &Work<'_>) -> Result<Outcome, Denial> {
        let first_write = self.steps.iter().position(|step| step.declared.writes);
        let mut last = Outcome::Skipped;
        for (index, step) in self.steps.iter().enumerate() {
            // The gate has just looked again, but reads before the first write may take long.
            if let Some(seen) = work.previewed.filter(|_| index > 0 && Some(index) == first_write)
                && self.look(work.call, &work.arguments, work.contract).await?.digest != seen.digest
            {
                return Err(Denial::preview_changed());
            }
            let is_the_result = index + 1 == self.steps.len()
                && self.result.is_none()
                && step.declared.for_each.is_some()
                && work.contract.output.is_some();
            last = walk.step(index, step, step.declared.is_read || is_the_result).await?;
        }
        Ok(last)
    }

    fn output(
        &self,
        last: Outcome,
        values: &Values,
        contract: &Contract,
    ) -> Result<Output, Denial> {
        if let Some(result) = &self.result {
            return Ok(Fetched::of_result(result, &values.scope)?.into_output(contract));
        }
        let name = self.steps.last().map_or("", Step::name);
        let (words, value) = match last {
            Outcome::Once(answer) => return answer.into_output(contract),
            Outcome::Skipped => (format!("The step `{name}` was skipped."), Value::Null),
            Outcome::ForEach(count, answers) => {
                (format!("The step `{name}` succeeded for {}.", counted(count, "item")), answers)
            }
        };
        Ok(match contract.output {
            Some(_) => Fetched::from(value).into_output(contract),
            None => Output::Content(vec![Content::text(words)]),
        })
    }
}

/// Says which writes were made. Once one was, the caller must not correct its call and repeat it.
fn with_ledger(denial: Denial, call: &Call) -> Denial {
    let Some(ledger) = call.close_ledger() else { return denial };
    let denial = match denial {
        Denial::Input(problems) if ledger.has_made_any() => {
            let reasons =
                problems.iter().map(|problem| format!("A later step cannot be made: {problem}."));
            reasons.fold(Denial::built_in(BuiltIn::UpstreamError), Denial::with)
        }
        other => other,
    };
    ledger.added_to(denial)
}
