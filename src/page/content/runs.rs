//! Finding the longest run of paragraphs that stand side by side.

use super::Content;
use super::clutter::Clutter;
use crate::page::tree::ROOT;

/// The paragraphs that are one element's own.
pub(super) struct Run {
    pub(super) element: usize,
    /// Of their prose.
    pub(super) length: u32,
    /// Markup says that the element is in an `articleBody`.
    pub(super) is_article_body: bool,
}

/// What the elements around a run say of it, as the weight of its length.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trust {
    /// In comments, a `<nav>`, an `<aside>` or a `<footer>`.
    Never = 0,
    InClutter = 1,
    Plain = 4,
    InArticleBody = 8,
}

const MIN_RUN_LENGTH: u32 = 250;

/// The longest run, once each is weighed by what is around it.
pub(super) fn best(content: &Content<'_>, clutter: &[Clutter]) -> Option<Run> {
    let tree = content.tree;
    let headline = content.headline();
    let lengths = run_lengths(content);
    let mut trust = vec![Trust::Plain; tree.len()];
    let mut best = None;
    let mut best_score = 0;
    for node in content.present(ROOT) {
        if content.measures[node].prose == 0 {
            continue;
        }
        let inherited = trust[tree[node].parent];
        let wraps_the_page = headline.is_some_and(|headline| content.holds(node, headline));
        let follows_headline = best.is_none() && headline.is_some_and(|headline| headline < node);
        trust[node] = match clutter[node] {
            _ if tree[node].attr_has("itemprop", "articleBody") => Trust::InArticleBody,
            _ if wraps_the_page || inherited == Trust::Never => inherited,
            _ if matches!(tree[node].tag(), "footer" | "nav" | "aside") => Trust::Never,
            Clutter::No | Clutter::AroundPost => inherited,
            Clutter::Comments => Trust::Never,
            // Trust a mere name less than a place: a story's column is often named for its rail.
            Clutter::Aside if follows_headline => inherited,
            _ => Trust::InClutter,
        };
        if lengths[node] < MIN_RUN_LENGTH {
            continue;
        }
        let score = u64::from(lengths[node]) * trust[node] as u64;
        if score > best_score {
            best_score = score;
            best = Some(Run {
                element: node,
                length: lengths[node],
                is_article_body: trust[node] == Trust::InArticleBody,
            });
        }
    }
    best
}

/// By node, the prose of the paragraphs that are its children, and of its own text if line breaks
/// make paragraphs of that.
fn run_lengths(content: &Content<'_>) -> Vec<u32> {
    let tree = content.tree;
    let measures = &content.measures;
    let mut lengths = vec![0; tree.len()];
    // By node, the nearest ancestor that has more text: sites wrap each paragraph on its own.
    let mut holders = vec![ROOT; tree.len()];
    for node in content.present(ROOT).skip(1) {
        if measures[node].prose == 0 {
            continue;
        }
        let parent = tree[node].parent;
        let is_only_wrapped = measures[parent].text == measures[node].text;
        holders[node] = if is_only_wrapped {
            holders[parent]
        } else {
            parent
        };
        if !tree[node].is_block || tree[node].tag() == "li" {
            continue;
        }
        let inner: u32 = content
            .children(node)
            .map(|child| measures[child].prose)
            .sum();
        let own = measures[node].prose - inner;
        if own == 0 {
            continue;
        }
        let is_one_paragraph = tree[node].tag() == "p" || !content.has_tag(node, &["br"]);
        if is_one_paragraph {
            lengths[holders[node]] += own;
        } else {
            lengths[node] += own;
        }
    }
    lengths
}
