//! The kinds of page whose content is told from its surroundings by rules of their own.
//!
//! The first of these decides:
//!
//! 1. an element that declares a discussion, a vacancy or, by `og:type`, a product;
//! 2. a telling word in the page's address;
//! 3. markup for a collection, for an article or for a single product, in that order;
//! 4. an address like an article's. A slug counts only with `og:type`, and that only with a slug:
//!    plug-ins call every page an article.

use url::Url;

use crate::page::tree::{Node, Tree};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PageKind {
    /// Its comments are its content.
    Discussion,
    /// Other products and reviews are not its content.
    Product,
    /// The boxes beside its text are its content.
    Vacancy,
    /// It may have one running text: see [`super::story`].
    Article,
    /// It lists other pages, whatever text stands above them.
    Listing,
    Other,
}

impl PageKind {
    pub(super) fn of(tree: &Tree<'_>, url: &Url) -> Self {
        let mut products = 0;
        let mut is_collection = false;
        let mut is_article = false;
        let mut may_be_article = false;
        for (index, node) in tree.nodes().enumerate() {
            if let Some(kind) = by_element(node) {
                return kind;
            }
            is_article |= open_graph(node, "article:published_time").is_some();
            may_be_article |= open_graph(node, "og:type") == Some("article");
            let Some(markup) = schema_markup(tree, index) else {
                continue;
            };
            if let Some(kind) = by_schema_type(markup) {
                return kind;
            }
            products += count_products(markup);
            is_collection |= markup.contains("CollectionPage");
            is_article |= declares_article(markup);
        }
        match by_address(url) {
            Some(kind) => kind,
            None if is_collection => Self::Listing,
            None if is_article => Self::Article,
            None if (1..=MAX_MENTIONS_OF_PRODUCT).contains(&products) => Self::Product,
            None if may_be_article && has_slug(url.path()) => Self::Article,
            None if is_in_news_section(url) => Self::Article,
            None => Self::Other,
        }
    }
}

/// The element's JSON-LD or its `itemtype`.
fn schema_markup<'a>(tree: &'a Tree<'_>, index: usize) -> Option<&'a str> {
    let node = &tree[index];
    if node.tag() == "script" && node.attr_has("type", "application/ld+json") {
        let json = tree.children(index).next()?;
        return Some(tree[json].text());
    }
    node.attr("itemtype")
}

fn open_graph<'a>(node: &'a Node<'_>, property: &str) -> Option<&'a str> {
    if node.tag() == "meta" && node.attr("property") == Some(property) {
        return node.attr("content");
    }
    None
}

fn by_element(node: &Node<'_>) -> Option<PageKind> {
    // A type may have a namespace before it, as in `og:product`.
    let open_graph_type = open_graph(node, "og:type").and_then(|name| name.rsplit(':').next());
    if let Some("product" | "product.item") = open_graph_type {
        return Some(PageKind::Product);
    }
    node.classes().find_map(|class| match class {
        // What WooCommerce and Shopify's themes call a product's page.
        "single-product" | "template-product" if node.tag() == "body" => Some(PageKind::Product),
        // Take `job-description` as a declaration too: many vacancies have no structured data.
        _ if class.starts_with("job-desc") => Some(PageKind::Vacancy),
        _ => None,
    })
}

/// A mention anywhere in the markup counts.
fn by_schema_type(markup: &str) -> Option<PageKind> {
    if markup.contains("JobPosting") {
        Some(PageKind::Vacancy)
    } else if markup.contains("DiscussionForumPosting") || markup.contains("QAPage") {
        Some(PageKind::Discussion)
    } else {
        None
    }
}

/// One product may be marked up twice: in JSON-LD and in microdata, or again in its review.
const MAX_MENTIONS_OF_PRODUCT: usize = 2;

/// Count the products, since listings describe them too. A group's variants are one product.
fn count_products(markup: &str) -> usize {
    if markup.contains("\"ProductGroup\"") || markup.ends_with("/Product") {
        return 1;
    }
    markup.matches("\"Product\"").count()
}

/// Any of `Article`, `NewsArticle`, `TechArticle` and so on, in JSON-LD or as an `itemtype`.
fn declares_article(markup: &str) -> bool {
    markup.contains("Article\"") || markup.ends_with("Article") || markup.contains("BlogPosting")
}

const NEWS_SECTIONS: [&str; 8] = [
    "news", "blog", "article", "articles", "story", "stories", "post", "posts",
];

/// Whether the page is below `/news/` or the like, and is no later page of that section's list.
fn is_in_news_section(url: &Url) -> bool {
    let mut parts = url.path().split('/');
    parts.any(|part| NEWS_SECTIONS.contains(&part))
        && parts
            .next()
            .is_some_and(|below| !matches!(below, "" | "page" | "index.html"))
}

const MIN_SLUG_WORDS: usize = 4;

/// Whether a part of the path is made from a headline, as in `/news/bridge-to-open-in-may`.
pub(super) fn has_slug(path: &str) -> bool {
    let mut parts = path.split('/');
    parts.any(|part| part.split(['-', '_']).count() >= MIN_SLUG_WORDS)
}

/// Reads the host's first label, as in `forum.example.com`, and then the path, as in `/jobs/12` or
/// `/viewtopic.php`.
fn by_address(url: &Url) -> Option<PageKind> {
    let first_label = url.domain().unwrap_or_default().split('.').take(1);
    let path_words = url.path().split(['/', '.']);
    let mut kinds = first_label.chain(path_words).filter_map(by_address_word);
    // A slug makes `/category/news/bridge-to-open-in-may` a page in a listing, and not the listing.
    kinds.find(|&kind| kind != PageKind::Listing || !has_slug(url.path()))
}

fn by_address_word(word: &str) -> Option<PageKind> {
    match word {
        "forum" | "forums" | "topic" | "thread" | "threads" | "discussion" | "discussions"
        | "questions" | "comments" | "viewtopic" | "showthread" => Some(PageKind::Discussion),
        "job" | "jobs" | "careers" | "vacancy" | "vacancies" | "positions" => {
            Some(PageKind::Vacancy)
        }
        "category" | "tag" | "collections" => Some(PageKind::Listing),
        _ => None,
    }
}
