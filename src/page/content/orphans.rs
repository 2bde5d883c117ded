//! Omits the headings whose parts have been omitted, such as "Latest" above no teasers.

use super::Content;
use crate::page::view::View;

pub(super) fn omit(content: &mut Content<'_>, view: &View<'_>) {
    content.omit(|content, node| is_orphan(content, view, node));
}

/// A part had this many times its heading's text. A heading with less may have lost only a button.
const MIN_PART_TO_HEADING: u32 = 3;
/// How many elements up from its heading a part is looked for.
const MAX_PART_LEVELS: usize = 6;

/// A subheading with no link that is all that is left of an element which had much more.
fn is_orphan(content: &Content<'_>, view: &View<'_>, node: usize) -> bool {
    let own = &content.measures[node];
    let is_subheading = content.tree[node]
        .heading_level()
        .is_some_and(|level| level > 1);
    if !is_subheading || own.links > 0 {
        return false;
    }
    let has_nothing_else = |&outer: &usize| {
        let around = &content.measures[outer];
        around.text == own.text && around.links == 0 && around.images == 0
    };
    let parts = content.tree.ancestors(node).take(MAX_PART_LEVELS);
    parts
        .take_while(has_nothing_else)
        .any(|part| view.lengths[part] > own.text * MIN_PART_TO_HEADING)
}
