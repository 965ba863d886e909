//! How far the writes of one call have come, so that a refusal can say so.

use super::Denial;
use std::collections::VecDeque;

/// A longer list ends with how many more there are.
const MOST_NAMED: usize = 10;

/// Each write is a short text that names it.
#[derive(Default)]
pub struct Ledger {
    made: Vec<String>,
    /// Made within a transaction that is still open, so any failure undoes them.
    uncommitted: Vec<String>,
    under_way: Option<String>,
    /// Whether the write that is under way belongs to the transaction.
    is_undoable: bool,
    is_committing: bool,
    /// Whether every write does, so that all are made or none.
    is_one_transaction: bool,
    /// Each with the index of its step.
    to_come: VecDeque<(usize, String)>,
}

#[cfg_attr(not(feature = "_steps"), expect(dead_code, reason = "only steps keep a ledger"))]
impl Ledger {
    pub fn new(to_come: Vec<(usize, String)>, is_one_transaction: bool) -> Self {
        Self { to_come: to_come.into(), is_one_transaction, ..Self::default() }
    }

    /// Replaces what was foreseen of a step with the writes that it turns out to make.
    pub fn start_step(&mut self, step: usize, writes: Vec<String>) {
        self.to_come.retain(|(own, _)| *own > step);
        for write in writes.into_iter().rev() {
            self.to_come.push_front((step, write));
        }
    }

    pub fn start_write(&mut self, is_undoable: bool) {
        self.is_undoable = is_undoable;
        self.under_way = self.to_come.pop_front().map(|(_, write)| write);
    }

    pub fn finish_write(&mut self) {
        let list = if self.is_undoable { &mut self.uncommitted } else { &mut self.made };
        list.extend(self.under_way.take());
    }

    pub fn start_commit(&mut self) {
        self.is_committing = true;
    }

    pub fn has_made_any(&self) -> bool {
        !self.made.is_empty()
    }
}

impl Ledger {
    /// Whether being cut short now would leave an outcome unknown.
    pub fn is_under_way(&self) -> bool {
        self.under_way.is_some() && !self.is_undoable || self.is_committing
    }

    /// `denial` says whether the write that was under way may have happened.
    pub fn added_to(&self, denial: Denial) -> Denial {
        let (unknown, refused) = match &self.under_way {
            Some(write) if denial.is_outcome_unknown() => (Some(write), None),
            other => (None, other.as_ref()),
        };
        if self.is_one_transaction && !denial.is_outcome_unknown() {
            return denial.with("Nothing was changed.");
        }
        let not_made = refused.into_iter().chain(self.to_come.iter().map(|(_, write)| write));
        let (unknown, undone) = match self.is_committing && denial.is_outcome_unknown() {
            true => (self.uncommitted.iter().collect(), Vec::new()),
            false => (Vec::from_iter(unknown), self.uncommitted.iter().collect()),
        };
        let sentences = [
            Some(listed("Made", self.made.iter().collect()).unwrap_or("Made: nothing.".into())),
            listed("Outcome unknown", unknown),
            listed("Rolled back", undone),
            listed("Not made", not_made.collect()),
        ];
        sentences.into_iter().flatten().fold(denial, Denial::with)
    }
}

fn listed(label: &str, writes: Vec<&String>) -> Option<String> {
    let named: Vec<&str> = writes.iter().take(MOST_NAMED).map(|write| write.as_str()).collect();
    let more = match writes.len() - named.len() {
        0 => String::new(),
        more => format!(" and {more} more, in the list's order"),
    };
    (!named.is_empty()).then(|| format!("{label}: {}{more}.", named.join(", ")))
}
