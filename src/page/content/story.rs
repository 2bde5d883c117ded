//! Finds the running text of an article, and omits what is outside it.
//!
//! News sites put more words around a story than in it, so its share of the page says little. It
//! is known by its paragraphs, which stand side by side, where each teaser has only one.

use std::iter::once;

use url::Url;

use super::clutter::Clutter;
use super::container::are_alike;
use super::kind::{PageKind, has_slug};
use super::runs::{self, Run};
use super::share::Share;
use super::teasers::Teasers;
use super::{Content, Measure, links};
use crate::page::tree::ROOT;

pub(super) struct Story {
    /// The element with the longest run of paragraphs.
    pub(super) body: usize,
    /// The first `<h1>` before the body, in its `<article>` if it has one.
    pub(super) headline: Option<usize>,
    /// The `<article>` around the body and its headline, or else the body.
    pub(super) home: usize,
    /// The prose of the body's own paragraphs.
    length: u32,
}

/// Of the body's paragraphs.
const MIN_STORY_LENGTH: u32 = 250;
/// With teasers of this many times its length, a text may be the introduction of a listing.
const MIN_LISTING_TO_INTRODUCTION: u32 = 2;

impl Story {
    pub(super) fn find(
        content: &Content<'_>,
        clutter: &[Clutter],
        kind: PageKind,
        url: &Url,
    ) -> Option<Self> {
        let is_front_page = url.path() == "/" && url.query().is_none();
        if is_front_page || !matches!(kind, PageKind::Article | PageKind::Other) {
            return None;
        }
        let run = runs::best(content, clutter)?;
        let story = Self::around(content, &run);
        let is_in_article = content.tree[story.home].tag() == "article";
        let is_declared = kind == PageKind::Article || run.is_article_body || is_in_article;
        if !is_declared || run.length < MIN_STORY_LENGTH || is_one_of_several(content, story.body) {
            return None;
        }
        let is_certain = is_in_article || run.is_article_body || has_slug(url.path());
        if !is_certain {
            let teasers = Teasers::find(content, url).length_in(content, ROOT);
            if story.only_introduces(teasers) {
                return None;
            }
        }
        Some(story)
    }

    fn around(content: &Content<'_>, run: &Run) -> Self {
        let body = run.element;
        let tree = content.tree;
        let mut outwards = once(body).chain(tree.ancestors(body));
        let article = outwards
            .find(|&node| tree[node].tag() == "article" && content.measures[node].top_headings > 0);
        let headline = content
            .present(article.unwrap_or(ROOT))
            .take_while(|&node| node < body)
            .find(|&node| is_headline(content, node));
        Self {
            body,
            headline,
            home: article.unwrap_or(body),
            length: run.length,
        }
    }

    /// What holds the body is no clutter, whatever its name: layouts are named for their sidebars.
    /// Nor is a post that the body quotes, though its box is named `social`.
    pub(super) fn clear_marks(&self, content: &Content<'_>, clutter: &mut [Clutter]) {
        clutter[self.body] = Clutter::No;
        for node in content.tree.ancestors(self.body) {
            clutter[node] = Clutter::No;
        }
        for node in content.present(self.body) {
            if clutter[node] == Clutter::Likely && content.has_tag(node, &["blockquote"]) {
                clutter[node] = Clutter::No;
            }
        }
    }

    /// Whether teasers with so much text are the page's content, and not the story.
    pub(super) fn only_introduces(&self, teasers: u32) -> bool {
        teasers > self.length * MIN_LISTING_TO_INTRODUCTION
    }

    /// Whether the node holds the body or the headline.
    pub(super) fn needs(&self, content: &Content<'_>, node: usize) -> bool {
        let holds = |inner: usize| content.holds(node, inner);
        holds(self.body) || self.headline.is_some_and(holds)
    }

