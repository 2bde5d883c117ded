//! How much of a sample something holds for.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

/// What one odd page in ten leaves.
pub(super) const NEARLY_ALL: f64 = 0.9;
pub(super) const MOST: f64 = 0.6;
/// A field that fewer pages have may be a coincidence.
pub(super) const SOME: f64 = 0.3;
/// Enough for a field that has a name to speak for it.
pub(super) const A_FEW: f64 = 0.15;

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

/// At most `most`, from all over the list.
pub(super) fn spread<T>(all: &[T], most: usize) -> impl Iterator<Item = &T> {
    let count = all.len().min(most);
    (0..count).map(move |number| &all[number * all.len() / count])
}

/// For each key, how many of the `pages` have it.
pub(super) fn pages_with<Key: Hash + Eq>(
    pages: impl Iterator<Item = impl Iterator<Item = Key>>,
) -> HashMap<Key, usize> {
    let mut counts = HashMap::default();
    for keys in pages {
        for key in keys.collect::<HashSet<Key>>() {
            *counts.entry(key).or_default() += 1;
        }
    }
    counts
}
