//! Choosing the links that show whether a sitemap is complete.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::spread;
use crate::address::SitePath;

/// Enough to find a page in a family that also has redirects, copies and withheld pages.
const PER_FAMILY: usize = 8;
const LARGEST_SAMPLE: usize = 100;

/// A few of each kind of address, since a sitemap usually lacks a whole kind of page.
pub(super) fn sample(unlisted: &[SitePath]) -> Vec<SitePath> {
    let mut by_family: BTreeMap<_, Vec<&SitePath>> = BTreeMap::new();
    for path in unlisted {
        by_family.entry(family(path)).or_default().push(path);
    }
    let mut families: Vec<_> = by_family.into_values().collect();
    families.sort_by_key(|members| Reverse(members.len()));
    // Take one of every family before a second of any.
    let mut sample: Vec<&&SitePath> = Vec::new();
    for turn in 0..PER_FAMILY {
        sample.extend(
            families
                .iter()
                .filter_map(|members| spread(members, PER_FAMILY).nth(turn)),
        );
    }
    sample
        .into_iter()
        .take(LARGEST_SAMPLE)
        .map(|path| (*path).clone())
        .collect()
}

/// The depth of a path, its first segment if there is no query, and the names in the query.
pub(super) fn family(path: &SitePath) -> (usize, &str, Vec<&str>) {
    let mut segments = path
        .without_query()
        .split('/')
        .filter(|segment| !segment.is_empty());
    let depth = segments.clone().count();
    match path.query() {
        Some(query) => (
            depth,
            "",
            query
                .split('&')
                .filter_map(|pair| pair.split('=').next())
                .collect(),
        ),
        None => (depth, segments.next().unwrap_or_default(), Vec::new()),
    }
}
