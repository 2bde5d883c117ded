//! How much of a sample something holds for.

use std::collections::HashSet;
use std::hash::Hash;

/// What one odd page in ten leaves.
pub(super) const NEARLY_ALL: f64 = 0.9;
pub(super) const MOST: f64 = 0.6;
/// A field that fewer pages have may be a coincidence.
pub(super) const SOME: f64 = 0.3;

/// Zero if there is nothing to count.
pub(super) fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

pub(super) fn share_of<T>(
    all: impl IntoIterator<Item = T>,
    mut holds: impl FnMut(T) -> bool,
) -> f64 {
    let mut part = 0;
    let mut whole = 0;
    for one in all {
        whole += 1;
        part += usize::from(holds(one));
    }
    share(part, whole)
}

pub(super) fn distinct<T: Hash + Eq>(all: impl IntoIterator<Item = T>) -> usize {
    all.into_iter().collect::<HashSet<T>>().len()
}

pub(super) fn median(all: impl IntoIterator<Item = usize>) -> usize {
    let mut all: Vec<usize> = all.into_iter().collect();
    all.sort_unstable();
    all.get(all.len() / 2).copied().unwrap_or_default()
}
