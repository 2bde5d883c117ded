//! Omits the links that are only there to be clicked, such as "View details" on every card.
//!
//! No address is lost: each leads nowhere, or where another link of the content leads. They are
//! told by their words, since "Full time" may be linked and styled in just the same way.

use foldhash::{HashMap, HashSet};

use super::{Content, links};
use crate::page::tree::{Node, ROOT};

pub(super) fn omit(content: &mut Content<'_>) {
    let tree = content.tree;
    let is_link = |&node: &usize| content.measures[node].text > 0 && tree[node].tag() == "a";
    let links: Vec<usize> = content.present(ROOT).filter(is_link).collect();
    let captions: HashMap<usize, String> = (links.iter())
        .filter_map(|&link| Some((link, caption_of_command(content, link)?)))
        .collect();
    let mut uses: HashMap<&str, usize> = HashMap::default();
    for caption in captions.values() {
        *uses.entry(caption).or_default() += 1;
    }

    let mut commands = Vec::new();
    let mut linked: HashSet<&str> = HashSet::default();
    for link in links {
        let address = address(&tree[link]);
        // A title may start with a verb too, as "Add a dark mode" does. Unlike a command, it is the
        // first link to its page, and no other card has its words.
        let is_first = address.is_some_and(|address| !linked.contains(address));
        let is_title = |caption: &String| is_first && uses[caption.as_str()] == 1;
        match captions.get(&link) {
            Some(caption) if !is_title(caption) => commands.push(link),
            _ => linked.extend(address),
        }
    }
    let mut is_unwanted = vec![false; tree.len()];
    for node in commands {
        let is_first_link = address(&tree[node]).is_some_and(|address| linked.insert(address));
        is_unwanted[node] = !is_first_link;
    }
    content.omit(|_, node| is_unwanted[node]);
}

/// Another page, or a named place in this one.
fn address<'a>(link: &'a Node<'_>) -> Option<&'a str> {
    let href = link.attr("href")?;
    let names_a_place = href.starts_with('#') && href.len() > 1;
    if names_a_place {
        return Some(href);
    }
    links::target(link)
}

const MAX_CAPTION_LENGTH: u32 = 30;
const VERBS: &[&str] = &[
    "add", "apply", "book", "buy", "choose", "click", "compare", "contact", "continue", "discover",
    "expand", "explore", "find", "get", "learn", "quick", "quote", "read", "reply", "report",
    "request", "see", "select", "share", "shop", "show", "sign", "start", "try", "view", "watch",
];

/// The text of a short link that starts with a verb, and is no part of a sentence, a heading or a
/// table.
fn caption_of_command(content: &Content<'_>, link: usize) -> Option<String> {
    let tree = content.tree;
    let own = &content.measures[link];
    if own.text > MAX_CAPTION_LENGTH || own.headings > 0 || opens_a_part(&tree[link]) {
        return None;
    }
    let block = links::line_of(tree, link)?;
    let is_in_text = matches!(tree[block].tag(), "td" | "th" | "dt" | "dd" | "summary")
        || tree[block].is_code_block()
        || tree[block].heading_level().is_some();
    let line = &content.measures[block];
    let stands_alone = line.unlinked() == 0
        || line.text == own.text
        || (line.blocks > 1 && !has_words_beside(content, link));
    if is_in_text || !stands_alone {
        return None;
    }
    let caption = content.text(link);
    let first_word = caption.split(' ').next().unwrap_or_default();
    let starts_with_a_verb = VERBS
        .iter()
        .any(|verb| first_word.eq_ignore_ascii_case(verb));
    starts_with_a_verb.then_some(caption)
}

/// Keep the title of a tab or of a part that folds away.
fn opens_a_part(link: &Node<'_>) -> bool {
    let names = [
        "aria-controls",
        "aria-expanded",
        "data-toggle",
        "data-bs-toggle",
    ];
    link.attr("role") == Some("tab") || names.iter().any(|name| link.attr(name).is_some())
}

/// Whether loose text comes right before the link or right after it.
fn has_words_beside(content: &Content<'_>, link: usize) -> bool {
    let tree = content.tree;
    [link - 1, tree[link].end].into_iter().any(|other| {
        other < tree.len()
            && tree[other].is_text()
            && tree[other].parent == tree[link].parent
            && content.measures[other].text > 0
    })
}
