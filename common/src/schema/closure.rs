//! All that a schema leads to.

use std::collections::BTreeSet;

/// Up to this many members, a search is cheaper than a set.
const FEW: usize = 32;

/// `start` and all that `step` leads to from it, nearest first, and each `identity` once.
pub fn closure<T: Copy, I: Iterator<Item = T>>(
    start: T,
    identity: impl Fn(T) -> usize,
    step: impl Fn(T) -> I,
) -> Vec<T> {
    let mut all = vec![start];
    let mut later: Option<BTreeSet<usize>> = None;
    let mut next = 0;
    while let Some(&current) = all.get(next) {
        for found in step(current) {
            let is_among_first =
                all.iter().take(FEW).any(|&known| identity(known) == identity(found));
            if !is_among_first
                && (all.len() < FEW || later.get_or_insert_default().insert(identity(found)))
            {
                all.push(found);
            }
        }
        next += 1;
    }
    all
}
