//! Runs steps one after the other, and keeps their answers for those that follow.

use super::action::{StepAnswer, Values};
use super::step::Step;
use crate::call::{Call, Denial, Ledger, Stop};
use crate::util::unless;
use serde_json::Value;

pub struct Walk<'a> {
    pub call: &'a Call,
    pub values: Values<'a>,
    /// The memory that the answers may take together.
    pub most_bytes: usize,
    pub kept_bytes: usize,
    /// How many steps there are. `None` in a preview, which reports no progress.
    pub total: Option<usize>,
}

/// What one step answered.
pub enum Outcome {
    Skipped,
    Once(Box<dyn StepAnswer>),
    /// How often it ran, and its answers if they are wanted.
    ForEach(usize, Value),
}

impl Outcome {
    pub fn value(&self) -> Result<Option<&Value>, Denial> {
        match self {
            Self::Skipped => Ok(None),
            Self::Once(answer) => Ok(Some(answer.value()?.0)),
            Self::ForEach(_, answers) => Ok(Some(answers)),
        }
    }
}

impl Walk<'_> {
    /// Runs the step at `index`. Its answer is kept only if it `is_read` later.
    pub async fn step(
        &mut self,
        index: usize,
        step: &Step,
        is_read: bool,
    ) -> Result<Outcome, Denial> {
        let outcome = self.turns(index, step, is_read).await?;
        let value = if is_read { outcome.value()? } else { None };
        self.values = self.values.with(step.name(), value);
        self.report((index + 1) as f64, step);
        Ok(outcome)
    }

    async fn turns(&mut self, index: usize, step: &Step, is_read: bool) -> Result<Outcome, Denial> {
        let turns = step.turns(&self.values)?;
        if step.declared.writes {
            // Each is described before any is made, so that a bad item stops them all.
            let writes = turns.iter().flatten().map(|turn| step.describe(turn));
            let writes = writes.collect::<Result<_, _>>()?;
            self.call.update_ledger(|ledger| ledger.start_step(index, writes));
        }
        let Some(turns) = turns else { return Ok(Outcome::Skipped) };
        let mut answers = Vec::new();
        for (position, turn) in turns.iter().enumerate() {
            let done = |part: f64| index as f64 + (position as f64 + part) / turns.len() as f64;
            // Nobody knows how long a wait is, so each repeat comes closer to the end.
            let on_repeat = |repeats| self.report(done(1.0 - 1.0 / f64::from(repeats + 1)), step);
            let answer = self.once(step, turn, on_repeat).await?;
            if is_read {
                self.keep(answer.value()?.1)?;
            }
            if step.declared.for_each.is_none() {
                return Ok(Outcome::Once(answer));
            }
            if is_read {
                answers.push(answer.value()?.0.clone());
            }
            self.report(done(1.0), step);
        }
        Ok(Outcome::ForEach(turns.len(), answers.into()))
    }

    /// A cancelled call starts no further write, and drops a read. A write that has begun ends.
    async fn once(
        &self,
        step: &Step,
        turn: &Values<'_>,
        on_repeat: impl Fn(u32),
    ) -> Result<Box<dyn StepAnswer>, Denial> {
        let work = step.perform(self.call, turn, on_repeat);
        if !step.declared.writes {
            let cancelled = self.call.until_stopped_by(&[Stop::Cancelled]);
            return unless(cancelled, work).await.unwrap_or(Err(Denial::Cancelled));
        }
        if self.call.is_cancelled() {
            return Err(Denial::Cancelled);
        }
        self.call.update_ledger(|ledger| ledger.start_write(step.is_undoable()));
        let answer = work.await?;
        self.call.update_ledger(Ledger::finish_write);
        Ok(answer)
    }

    fn keep(&mut self, bytes: usize) -> Result<(), Denial> {
        self.kept_bytes += bytes;
        if self.kept_bytes > self.most_bytes {
            return Err(Denial::too_large("parsed size of the steps' answers", self.most_bytes));
        }
        Ok(())
    }

    fn report(&self, done: f64, step: &Step) {
        if let Some(total) = self.total.filter(|_| !self.call.is_cancelled()) {
            self.call.caller.progress(done, Some(total as f64), Some(step.name()));
        }
    }
}
