//! Telling names apart with a number.

use std::collections::{HashMap, HashSet};

/// Hands out names that differ in more than letter case.
#[derive(Default)]
pub(super) struct UniqueNames {
    taken: HashSet<String>,
    last_numbers: HashMap<String, usize>,
}

impl UniqueNames {
    pub(super) fn besides(taken: impl IntoIterator<Item = String>) -> Self {
        Self {
            taken: taken.into_iter().map(|name| name.to_lowercase()).collect(),
            last_numbers: HashMap::new(),
        }
    }

    pub(super) fn is_free(&self, name: &str) -> bool {
        !self.taken.contains(&name.to_lowercase())
    }

    /// `stem`, or else `stem_2`, `stem_3` and so on.
    pub(super) fn claim(&mut self, stem: &str) -> String {
        let mut name = stem.to_owned();
        while !self.taken.insert(name.to_lowercase()) {
            let number = self.last_numbers.entry(stem.into()).or_insert(1);
            *number += 1;
            name = format!("{stem}_{number}");
        }
        name
    }
}
