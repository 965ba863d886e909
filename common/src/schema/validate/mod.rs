//! Whether a value fits a schema, and if not, every reason why.

mod branches;
mod containers;
mod scalars;

use super::{Budget, Count, Id, Memo, Problem, Schemas, Subschema, Types, equal};
use crate::text::{counted, excerpt, series};
use serde_json::Value;
use std::collections::HashMap;

/// More problems than this help nobody, and cost memory.
const MOST_PROBLEMS: usize = 200;
const MOST_CHOICES_SHOWN: usize = 30;

impl Schemas {
    pub fn accepts(&self, id: Id, value: &Value) -> bool {
        self.accepts_within(id, value, &mut Budget::new())
    }

    pub(super) fn accepts_within(&self, id: Id, value: &Value, budget: &mut Budget) -> bool {
        let valid = Validator::new(self, budget).check(id, value, &mut Evaluated::ignored());
        valid && !budget.is_spent()
    }

    pub fn problems(&self, id: Id, value: &Value) -> Vec<Problem> {
        let mut budget = Budget::new();
        let mut validator = Validator::new(self, &mut budget);
        validator.problems = Some(Vec::new());
        validator.check(id, value, &mut Evaluated::ignored());
        let mut problems = validator.problems.unwrap_or_default();
        problems.dedup();
        if budget.is_spent() { vec![Problem::too_intricate()] } else { problems }
    }

    /// What a value of this schema is, in a few words.
    fn describe(&self, id: Id) -> Option<String> {
        let parts = self.closure(id, |node| node.all_of.iter().copied());
        if let Some(allowed) = parts.iter().find_map(|node| node.allowed.as_ref()) {
            return Some(choices(allowed));
        }
        match (self.node(id).reach, parts.iter().find_map(|node| node.checked_format)) {
            (Types::STRING, Some(format)) => Some(format.form().into()),
            (Types::ALL, _) => None,
            (reach, _) => Some(reach.describe()),
        }
    }
}

struct Validator<'a> {
    schemas: &'a Schemas,
    budget: &'a mut Budget,
    /// `None` while only the verdict matters.
    problems: Option<Vec<Problem>>,
    /// Verdicts on containers inside branches, without which a recursive union takes exponential
    /// time. A value's address identifies it, since nothing moves during validation.
    verdicts: Option<HashMap<(Id, usize), bool>>,
    memo: Memo<Question, Verdict>,
}

/// A subschema, and what is wanted of it besides the verdict.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Question {
    id: Id,
    wants_problems: bool,
    wants_evaluated: bool,
}

struct Verdict {
    valid: bool,
    problems: Vec<Problem>,
    evaluated: Evaluated,
}

impl<'a> Validator<'a> {
    fn new(schemas: &'a Schemas, budget: &'a mut Budget) -> Self {
        Self { schemas, budget, problems: None, verdicts: None, memo: Memo::new() }
    }

    fn check(&mut self, id: Id, value: &Value, evaluated: &mut Evaluated) -> bool {
        if self.budget.allows_a_memo(self.schemas.node(id), value) {
            self.check_with_memo(id, value, evaluated)
        } else {
            self.check_anew(id, value, evaluated)
        }
    }

    #[cold]
    fn check_with_memo(&mut self, id: Id, value: &Value, evaluated: &mut Evaluated) -> bool {
        let question = Question {
            id,
            wants_problems: self.problems.is_some(),
            wants_evaluated: evaluated.wanted,
        };
        if let Some(verdict) = self.memo.recall(&question, value) {
            evaluated.merge(&verdict.evaluated);
            if let Some(problems) = &mut self.problems {
                problems.extend_from_slice(&verdict.problems);
            }
            return verdict.valid;
        }
        let before = self.problems.as_ref().map_or(0, Vec::len);
        let mut own = evaluated.fresh();
        let valid = self.check_anew(id, value, &mut own);
        evaluated.merge(&own);
        let problems = self.problems.as_ref().map_or(Vec::new(), |all| all[before..].to_vec());
        self.memo.remember(question, value.clone(), Verdict { valid, problems, evaluated: own });
        valid
    }

    fn check_anew(&mut self, id: Id, value: &Value, evaluated: &mut Evaluated) -> bool {
        if !self.budget.enter() {
            return false;
        }
        let node = self.schemas.node(id);
        let valid = if node.unevaluated_properties.is_some() || node.unevaluated_items.is_some() {
            let mut own = Evaluated::tracked();
            let valid = self.check_node(id, node, value, &mut own);
            let valid = self.goes_on(valid) && self.check_unevaluated(id, value, &mut own) && valid;
            evaluated.merge(&own);
            valid
        } else {
            self.check_node(id, node, value, evaluated)
        };
        self.budget.leave();
        valid
    }

