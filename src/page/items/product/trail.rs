//! The category of a product or an article, from the page's `BreadcrumbList`.

use url::Url;

use crate::config::{Collection, FieldType, products};
use crate::page::items::graph::{Graph, Term, Thing};
use crate::page::items::identity::title_key;
use crate::page::items::read::text::{MAX_TEXT, clean, is_among};
use crate::page::items::{Item, PageInfo, Value, fold, has_digits};
use crate::page::links::web_address;

const ARTICLES: &str = "articles";
const MAX_LEVELS: usize = 10;
const MAX_TRAILS: usize = 5;
/// These lead to the whole shop.
#[rustfmt::skip]
const NO_CATEGORIES: [&str; 25] = [
    "accueil", "all", "all products", "alle produkte", "boutique", "catalog", "catalogue",
    "categories", "collections", "frontpage", "home", "home page", "homepage", "inicio", "products",
    "productos", "produits", "produkte", "search", "shop", "shop all", "start", "startseite",
    "store", "uncategorized",
];

/// These lead to all articles.
#[rustfmt::skip]
const NO_SECTIONS: [&str; 8] = [
    "all posts", "archive", "archives", "articles", "artikel", "beitrage", "blog", "posts",
];

/// In a link's path or as a key of its query, these lead to a person or to a page of a list.
const NO_SECTION_LINKS: &str = "auteur author authors autor autoren contributor contributors page \
                                paged profile user users writer writers";
/// A number among these is taken for a year.
const YEARS: std::ops::Range<u32> = 1900..2100;

struct Level {
    name: String,
    link: Option<Url>,
}

pub(super) fn is_category(name: &str) -> bool {
    !name.is_empty() && !NO_CATEGORIES.contains(&fold(name).as_str())
}

/// Whether the product's category is for us to add to.
pub(super) fn is_open(collection: &Collection) -> bool {
    collection.name == products::NAME && takes_category(collection)
}

/// The whole blog, an author and a level of the archive are none. The link tells best, since `May`
/// and `Jane Doe` look like any other name.
fn is_section(Level { name, link }: &Level) -> bool {
    if NO_SECTIONS.contains(&fold(name).as_str()) || name.split_whitespace().any(is_date) {
        return false;
    }
    let Some(link) = link else {
        return !has_digits(name);
    };
    let is_of_no_section = |part: &str| is_among(&part.to_lowercase(), NO_SECTION_LINKS);
    let mut segments = link.path().split('/');
    let by_path = segments.any(|segment| is_of_no_section(segment) || is_date(segment));
    let by_query = link
        .query_pairs()
        .any(|(key, value)| is_of_no_section(&key) || is_date(&value));
    !by_path && !by_query
}

/// As `2024`, `2024-05` and `202405` are.
fn is_date(text: &str) -> bool {
    let year = text.get(.."2024".len()).and_then(|year| year.parse().ok());
    year.is_some_and(|year| YEARS.contains(&year)) && !text.contains(char::is_alphabetic)
}

fn takes_category(collection: &Collection) -> bool {
    let field = collection.field(products::CATEGORY);
    field.is_some_and(|field| field.kind == FieldType::Keyword)
        && !products::is_owners(collection, products::CATEGORY)
}

/// Adds each trail, as `Clothing > Hoodies`. It takes the place of a category that is one of its
/// levels, and says less.
pub(in crate::page::items) fn add_category(
    item: &mut Item,
    graph: &Graph,
    page: &PageInfo<'_>,
    collection: &Collection,
) {
    // Leave an article the section that it states: its trail is often only that of the template.
    let is_bare_article = collection.name == ARTICLES
        && takes_category(collection)
        && !item.values.contains_key(products::CATEGORY);
    if !is_open(collection) && !is_bare_article {
        return;
    }
    let lists = graph.things().filter(|thing| thing.is_a("breadcrumblist"));
    for list in lists.take(MAX_TRAILS) {
        let mut levels = levels(list, &item.title, page);
        if is_bare_article {
            levels.retain(is_section);
        }
        let mut names: Vec<String> = levels.into_iter().map(|level| level.name).collect();
        names.dedup();
        if !names.is_empty() {
            add(item, &names.join(products::BETWEEN_LEVELS));
        }
    }
}

/// Adds a category or a trail of them, unless the product is known to be in it.
pub(super) fn add(item: &mut Item, category: &str) {
    let entry = item.values.entry(products::CATEGORY.into());
    let Value::Texts(known) = entry.or_insert(Value::Texts(Vec::new())) else {
        return;
    };
    let covers = |trail: &str, other: &str| {
        let levels: Vec<String> = trail.split(products::BETWEEN_LEVELS).map(fold).collect();
        other
            .split(products::BETWEEN_LEVELS)
            .all(|level| levels.contains(&fold(level)))
    };
    if !known.iter().any(|trail| covers(trail, category)) {
        known.retain(|other| !covers(category, other));
        known.push(category.into());
    }
}

/// Without the home page and the product itself.
fn levels(list: Thing<'_>, title: &str, page: &PageInfo<'_>) -> Vec<Level> {
    let mut entries: Vec<Thing<'_>> = (list.all("itemlistelement").into_iter())
        .filter_map(Term::thing)
        .take(MAX_LEVELS)
        .collect();
    entries.sort_by_cached_key(|entry| entry.first("position")?.label()?.parse::<u32>().ok());
    let mut levels = Vec::new();
    for (position, entry) in entries.iter().enumerate() {
        let target = entry.first("item").and_then(Term::thing);
        let name = clean(
            entry.name().or_else(|| target?.name()).unwrap_or_default(),
            MAX_TEXT,
        );
        let address = entry
            .text("item")
            .or_else(|| target?.id())
            .or_else(|| target?.text("url"));
        let link = address.and_then(|address| web_address(page.base, address));
        let is_last = position + 1 == entries.len();
        let leads_elsewhere = match &link {
            Some(link) => page.is_other_than(link) && !(position == 0 && is_front_page(link)),
            None => position > 0 && !is_last,
        };
        if leads_elsewhere && is_category(&name) && title_key(&name) != title_key(title) {
            levels.push(Level { name, link });
        }
    }
    levels
}

/// As `/en-gb/` and `/index.php` are.
fn is_front_page(link: &Url) -> bool {
    let path = link.path().trim_matches('/');
    let language = path.split(['-', '_']).next().unwrap_or_default();
    let is_of_language = language.len() == 2 && path.len() <= "en-gb".len();
    link.query().is_none() && (is_of_language || path.starts_with("index."))
}