    /// Keeps what lies from the headline to the end of the text, and the appendices beside those.
    pub(super) fn narrow(&self, content: &mut Content<'_>) {
        let tree = content.tree;
        let text = self.whole_text(content);
        let start = self.headline.unwrap_or(text);
        let end = tree[text].end;
        let mut around = once(text).chain(tree.ancestors(text));
        let frame = around
            .find(|&node| content.holds(node, start))
            .unwrap_or(ROOT);
        let is_outside = |node: usize| tree[node].end <= start || node >= end;
        content.omit(|content, node| {
            // Judge only the outermost elements, so that each stays or goes as a whole.
            if !is_outside(node) || is_outside(tree[node].parent) {
                return false;
            }
            !(content.holds(frame, node) && is_appendix(&content.measures[node]))
        });
    }

    /// The body, or the ancestor that has the rest of the text too: sites cut a story into
    /// sections, and at each advertisement.
    fn whole_text(&self, content: &Content<'_>) -> usize {
        let tree = content.tree;
        let start = self.headline.unwrap_or(self.body);
        let mut text = self.body;
        let mut inner = self.body;
        for outer in tree.ancestors(self.body) {
            let mut prose_beside = 0;
            let mut has_like_part = false;
            for sibling in content.children(outer) {
                let own = &content.measures[sibling];
                let is_text = own.prose > 0 && own.link_share() < MAX_TEXT_LINK_SHARE;
                if sibling != inner && sibling > start && is_text {
                    prose_beside += own.prose;
                    has_like_part |= are_alike(&tree[sibling], &tree[inner]);
                }
            }
            let added = Share::of(prose_beside, content.measures[text].prose);
            let has_left_story = self.headline.is_some() && content.holds(inner, start);
            let continues = if has_left_story {
                added > MIN_FAR_SHARE_OF_TEXT
            } else {
                has_like_part || added > MIN_NEAR_SHARE_OF_TEXT
            };
            if continues {
                text = outer;
            }
            inner = outer;
        }
        text
    }
}

const MAX_APPENDIX_LINK_SHARE: Share = Share::percent(20);

/// Facts, a list or a headed text with few links: a recipe's card, an update, or questions
/// and answers.
fn is_appendix(own: &Measure) -> bool {
    let is_part = own.list_items > 1 || (own.headings > 0 && own.prose > 0);
    own.states_facts() || (is_part && own.link_share() < MAX_APPENDIX_LINK_SHARE)
}

/// Take no `<h1>` that links to the front page: that is the site's name.
fn is_headline(content: &Content<'_>, node: usize) -> bool {
    let tree = content.tree;
    if content.measures[node].top_headings == 0 || tree[node].tag() != "h1" {
        return false;
    }
    let mut near = once(tree[node].parent).chain(content.present(node));
    !near.any(|other| links::target(&tree[other]).is_some_and(links::is_front_page))
}

/// A list of posts has this many at least.
const MIN_POSTS_IN_LIST: usize = 3;

/// Take no story from a row of `<article>`s, unless its own has the page's headline: a blog's list
/// of posts may give each in full.
fn is_one_of_several(content: &Content<'_>, body: usize) -> bool {
    let tree = content.tree;
    let is_post = |&node: &usize| tree[node].tag() == "article" && content.measures[node].prose > 0;
    let Some(post) = once(body).chain(tree.ancestors(body)).find(is_post) else {
        return false;
    };
    let posts = content.children(tree[post].parent).filter(is_post).count();
    let has_headline = content
        .headline()
        .is_some_and(|headline| content.holds(post, headline));
    posts >= MIN_POSTS_IN_LIST && !has_headline
}

const MAX_TEXT_LINK_SHARE: Share = Share::percent(30);
/// Prose beside the body goes on with the text if it has this much of the text's length.
const MIN_NEAR_SHARE_OF_TEXT: Share = Share::percent(30);
/// It takes more outside the element that has both the headline and the body.
const MIN_FAR_SHARE_OF_TEXT: Share = Share::percent(100);
