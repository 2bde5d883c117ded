//! The forms that the site's template repeats, and the owner's selectors that find no form.

use std::cmp::Reverse;

use foldhash::{HashMap, HashMapExt as _, HashSet};

use super::Pages;
use crate::address::SitePath;
use crate::ingest::record::Record;

const FEWEST_PAGES_OF_A_REPEAT: usize = 3;
/// Every page view fetches the list.
const MOST_REPEATS: usize = 8;

/// The signatures of the small forms that more than half of the pages have, commonest first.
pub(in crate::ingest) fn repeated_forms(pages: &Pages<'_>) -> Vec<String> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for signature in pages.list.iter().flat_map(|page| &page.outline.form_boxes) {
        *counts.entry(signature).or_default() += 1;
    }
    counts.retain(|_, count| *count >= FEWEST_PAGES_OF_A_REPEAT && *count * 2 > pages.list.len());
    let mut signatures: Vec<&str> = counts.keys().copied().collect();
    signatures.sort_by_key(|signature| (Reverse(counts[signature]), *signature));
    signatures.truncate(MOST_REPEATS);
    signatures.into_iter().map(String::from).collect()
}

/// `records` has the pages that are not indexed too, since a form works on those as well.
pub(in crate::ingest) fn unmatched_selectors(
    pages: &Pages<'_>,
    records: &[(&SitePath, &Record)],
) -> Vec<String> {
    let forms = &pages.rules.config.forms;
    if forms.is_empty() {
        return Vec::new();
    }
    // Say nothing until every page has been seen: one that came from an index has no HTML.
    let has_unseen_page = pages.list.iter().any(|page| page.record.served.is_none());
    if has_unseen_page || pages.list.is_empty() {
        return Vec::new();
    }
    let outlines = records.iter().filter_map(|(_, record)| record.outline());
    let matched: HashSet<&str> = outlines
        .flat_map(|outline| &outline.form_selectors)
        .map(String::as_str)
        .collect();
    let selectors = forms.iter().map(|form| form.selector.as_str());
    selectors
        .filter(|selector| !matched.contains(selector))
        .map(String::from)
        .collect()
}
