//! Blocks that all pages of a group have, and that are no content although they stand inside it.

use foldhash::{HashMap, HashSet};

use super::layout::Weighed;
use super::share::{MOST, median, pages_with, share};
use super::sheet::Sheet;
use crate::address;
use crate::config::learned::Repeat;
use crate::page::content::{MIN_PROSE_LENGTH, stamp};
use crate::page::items::is_stock_line;
use crate::page::items::shown::label;
use crate::page::tree::ROOT;

/// A block that some pages lack tells those apart, so next to all must have it.
const MIN_REPEAT_SHARE: f64 = 0.95;
/// One that is mostly links tells nothing apart.
const MIN_LINKS_REPEAT_SHARE: f64 = 0.5;
const MAX_REPEATS: usize = 40;
/// With less of their own, the pages have nothing to read but what they share.
const MIN_OWN_WEIGHT: usize = 10;
const MAX_CAPTION_LENGTH: u32 = 60;
/// An inline element stands alone if one of its first so many siblings is a block.
const MAX_SIBLINGS_SEEN: usize = 40;
/// These are parts of a table, a list or a text, and mean little on their own.
#[rustfmt::skip]
const PART_TAGS: [&str; 11] = [
    "thead", "tbody", "tr", "th", "li", "dt", "dd", "pre", "caption", "summary", "figcaption",
];
/// A longer one may be a part of the page's layout, with blocks of its own.
const MAX_PART_LENGTH: u32 = 300;

/// A block's tag, its class and the stamp of its text.
type Key<'a> = (&'a str, &'a str, u32);

/// The outermost ones, those inside the `roots` first.
pub(super) fn find(pages: &[Weighed<'_>], roots: &[usize]) -> Vec<Repeat> {
    let keys_by_page: Vec<_> = pages.iter().map(|page| keys(page.unit.sheet)).collect();
    let counts = pages_with(keys_by_page.iter().map(|keys| keys.values().copied()));
    let pairs = || pages.iter().zip(roots);
    let own_weight = median(pairs().map(|(page, &root)| page.own_weight_in(root)));

    let mut inside = Vec::new();
    let mut outside = Vec::new();
    // The keys of the blocks that must stay, and later of those that are taken.
    let mut settled: HashSet<Key<'_>> = HashSet::default();
    for ((page, &root), keys) in pairs().zip(&keys_by_page) {
        let sheet = page.unit.sheet;
        let is_repeat = |node: usize| {
            let count = keys.get(&node).map_or(0, |key| counts[key]);
            let share = share(count, pages.len());
            let is_everywhere = share >= MIN_REPEAT_SHARE && own_weight >= MIN_OWN_WEIGHT;
            is_everywhere || (share > MIN_LINKS_REPEAT_SHARE && link_share(sheet, node) > MOST)
        };
        for node in outermost(page, &is_repeat) {
            if !sheet.holds(root, node) {
                // Note only prose, which could be taken for content that the sample did not show.
                if sheet.view.lengths[node] >= MIN_PROSE_LENGTH {
                    outside.push(keys[&node]);
                }
            } else if says_something(sheet, node, &is_repeat)
                || is_in_running_text(page, node, &is_repeat)
            {
                settled.insert(keys[&node]);
            } else {
                inside.push(keys[&node]);
            }
        }
    }
    inside.sort_unstable();
    outside.sort_unstable();
    let repeat = |(tag, class, text): Key<'_>| Repeat {
        tag: tag.into(),
        class: class.into(),
        text,
    };
    (inside.into_iter().chain(outside))
        .filter(|&key| settled.insert(key))
        .take(MAX_REPEATS)
        .map(repeat)
        .collect()
}

/// By node, for the elements that stand alone and show text.
fn keys<'a>(sheet: &'a Sheet<'_>) -> HashMap<usize, Key<'a>> {
    let tree = sheet.view.tree;
    let key = |node: usize| {
        let element = &tree[node];
        if element.is_text() || sheet.view.lengths[node] == 0 {
            return None;
        }
        let mut siblings = tree.children(element.parent).take(MAX_SIBLINGS_SEEN);
        if !element.is_block && !siblings.any(|sibling| tree[sibling].is_block) {
            return None;
        }
        let class = element.attr("class").unwrap_or_default();
        Some((node, (element.tag(), class, stamp(tree, node)?)))
    };
    sheet.view.walk(tree.span(ROOT)).filter_map(key).collect()
}