    fn check_node(
        &mut self,
        id: Id,
        node: &Subschema,
        value: &Value,
        evaluated: &mut Evaluated,
    ) -> bool {
        let allowed = |allowed: &Vec<Value>| allowed.iter().any(|choice| equal(choice, value));
        if !node.reach.meets(Types::of(value)) || !node.allowed.as_ref().is_none_or(allowed) {
            let schemas = self.schemas;
            return self.fail(|| match schemas.describe(id) {
                Some(what) if node.reach != Types::NONE => format!("must be {what}"),
                _ => "must be left out".into(),
            });
        }
        let valid = match value {
            Value::Number(number) => self.check_number(node, number),
            Value::String(text) => self.check_string(node, text),
            Value::Array(items) => self.check_array(node, items, evaluated),
            Value::Object(entries) => self.check_object(id, entries, evaluated),
            Value::Null | Value::Bool(_) => true,
        };
        self.goes_on(valid) && self.check_branches(node, value, evaluated) && valid
    }

    /// Checks a member of a container. `place` restates its problems from the container.
    fn check_member(&mut self, id: Id, value: &Value, place: impl Fn(Problem) -> Problem) -> bool {
        let key = (id, std::ptr::from_ref(value).addr());
        let is_container = value.is_array() || value.is_object();
        let known = self.verdicts.as_ref().filter(|_| is_container).and_then(|all| all.get(&key));
        if let Some(&valid) = known
            && (valid || self.problems.is_none())
        {
            return valid;
        }
        let before = self.problems.as_ref().map_or(0, Vec::len);
        let valid = self.check(id, value, &mut Evaluated::ignored());
        if let Some(problems) = &mut self.problems {
            let placed: Vec<_> = problems.drain(before..).map(place).collect();
            problems.extend(placed);
        }
        if is_container && let Some(verdicts) = &mut self.verdicts {
            verdicts.insert(key, valid);
        }
        valid
    }

    /// Runs `check` for its verdict alone.
    fn quietly(&mut self, check: impl FnOnce(&mut Self) -> bool) -> bool {
        let problems = self.problems.take();
        let valid = check(self);
        self.problems = problems;
        valid
    }

    /// Whether there is a reason to look further.
    fn goes_on(&self, valid: bool) -> bool {
        valid || self.problems.as_ref().is_some_and(|problems| problems.len() < MOST_PROBLEMS)
    }

    fn fail(&mut self, demand: impl FnOnce() -> String) -> bool {
        self.report(|| Problem::new("", demand()))
    }

    fn report(&mut self, problem: impl FnOnce() -> Problem) -> bool {
        if let Some(problems) = &mut self.problems {
            problems.push(problem());
        }
        false
    }

    fn check_count(&mut self, bounds: Count, count: impl FnOnce() -> usize, noun: &str) -> bool {
        if bounds.least.is_none() && bounds.most.is_none() {
            return true;
        }
        let count = count() as u64;
        let (words, bound) = match (bounds.least, bounds.most) {
            (Some(least), _) if count < least => ("at least", least),
            (_, Some(most)) if count > most => ("at most", most),
            _ => return true,
        };
        self.fail(|| format!("must have {words} {}", counted(bound as usize, noun)))
    }
}

fn choices(allowed: &[Value]) -> String {
    let shown = allowed.iter().take(MOST_CHOICES_SHOWN);
    let mut shown: Vec<_> = shown.map(|choice| excerpt(&choice.to_string(), 100)).collect();
    if allowed.len() > shown.len() {
        shown.push(format!("{} more", allowed.len() - shown.len()));
    }
    let lead = if shown.len() > 2 { "one of " } else { "" };
    format!("{lead}{}", series(&shown, "or"))
}

/// Which members of a container some subschema has looked at, by position.
struct Evaluated {
    wanted: bool,
    first: u64,
    later: Vec<u64>,
}

impl Evaluated {
    fn ignored() -> Self {
        Self { wanted: false, first: 0, later: Vec::new() }
    }

    fn tracked() -> Self {
        Self { wanted: true, ..Self::ignored() }
    }

    fn fresh(&self) -> Self {
        Self { wanted: self.wanted, ..Self::ignored() }
    }

    fn word(&mut self, index: usize) -> &mut u64 {
        let Some(later) = index.checked_sub(1) else { return &mut self.first };
        if self.later.len() <= later {
            self.later.resize(later + 1, 0);
        }
        &mut self.later[later]
    }

    /// Returns whether the member is newly marked.
    fn mark(&mut self, position: usize) -> bool {
        if !self.wanted {
            return false;
        }
        let (word, bit) = (self.word(position / 64), 1 << (position % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }

    fn merge(&mut self, other: &Self) {
        if self.wanted {
            for (index, word) in std::iter::once(&other.first).chain(&other.later).enumerate() {
                *self.word(index) |= word;
            }
        }
    }
}
