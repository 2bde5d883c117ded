//! The kinds of page whose content is told from its surroundings by rules of their own.
//!
//! The first element that declares a kind decides. Failing that, the first telling word of the
//! page's address does. Only `og:type` declares a product: see [`by_schema_type`].

use url::Url;

use crate::page::tree::Tree;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PageKind {
    /// Comments are its content.
    Discussion,
    /// Cards for other products are not its content.
    Product,
    /// The boxes beside its text are its content.
    Vacancy,
    Other,
}

impl PageKind {
    pub(super) fn of(tree: &Tree<'_>, url: &Url) -> Self {
        (0..tree.len())
            .find_map(|node| by_element(tree, node))
            .or_else(|| by_address(url))
            .unwrap_or(Self::Other)
    }
}

fn by_element(tree: &Tree<'_>, index: usize) -> Option<PageKind> {
    let node = &tree[index];
    if node.tag() == "meta" && node.attr("property") == Some("og:type") {
        return by_open_graph_type(node.attr("content")?);
    }
    if node.tag() == "script" && node.attr_has("type", "application/ld+json") {
        let json = tree.children(index).next()?;
        return by_schema_type(tree[json].text());
    }
    // Take `job-description` as a declaration too: many vacancies have no structured data.
    if node.classes().any(|class| class.starts_with("job-desc")) {
        return Some(PageKind::Vacancy);
    }
    by_schema_type(node.attr("itemtype")?)
}

fn by_open_graph_type(name: &str) -> Option<PageKind> {
    match name {
        "product" | "og:product" | "product.item" => Some(PageKind::Product),
        _ => None,
    }
}

/// `markup` is JSON-LD or an `itemtype`. A mention anywhere in it counts. So `Product` is left
/// out: listings and reviews mention it too, and their cards of products are content.
fn by_schema_type(markup: &str) -> Option<PageKind> {
    if markup.contains("JobPosting") {
        Some(PageKind::Vacancy)
    } else if markup.contains("DiscussionForumPosting") || markup.contains("QAPage") {
        Some(PageKind::Discussion)
    } else {
        None
    }
}

/// Reads the host's first label, as in `forum.example.com`, and then the path, as in `/jobs/12` or
/// `/viewtopic.php`.
fn by_address(url: &Url) -> Option<PageKind> {
    let first_label = url.domain().unwrap_or_default().split('.').take(1);
    let path_words = url.path().split(['/', '.']);
    first_label.chain(path_words).find_map(by_address_word)
}

fn by_address_word(word: &str) -> Option<PageKind> {
    match word {
        "forum" | "forums" | "topic" | "thread" | "threads" | "discussion" | "discussions"
        | "questions" | "comments" | "viewtopic" | "showthread" => Some(PageKind::Discussion),
        "job" | "jobs" | "careers" | "vacancy" | "vacancies" | "positions" => {
            Some(PageKind::Vacancy)
        }
        _ => None,
    }
}
