//! On a discussion, omits what repeats an earlier post or only remarks on one.

use foldhash::HashSet;

use super::Content;
use super::kind::PageKind;
use super::share::Share;
use crate::page::tree::ROOT;

pub(super) fn omit(content: &mut Content<'_>, kind: PageKind) {
    if kind != PageKind::Discussion {
        return;
    }
    let is_echo = echoes(content);
    let is_remark = remarks(content);
    content.omit(|content, node| {
        is_echo[node] || is_remark[node] || is_subject_of_reply(content, node)
    });
}

/// A shorter text may be said twice by chance.
const MIN_QUOTED_LENGTH: u32 = 20;
const MIN_ECHO_SHARE_OF_QUOTE: Share = Share::percent(60);

/// By node, whether it is a quote of what the page has already said. Any other quote stays: its
/// source may be on another page.
fn echoes(content: &Content<'_>) -> Vec<bool> {
    let tree = content.tree;
    let present: Vec<usize> = content.present(ROOT).collect();
    let mut said: HashSet<&str> = HashSet::default();
    let mut repeated = vec![0; tree.len()];
    for &node in &present {
        let length = content.measures[node].text;
        let is_telling = tree[node].is_text() && length >= MIN_QUOTED_LENGTH;
        if is_telling && !said.insert(tree[node].text().trim()) {
            repeated[node] = length;
        }
    }
    let mut is_echo = vec![false; tree.len()];
    for &node in present.iter().skip(1).rev() {
        repeated[tree[node].parent] += repeated[node];
        let share = Share::of(repeated[node], content.measures[node].text);
        is_echo[node] = tree[node].tag() == "blockquote" && share > MIN_ECHO_SHARE_OF_QUOTE;
    }
    is_echo
}

const MAX_SUBJECT_LENGTH: u32 = 150;

/// Omit a heading such as "Re: Glaze runs": boards put the thread's subject above every reply.
fn is_subject_of_reply(content: &Content<'_>, node: usize) -> bool {
    let level = content.tree[node].heading_level();
    level.is_some_and(|level| level > 1)
        && content.measures[node].text < MAX_SUBJECT_LENGTH
        && content.text(node).starts_with("Re: ")
}

/// By node, whether it is marked up as a comment on a page that has answers marked up too. There
/// the answers are the discussion, and comments are to them what they are to an article.
fn remarks(content: &Content<'_>) -> Vec<bool> {
    let tree = content.tree;
    let mut is_remark = vec![false; tree.len()];
    let is_answer = |node: usize| {
        let item_type = tree[node].attr("itemtype");
        content.measures[node].prose > 0 && item_type.is_some_and(|name| name.ends_with("/Answer"))
    };
    if content.keeps_comments || !content.present(ROOT).any(is_answer) {
        return is_remark;
    }
    for node in content.present(ROOT) {
        is_remark[node] = tree[node].attr_has("itemprop", "comment") && !is_answer(node);
    }
    is_remark
}