/// The repeats that are in no other, and that are neither a field nor a part of something.
fn outermost(page: &Weighed<'_>, is_repeat: &dyn Fn(usize) -> bool) -> Vec<usize> {
    let sheet = page.unit.sheet;
    let view = &sheet.view;
    // Keep a headline that is the page's title, even if all pages have that title.
    let is_title = |&headline: &usize| sheet.text(headline) == sheet.page.title;
    let name = sheet.headline.filter(is_title);
    let mut found = Vec::new();
    let mut node = ROOT;
    while node < view.tree.len() {
        let element = &view.tree[node];
        let is_data_cell = element.tag() == "td" && view.lengths[node] <= MAX_CAPTION_LENGTH;
        let is_part = PART_TAGS.contains(&element.tag()) || is_data_cell;
        let touches = |&fact: &usize| sheet.holds(node, fact) || sheet.holds(fact, node);
        if !view.is_seen(node) || (is_part && view.lengths[node] <= MAX_PART_LENGTH) {
            node = element.end;
        } else if !is_part && is_repeat(node) && !page.facts.iter().chain(&name).any(touches) {
            found.push(node);
            node = element.end;
        } else {
            node += 1;
        }
    }
    found
}

fn link_share(sheet: &Sheet<'_>, node: usize) -> f64 {
    let texts = sheet.texts_in(node).iter().copied();
    let linked = texts.filter(|&text| sheet.link_around(text).is_some());
    share(sheet.length_of(linked), sheet.view.lengths[node] as usize)
}

/// Whether a repeated block says that a thing is in stock, leads to a further page of that thing,
/// or is the caption of what varies.
fn says_something(sheet: &Sheet<'_>, node: usize, is_repeat: &dyn Fn(usize) -> bool) -> bool {
    let view = &sheet.view;
    if view.lengths[node] > MAX_CAPTION_LENGTH {
        return false;
    }
    let text = sheet.text(node);
    if is_stock_line(&text) || leads_below_the_page(sheet, node) {
        return true;
    }
    let is_one_phrase = sheet.texts_in(node).len() == 1 || text.ends_with(':');
    if !is_one_phrase {
        return false;
    }
    let siblings = view.tree.children(view.tree[node].parent);
    let mut later = siblings.filter(|&sibling| sibling > node && view.lengths[sibling] > 0);
    if let Some(level) = heading_level(sheet, node) {
        let is_in_section =
            |&next: &usize| heading_level(sheet, next).is_none_or(|own| own > level);
        return later.take_while(is_in_section).any(|next| !is_repeat(next));
    }
    let is_sentence = text.contains(['.', '!', '?']);
    let is_label =
        text.ends_with(':') || !is_sentence || label::is_set_off(view, sheet.texts_in(node)[0]);
    is_label && link_share(sheet, node) == 0.0 && later.next().is_some_and(|next| !is_repeat(next))
}

/// Whether the block is one link, such as `Apply` to `/jobs/7/apply` on `/jobs/7`. Its words are the
/// template's, but its target is this page's own, and an agent has no other way to learn it.
fn leads_below_the_page(sheet: &Sheet<'_>, node: usize) -> bool {
    let &[text] = sheet.texts_in(node) else {
        return false;
    };
    let Some(target) = sheet.link_around(text).and_then(|link| sheet.target(link)) else {
        return false;
    };
    // A page that is told by its query, as `/?p=7` is, has its path in common with the others.
    let stem = address::stem(sheet.path);
    let has_own_path = sheet.path.query().is_none() && !stem.is_empty();
    let below = address::stem(&target).strip_prefix(stem);
    has_own_path && below.is_some_and(|rest| rest.starts_with('/'))
}

/// Whether the block is of a section that an author wrote between others: a heading and its text,
/// with no classes, such as every page of an API's manual has on signing in.
fn is_in_running_text(page: &Weighed<'_>, node: usize, is_repeat: &dyn Fn(usize) -> bool) -> bool {
    let view = &page.unit.sheet.view;
    let tree = view.tree;
    let is_plain_repeat = |&node: &usize| {
        let is_text =
            matches!(tree[node].tag(), "p" | "ul" | "ol") || tree[node].heading_level().is_some();
        is_text && tree[node].attr("class").is_none() && is_repeat(node)
    };
    if !is_plain_repeat(&node) {
        return false;
    }
    let siblings = || {
        tree.children(tree[node].parent)
            .filter(|&other| view.lengths[other] > 0)
    };
    let up_to_it: Vec<usize> = siblings().take_while(|&other| other <= node).collect();
    let mut run = up_to_it
        .iter()
        .rev()
        .take_while(|other| is_plain_repeat(other));
    let is_own = |other: usize| page.own_weight_in(other) > 0;
    run.any(|&other| tree[other].heading_level().is_some())
        && up_to_it.iter().copied().any(is_own)
        && siblings().skip(up_to_it.len()).any(is_own)
}

/// Of the heading that the node is or starts with.
fn heading_level(sheet: &Sheet<'_>, node: usize) -> Option<u8> {
    let tree = sheet.view.tree;
    let first = *sheet.texts_in(node).first()?;
    let mut wrappers = tree.ancestors(first).take_while(|&outer| outer >= node);
    wrappers.find_map(|outer| tree[outer].heading_level())
}
