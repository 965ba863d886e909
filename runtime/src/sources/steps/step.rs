//! One step: whether it runs, for which items, and until when.

use super::action::{Action, StepAnswer, Values};
use crate::call::{Call, Denial};
use serde_json::Value;
use std::time::Duration;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::manifest::{self, MOST_ITEMS};
use toolcharter_common::template::{Condition, Failed, ITEM, Lookup};
use toolcharter_common::text::excerpt;

const LONGEST_DESCRIPTION: usize = 80;

pub struct Step {
    pub declared: manifest::Step,
    pub action: Box<dyn Action>,
}

impl Step {
    pub fn name(&self) -> &str {
        &self.declared.name
    }

    /// The refusal for a template that cannot be filled from what was answered.
    pub fn cannot(&self, what: impl std::fmt::Display) -> Denial {
        Denial::built_in(BuiltIn::UpstreamError).with(format!("The step `{}` {what}.", self.name()))
    }

    pub fn is_undoable(&self) -> bool {
        self.action.begin().is_some()
    }

    /// Whether `when` is decided for each item, and not once for the step.
    pub fn chooses_items(&self) -> bool {
        let reads = self.declared.when.iter().flat_map(|Condition(when)| &when.reads);
        reads.filter_map(Lookup::local).any(|name| name == ITEM)
    }

    fn holds(&self, key: &str, condition: &Condition, values: &Values) -> Result<bool, Denial> {
        let failed = |Failed(kind)| self.cannot(format_args!("cannot decide its `{key}` ({kind})"));
        values.scope.holds(condition).map_err(failed)
    }

    pub fn is_wanted(&self, values: &Values) -> Result<bool, Denial> {
        self.declared.when.as_ref().map_or(Ok(true), |when| self.holds("when", when, values))
    }

    /// The values of each item of `for_each`, or else just `values`, whatever `when` says.
    pub fn candidates<'a>(&self, values: &Values<'a>) -> Result<Vec<Values<'a>>, Denial> {
        let Some(list) = &self.declared.for_each else { return Ok(vec![values.clone()]) };
        let reads = list.reads();
        let argument = reads.first().and_then(|read| read.argument()).filter(|_| reads.len() == 1);
        match (values.scope.fill(list), argument) {
            (Ok(Some(Value::Array(items))), _) if items.len() <= MOST_ITEMS => {
                Ok(items.iter().map(|item| values.with(ITEM, Some(item))).collect())
            }
            (_, Some(argument)) => Err(Denial::needs(
                argument,
                format!("must be a list of at most {MOST_ITEMS} items"),
            )),
            (Ok(Some(Value::Array(items))), None) => {
                let (name, count) = (self.name(), items.len());
                Err(Denial::built_in(BuiltIn::NotPermitted).with(format!(
                    "The step `{name}` would run for {count} items, and the limit is {MOST_ITEMS}. Ask for less."
                )))
            }
            (_, None) => Err(self.cannot("has no list for its `for_each`")),
        }
    }

    /// The values of each time that it runs. `None` where it is skipped as a whole.
    pub fn turns<'a>(&self, values: &Values<'a>) -> Result<Option<Vec<Values<'a>>>, Denial> {
        if !self.chooses_items() {
            return self.is_wanted(values)?.then(|| self.candidates(values)).transpose();
        }
        let mut turns = Vec::new();
        for turn in self.candidates(values)? {
            if self.is_wanted(&turn)? {
                turns.push(turn);
            }
        }
        Ok(Some(turns))
    }

    /// Names one write for a refusal, and refuses one that cannot be made.
    pub fn describe(&self, turn: &Values) -> Result<String, Denial> {
        let words = self.action.describe(turn).map_err(|denial| self.blame(denial, turn))?;
        Ok(format!("`{}` ({})", self.name(), excerpt(&words, LONGEST_DESCRIPTION)))
    }

    /// Runs one turn. `on_repeat` is told how often `until` has had it repeated.
    pub async fn perform(
        &self,
        call: &Call,
        turn: &Values<'_>,
        on_repeat: impl Fn(u32),
    ) -> Result<Box<dyn StepAnswer>, Denial> {
        let mut repeats = 0;
        loop {
            let answer =
                self.action.perform(call, turn).await.map_err(|denial| self.blame(denial, turn))?;
            let Some(until) = &self.declared.until else { return Ok(answer) };
            if self.holds(
                "until",
                &until.condition,
                &turn.with(self.name(), Some(answer.value()?.0)),
            )? {
                return Ok(answer);
            }
            drop(answer);
            repeats += 1;
            on_repeat(repeats);
            tokio::time::sleep(Duration::from_millis(until.every_ms)).await;
        }
    }

    /// A value that came from an answer is nothing that the caller could correct.
    fn blame(&self, denial: Denial, values: &Values) -> Denial {
        let Denial::Input(problems) = &denial else { return denial };
        let reads = self.action.templates().into_iter().flat_map(|template| template.reads());
        let list = self.declared.for_each.iter().flat_map(|list| list.reads());
        let is_answer = |name: &str| name != ITEM;
        let uses_answers = reads.chain(list).filter_map(Lookup::local).any(is_answer);
        match problems.iter().find(|problem| values.arguments.get(&problem.path).is_none()) {
            Some(problem) if uses_answers => self.cannot(format_args!("cannot be made: {problem}")),
            _ => denial,
        }
    }
}
