//! `<meta property="og:…">` tags, under schema.org's names.

use dom_query::NodeRef;

use crate::page::items::graph::{Graph, MarkupKind, Placement, Stored};

/// A schema.org property, and the tags that may hold it, best first.
type Mapping = [(&'static str, &'static [&'static str])];

const COMMON: &Mapping = &[
    ("name", &["og:title"]),
    ("description", &["og:description"]),
    ("url", &["og:url"]),
];
const ARTICLE: &Mapping = &[
    (
        "datepublished",
        &[
            "article:published_time",
            "og:article:published_time",
            "og:published_time",
        ],
    ),
    ("author", &["article:author", "og:article:author"]),
    ("articlesection", &["article:section", "og:article:section"]),
    ("keywords", &["article:tag", "og:article:tag"]),
];
/// Adds to an article, but does not make one: any page may have `<meta name="author">`.
const PLAIN_AUTHOR: &Mapping = &[("author", &["author"])];
const PRODUCT: &Mapping = &[
    ("brand", &["product:brand", "og:brand"]),
    ("category", &["product:category"]),
    (
        "sku",
        &[
            "product:retailer_item_id",
            "product:sku",
            "product:retailer_part_no",
        ],
    ),
];
const PRICES: &[&str] = &[
    "product:price:amount",
    "og:price:amount",
    "og:product:price:amount",
    "product:price",
    "og:price",
];
const CURRENCIES: &[&str] = &[
    "product:price:currency",
    "og:price:currency",
    "og:product:price:currency",
    "product:sale_price:currency",
];
const SALE_PRICES: &[&str] = &["product:sale_price:amount"];
const REGULAR: &Mapping = &[("price", PRICES)];
/// The regular price counts as the former one only beside a lower sale price.
const FORMER: &Mapping = &[(
    "price",
    &[
        "product:original_price:amount",
        "og:price:standard_amount",
        "product:price:amount",
    ],
)];
const SALE: &Mapping = &[
    ("price", SALE_PRICES),
    ("validfrom", &["product:sale_price_dates:start"]),
    ("validthrough", &["product:sale_price_dates:end"]),
];
const OFFER: &Mapping = &[
    ("pricecurrency", CURRENCIES),
    ("availability", &["product:availability", "og:availability"]),
];

/// Each tag's name, in lower case, and its content.
struct Tags(Vec<(String, String)>);

pub(super) fn read(metas: &[NodeRef<'_>], graph: &mut Graph) {
    let tags = Tags(metas.iter().filter_map(name_and_content).collect());
    let kind = tags
        .values(&["og:type"])
        .first()
        .map(|kind| kind.to_ascii_lowercase())
        .unwrap_or_default();
    let says_product = matches!(kind.as_str(), "product" | "og:product" | "product.item");
    let has_price = tags.has(PRICES) || tags.has(SALE_PRICES);
    // Ask more of an article than its type, since many systems call every page one.
    let is_article = kind == "article" && ARTICLE.iter().any(|(_, names)| tags.has(names));
    if says_product || (has_price && kind != "product.group") {
        let product = tags.add(graph, "Product", &[COMMON, PRODUCT]);
        for price in [REGULAR, SALE] {
            let offer = tags.add(graph, "Offer", &[OFFER, price]);
            graph.push(product, "offers", Stored::Node(offer));
            let former = tags.add(graph, "UnitPriceSpecification", &[OFFER, FORMER]);
            graph.push(
                former,
                "pricetype",
                Stored::Text("StrikethroughPrice".into()),
            );
            graph.push(offer, "pricespecification", Stored::Node(former));
        }
    } else if is_article {
        tags.add(graph, "Article", &[COMMON, ARTICLE, PLAIN_AUTHOR]);
    }
}

fn name_and_content(meta: &NodeRef<'_>) -> Option<(String, String)> {
    let name = meta.attr("property").or_else(|| meta.attr("name"))?;
    let content = meta.attr("content")?;
    if content.trim().is_empty() {
        return None;
    }
    Some((name.trim().to_ascii_lowercase(), content.trim().to_owned()))
}

impl Tags {
    fn has(&self, names: &[&str]) -> bool {
        !self.values(names).is_empty()
    }

    /// The values of the first of `names` that the page has.
    fn values(&self, names: &[&str]) -> Vec<&str> {
        let of = |wanted: &&str| -> Vec<&str> {
            self.0
                .iter()
                .filter(|(name, _)| name == wanted)
                .map(|(_, value)| value.as_str())
                .collect()
        };
        names
            .iter()
            .map(of)
            .find(|values| !values.is_empty())
            .unwrap_or_default()
    }

    fn add(&self, graph: &mut Graph, kind: &str, mappings: &[&Mapping]) -> usize {
        let node = graph.add(MarkupKind::PageLevel, Placement::Standalone, None);
        graph.add_type(node, kind);
        for (key, names) in mappings.iter().copied().flatten() {
            for value in self.values(names) {
                graph.push(node, key, Stored::Text(value.into()));
            }
        }
        node
    }
}
