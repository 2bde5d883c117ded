//! Finding the running text of an article.
//!
//! News sites put more words around a story than in it, so its share of the page says little. It
//! is known by its paragraphs, which stand side by side, where each teaser has only one.

use std::iter::once;

use url::Url;

use super::clutter::Clutter;
use super::kind::{PageKind, has_slug};
use super::links::Site;
use super::runs::{self, Run};
use super::teasers::Teasers;
use super::{Content, MAX_SEARCHED_NODES, links};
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
        if !is_declared || is_one_of_several(content, story.body) {
            return None;
        }
        let is_certain = is_in_article || run.is_article_body || has_slug(url.path());
        if !is_certain {
            let site = Site::of(content.tree, url);
            let teasers = Teasers::find(content, &site).length_in(content, ROOT);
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
}

/// Take no `<h1>` that links to the front page: that is the site's name.
fn is_headline(content: &Content<'_>, node: usize) -> bool {
    let tree = content.tree;
    if content.measures[node].top_headings == 0 || tree[node].tag() != "h1" {
        return false;
    }
    let mut near = once(tree[node].parent).chain(content.present(node).take(MAX_SEARCHED_NODES));
    !near.any(|other| links::target(&tree[other]).is_some_and(links::is_front_page))
}

/// Take no story from one of several `<article>`s side by side, unless it has the page's
/// headline: a blog's list of posts may give each in full, under a link to it.
fn is_one_of_several(content: &Content<'_>, body: usize) -> bool {
    let tree = content.tree;
    let is_post = |&node: &usize| tree[node].tag() == "article" && content.measures[node].prose > 0;
    let Some(post) = once(body).chain(tree.ancestors(body)).find(is_post) else {
        return false;
    };
    if content
        .headline()
        .is_some_and(|headline| content.holds(post, headline))
    {
        return false;
    }
    let is_like_post = |&node: &usize| {
        is_post(&node) && tree[node].classes().next() == tree[post].classes().next()
    };
    // Go up through the columns that each post is wrapped in.
    let length = content.measures[post].text;
    let Some(list) = tree
        .ancestors(post)
        .find(|&outer| content.measures[outer].text > length)
    else {
        return false;
    };
    let mut others = content.present(list).filter(is_like_post);
    others.any(|other| !content.holds(post, other) && !content.holds(other, post))
}
