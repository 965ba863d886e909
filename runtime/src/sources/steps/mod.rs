//! A tool whose work is steps: requests, statements or commands. One alone is a step too, unless it
//! is a request without a preview.

mod action;
mod missing;
mod plan;
mod question;
mod step;
mod walk;

pub use action::{Action, StepAnswer, Transaction, Values};

use super::{Fetched, Output, Source, Work};
use crate::call::{Call, Content, Contract, Denial, Ledger, Preview};
use crate::settings::Settings;
use crate::util::BoxFuture;
use plan::Plan;
use question::Question;
use serde_json::{Map, Value};
use std::sync::Arc;
use step::Step;
use toolcharter_common::limits::Limits;
use toolcharter_common::manifest::{self, Confirm, PreviewBy, Tool};
use toolcharter_common::schema::Position;
use toolcharter_common::template::Template;
use toolcharter_common::text::counted;
use walk::{Outcome, Walk};

pub struct Steps {
    preview: Vec<Step>,
    steps: Vec<Step>,
    question: Option<Question>,
    details: Vec<(String, Template)>,
    result: Option<Template>,
    writes: bool,
    /// Its result is the content of a resource.
    is_resource: bool,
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
        Box::pin(async move { self.look(&work, None).await })
    }

    fn run<'a>(&'a self, work: Work<'a>) -> BoxFuture<'a, Result<Output, Denial>> {
        Box::pin(async move {
            let secrets = work.contract.take_secrets(&mut work.arguments.clone());
            let values = Values::new(&work.arguments, &secrets, work.call.settings(&self.settings));
            let mut walk = self.walk(work.call, values, Some(self.steps.len()));
            if let Some(preview) = work.previewed {
                walk.values = self.with_answers(walk.values, &preview.answers);
                let is_plain =
                    |step: &Step| step.declared.for_each.is_none() && !step.is_undoable();
                if !matches!(&self.steps[..], [only] if is_plain(only)) {
                    let mut writes = self.steps.iter().filter(|step| step.declared.writes);
                    let is_one_transaction = writes.all(Step::is_undoable);
                    work.call.open_ledger(Ledger::new(
                        self.plan(&walk.values)?.writes,
                        is_one_transaction,
                    ));
                }
            }
            let output = self
                .finish(&mut walk, &work)
                .await
                .map_err(|denial| with_ledger(denial, work.call))?;
            let output = output.map_err(|denial| {
                if self.writes { denial.after_a_successful_write() } else { denial }
            })?;
            Ok(if self.is_resource { output.into_resource() } else { output })
        })
    }

    fn examinations<'a>(
        &'a self,
        contract: &'a Contract,
    ) -> Vec<(&'a str, BoxFuture<'a, Result<(), Denial>>)> {
        let is_the_result = |step: &Step| {
            self.result.is_none() && self.steps.last().is_some_and(|last| std::ptr::eq(last, step))
        };
        let examine = |step: &'a Step| {
            let output =
                contract.output.filter(|_| is_the_result(step) && contract.fit.is_strict());
            let output = output.map(|output| Position::root(&contract.schemas, output));
            let output =
                output.map(|all| if step.declared.for_each.is_some() { all.item(0) } else { all });
            Some((step.name(), step.action.examine(output)?))
        };
        self.preview.iter().chain(&self.steps).filter_map(examine).collect()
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
            steps.iter().map(|step| Step::new(step, action_of(step))).collect()
        };
        Self {
            preview: if let Some(PreviewBy::Steps(steps)) = &tool.preview {
                make(steps)
            } else {
                Vec::new()
            },
            steps: make(&tool.steps),
            question: if let Confirm::Question(text) = &tool.confirm {
                Some(Question::new(text))
            } else {
                None
            },
            details: tool.details.clone(),
            result: tool.result.clone(),
            writes: tool.effect.writes(),
            is_resource: false,
            settings,
            // The template engine has a copy of each, and a preview a third.
            most_bytes: limits.parsed_answer_bytes() / 3,
        }
    }

    /// The one read of a resource.
    pub fn of_resource(
        step: &manifest::Step,
        action: Box<dyn Action>,
        settings: Arc<Settings>,
    ) -> Self {
        let steps = vec![Step::new(step, action)];
        let (preview, question, details, result) = Default::default();
        Self {
            preview,
            steps,
            question,
            details,
            result,
            writes: false,
            is_resource: true,
            settings,
            most_bytes: 0,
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

    /// Within `transaction`, if one is open.
    async fn look(
        &self,
        work: &Work<'_>,
        transaction: Option<Arc<dyn Transaction>>,
    ) -> Result<Preview, Denial> {
        let Work { call, arguments, contract, .. } = work;
        let mut masked = arguments.clone();
        let secrets = contract.take_secrets(&mut masked);
        let mut walk = self.walk(
            call,
            Values {
                transaction,
                ..Values::new(arguments, &secrets, call.settings(&self.settings))
            },
            None,
        );
        let mut answers = Map::new();
        for (index, step) in self.preview.iter().enumerate() {
            if let Some(answer) = walk.step(index, step, true).await?.value()? {
                answers.insert(step.name().into(), answer.clone());
            }
        }
        let plan = self.plan(&walk.values)?;
        drop(walk);
        let shown =
            self.with_answers(Values::new(&masked, &[], &self.settings), &answers).scope().clone();
        let question =
            self.question.as_ref().map(|question| question.filled(&shown)).transpose()?;
        let details =
            self.details.iter().map(|(label, template)| question::detail(label, template, &shown));
        let details = details.collect::<Result<_, _>>()?;
        let preview =
            Preview::new(question, details, Some(plan.count()), &plan.digest_of_used_values());
        Ok(Preview { answers, ..preview })
    }

    /// The outer error is that of a step. The inner one comes after all writes are made for good.
    async fn finish(
        &self,
        walk: &mut Walk<'_>,
        work: &Work<'_>,
    ) -> Result<Result<Output, Denial>, Denial> {
        let last = self.run_steps(walk, work).await?;
        if let Some(transaction) = walk.values.transaction.take() {
            work.call.update_ledger(Ledger::start_commit);
            transaction.commit().await?;
        }
        work.call.close_ledger();
        Ok(self.output(last, &walk.values, work.contract))
    }

    /// Returns what the last step answered.
    async fn run_steps(&self, walk: &mut Walk<'_>, work: &Work<'_>) -> Result<Outcome, Denial> {
        let first_write = self.steps.iter().position(|step| step.declared.writes);
        let mut last = Outcome::Skipped;
        for (index, step) in self.steps.iter().enumerate() {
            let begin = step.action.begin().filter(|_| walk.values.transaction.is_none());
            if let Some(begin) = begin {
                walk.values.transaction = Some(begin.await?);
            }
            // The gate has just looked again. But reads before the first write may take long, and
            // only a look within the transaction holds until the write.
            let must_look = Some(index) == first_write && (index > 0 || step.is_undoable());
            if let Some(seen) = work.previewed.filter(|_| must_look)
                && self.look(work, walk.values.transaction.clone()).await?.digest != seen.digest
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
            return Ok(Fetched::of_result(result, values.scope())?
                .in_declared_types(contract)
                .into_output(contract));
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
            Some(_) => Fetched::from(value).in_declared_types(contract).into_output(contract),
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
            reasons.fold(Denial::unusable_answer(), Denial::with)
        }
        // Only a task is still asked about after that.
        Denial::Cancelled if call.caller.task().is_some() => Denial::cancelled_halfway(),
        other => other,
    };
    ledger.added_to(denial)
}
