//! One step: whether it runs, for which items, and until when.

use super::action::{Action, StepAnswer, Values};
use super::missing::{self, Probe};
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
    when: Option<Test>,
    until: Option<Test>,
}

struct Test {
    key: &'static str,
    condition: Condition,
    probe: Probe,
}

impl Step {
    pub fn new(declared: &manifest::Step, action: Box<dyn Action>) -> Self {
        let test = |key, condition: &Condition| Test {
            key,
            condition: condition.clone(),
            probe: Probe::of_condition(condition),
        };
        Self {
            when: declared.when.as_ref().map(|when| test("when", when)),
            until: declared.until.as_ref().map(|until| test("until", &until.condition)),
            declared: declared.clone(),
            action,
        }
    }

    pub fn name(&self) -> &str {
        &self.declared.name
    }

    /// The refusal for a template that cannot be filled from what was answered.
    pub fn cannot(&self, what: impl std::fmt::Display) -> Denial {
        Denial::unusable_answer().with(format!("The step `{}` {what}.", self.name()))
    }

    pub fn is_undoable(&self) -> bool {
        self.action.begin().is_some()
    }

    /// Whether `when` is decided for each item, and not once for the step.
    pub fn chooses_items(&self) -> bool {
        let reads = self.declared.when.iter().flat_map(|Condition(when)| &when.reads);
        reads.filter_map(Lookup::local).any(|name| name == ITEM)
    }

    /// Whether its `item` comes from another step, and not from the caller.
    fn has_fetched_items(&self) -> bool {
        self.declared
            .for_each
            .iter()
            .flat_map(|list| list.reads())
            .any(|read| read.local().is_some())
    }

    fn holds(
        &self,
        Test { key, condition, probe }: &Test,
        values: &Values,
    ) -> Result<bool, Denial> {
        let failed = |Failed(kind)| self.cannot(format_args!("cannot decide its `{key}` ({kind})"));
        if !values.scope().holds(condition).map_err(failed)? {
            return Ok(false);
        }
        // A misspelt field differs from everything, so `!=` would hold for every item.
        match probe.lacking(values.scope(), self.has_fetched_items()) {
            Some(lacking) => Err(failed(Failed(format!(
                "there is {}",
                missing::words(&lacking, values.scope())
            )))),
            None => Ok(true),
        }
    }

    pub fn is_wanted(&self, values: &Values) -> Result<bool, Denial> {
        self.when.as_ref().map_or(Ok(true), |when| self.holds(when, values))
    }

    /// Without the id that a lookup did not find, a request could hit everything.
    fn check_nothing_lacks(&self, turn: &Values) -> Result<(), Denial> {
        let (scope, has_fetched_items) = (turn.scope_with_secrets(), self.has_fetched_items());
        let lacking = |template| missing::lacking(template, &scope, has_fetched_items);
        match self.action.templates().into_iter().find_map(lacking) {
            Some(lacking) => Err(self.cannot(format_args!(
                "cannot be made: there is {}",
                missing::words(&lacking, &scope)
            ))),
            None => Ok(()),
        }
    }

    /// The values of each item of `for_each`, or else just `values`, whatever `when` says.
    pub fn candidates<'a>(&self, values: &Values<'a>) -> Result<Vec<Values<'a>>, Denial> {
        let Some(list) = &self.declared.for_each else { return Ok(vec![values.clone()]) };
        let reads = list.reads();
        let argument = reads.first().and_then(|read| read.argument()).filter(|_| reads.len() == 1);
        match (values.scope().fill(list), argument) {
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
        self.check_nothing_lacks(turn)?;
        Ok(format!("`{}` ({})", self.name(), excerpt(&words, LONGEST_DESCRIPTION)))
    }

    /// Runs one turn. `on_repeat` is told how often `until` has had it repeated.
    pub async fn perform(
        &self,
        call: &Call,
        turn: &Values<'_>,
        on_repeat: impl Fn(u32),
    ) -> Result<Box<dyn StepAnswer>, Denial> {
        self.check_nothing_lacks(turn)?;
        let mut repeats = 0;
        loop {
            let answer =
                self.action.perform(call, turn).await.map_err(|denial| self.blame(denial, turn))?;
            let Some((until, test)) = self.declared.until.as_ref().zip(self.until.as_ref()) else {
                return Ok(answer);
            };
            if self.holds(test, &turn.with(self.name(), Some(answer.value()?.0)))? {
                return Ok(answer);
            }
            drop(answer);
            repeats += 1;
            on_repeat(repeats);
            call.pause(Duration::from_millis(until.every_ms)).await;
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
