//! The keywords that apply other schemas to the same value.

use super::{Evaluated, Validator};
use crate::schema::{Id, Problem, Subschema};
use crate::text::{excerpt, series};
use serde_json::Value;

const MOST_FORMS_SHOWN: usize = 4;

impl Validator<'_> {
    pub(super) fn check_branches(
        &mut self,
        node: &Subschema,
        value: &Value,
        evaluated: &mut Evaluated,
    ) -> bool {
        let dependents = node.dependent_schemas.iter();
        let dependents =
            dependents.filter(|(name, _)| value.get(name).is_some()).map(|(_, id)| *id);
        let consequence = node.condition.and_then(|condition| {
            if self.passes(condition, value, evaluated) { node.then } else { node.otherwise }
        });
        let mut valid = true;
        for id in node.all_of.iter().copied().chain(dependents).chain(consequence) {
            valid = self.goes_on(valid) && self.check(id, value, evaluated) && valid;
        }
        if !node.any_of.is_empty() && self.goes_on(valid) {
            let mut passed = false;
            for &branch in &node.any_of {
                if !passed || evaluated.wanted {
                    passed |= self.passes(branch, value, evaluated);
                }
            }
            valid &= passed || self.explain(&node.any_of, value, evaluated);
        }
        if !node.one_of.is_empty() && self.goes_on(valid) {
            let passing = node.one_of.iter().filter(|&&id| self.passes(id, value, evaluated));
            valid &= match passing.count() {
                0 => self.explain(&node.one_of, value, evaluated),
                1 => true,
                several => {
                    self.fail(|| format!("must fit exactly one of its forms, not {several}"))
                }
            };
        }
        if let Some(not) = node.not
            && self.passes(not, value, &mut Evaluated::ignored())
        {
            let schemas = self.schemas;
            valid = self.fail(|| {
                match (schemas.node(not).required.as_slice(), schemas.describe(not)) {
                    ([], Some(what)) if schemas.node(not).allowed.is_some() => {
                        format!("must not be {what}")
                    }
                    ([], _) => "must not fit the schema under `not`".into(),
                    (names, _) => {
                        format!("must not have {} in this combination", series(names, "and"))
                    }
                }
            });
        }
        valid
    }

    /// Tries a branch. What it evaluated counts only if it passes.
    fn passes(&mut self, id: Id, value: &Value, evaluated: &mut Evaluated) -> bool {
        self.verdicts.get_or_insert_default();
        let mut own = evaluated.fresh();
        let valid = self.quietly(|this| this.check(id, value, &mut own));
        if valid {
            evaluated.merge(&own);
        }
        valid
    }

    /// Reports why no branch passed: the problems of the one that the value was meant for, or else
    /// what each would need.
    fn explain(&mut self, branches: &[Id], value: &Value, evaluated: &mut Evaluated) -> bool {
        let Some(earlier) = self.problems.take() else { return false };
        let schemas = self.schemas;
        let mut candidates = schemas.of_its_type(branches, value);
        let tagged: Vec<Id> =
            candidates.iter().copied().filter(|&id| self.tag_fits(id, value)).collect();
        if !tagged.is_empty() {
            candidates = tagged;
        }
        let mut reasons = Vec::new();
        for &id in candidates.iter().take(MOST_FORMS_SHOWN) {
            self.problems = Some(Vec::new());
            self.check(id, value, evaluated);
            reasons.extend(self.problems.take());
        }
        let problems = self.problems.insert(earlier);
        if let [only] = reasons.as_mut_slice()
            && !only.is_empty()
        {
            problems.append(only);
            return false;
        }
        let phrase = |problem: &Problem| match problem.path.as_str() {
            "" => format!("it {}", problem.demand),
            _ => problem.to_string(),
        };
        let forms = reasons.iter().map(|all| all.iter().map(phrase).collect::<Vec<_>>());
        let forms: Vec<_> =
            forms.map(|all| format!("({})", excerpt(&all.join(", "), 300))).collect();
        let demand = format!("must fit one of its forms: {}", series(&forms, "or"));
        self.fail(|| demand)
    }

    /// Whether no field of `value` contradicts a constant of the branch.
    fn tag_fits(&mut self, id: Id, value: &Value) -> bool {
        let schemas = self.schemas;
        let parts = schemas.closure(id, |node| node.all_of.iter().copied());
        parts.iter().flat_map(|node| &node.properties).all(|(name, &property)| {
            let is_tag = schemas.node(property).allowed.as_ref().is_some_and(|all| all.len() == 1);
            let given = value.get(name).filter(|_| is_tag);
            given.is_none_or(|tag| self.passes(property, tag, &mut Evaluated::ignored()))
        })
    }
}
