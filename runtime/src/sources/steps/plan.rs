//! What a tool's steps will do, as far as its arguments and its preview decide that.

use super::action::Values;
use super::step::Step;
use crate::call::{Denial, WriteCount};
use crate::signer::Sorted;
use serde_json::Value;
use sha2::{Digest, Sha256};
use toolcharter_common::template::{Condition, ITEM, Lookup, Scope, Template};

pub struct Plan {
    /// A short text for each write, with the index of its step.
    pub writes: Vec<(usize, String)>,
    is_exact: bool,
    /// Of every previewed value that a step uses.
    used: Sha256,
}

impl Plan {
    /// `values` has the answers of the steps named in `previewed`. What is sure to be refused is
    /// refused now, before anybody is asked.
    pub fn of(steps: &[Step], previewed: &[&str], values: &Values) -> Result<Self, Denial> {
        let mut plan = Self { writes: Vec::new(), is_exact: true, used: Sha256::new() };
        for (index, step) in steps.iter().enumerate() {
            plan.add(index, step, Known { previewed, has_item: false }, values)?;
        }
        Ok(plan)
    }

    pub fn count(&self) -> WriteCount {
        WriteCount { most: self.writes.len(), is_exact: self.is_exact }
    }

    pub fn digest_of_used_values(self) -> Vec<u8> {
        self.used.finalize().to_vec()
    }

    fn add(
        &mut self,
        index: usize,
        step: &Step,
        known: Known,
        values: &Values,
    ) -> Result<(), Denial> {
        let when = step.declared.when.as_ref().map(|Condition(when)| Vec::from_iter(&when.reads));
        let when = when.unwrap_or_default();
        let list = step.declared.for_each.as_ref().map_or(Vec::new(), Template::reads);
        self.note(&step.name().into());
        if !step.chooses_items() && known.has_all(&when) && !step.is_wanted(values)? {
            return Ok(());
        }
        let known = Known { has_item: known.has_all(&list), ..known };
        // Only a read has a list that is not known yet.
        let turns = if known.has_item { step.candidates(values)? } else { vec![values.clone()] };
        if !known.has_item {
            self.note_lookups(&list, known, values.scope());
        }
        let is_certain = known.has_all(&when);
        let templates = step.action.templates();
        let is_filled = templates.iter().all(|template| known.has_all(&template.reads()));
        for turn in turns {
            if is_certain && !step.is_wanted(&turn)? {
                continue;
            }
            self.note(&true.into());
            let scope = turn.scope_with_secrets();
            if !is_certain {
                self.note_lookups(&when, known, &scope);
            }
            for template in &templates {
                self.note_template(template, known, &scope);
            }
            let description =
                (is_filled && is_certain).then(|| step.describe(&turn)).transpose()?;
            if step.declared.writes {
                self.is_exact &= is_certain;
                self.writes.push((index, description.unwrap_or(format!("`{}`", step.name()))));
            }
        }
        Ok(())
    }

    /// Notes the value of each part that can be filled in already. So of `hooks[0].id` the id
    /// counts, and the rest of the list may change.
    fn note_template(&mut self, template: &Template, known: Known, scope: &Scope) {
        let reads = template.reads();
        match template {
            // The yes covers the arguments anyway.
            _ if reads.iter().all(|read| read.local().is_none()) => {}
            _ if known.has_all(&reads) => {
                self.note(&Vec::from_iter(scope.fill(template).ok().flatten()).into());
            }
            Template::List(parts) => {
                parts.iter().for_each(|part| self.note_template(part, known, scope))
            }
            Template::Object(parts) => {
                parts.values().for_each(|part| self.note_template(part, known, scope));
            }
            _ => self.note_lookups(&reads, known, scope),
        }
    }

    /// For an expression that also reads a later answer: notes each previewed value that it reads.
    fn note_lookups(&mut self, reads: &[&Lookup], known: Known, scope: &Scope) {
        for read in reads.iter().filter(|read| read.local().is_some_and(|name| known.has(name))) {
            self.note(&Vec::from_iter(scope.value_of(read)).into());
        }
    }

    fn note(&mut self, value: &Value) {
        self.used.update(serde_json::to_vec(&Sorted(value)).unwrap_or_default());
        self.used.update(b"\n");
    }
}

/// Which answers there are before the first step.
#[derive(Clone, Copy)]
struct Known<'a> {
    previewed: &'a [&'a str],
    has_item: bool,
}

impl Known<'_> {
    fn has(self, name: &str) -> bool {
        self.previewed.contains(&name) || name == ITEM && self.has_item
    }

    fn has_all(self, reads: &[&Lookup]) -> bool {
        reads.iter().filter_map(|read| read.local()).all(|name| self.has(name))
    }
}
