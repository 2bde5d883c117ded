//! As much of a page as it takes to place it and its items among all the others.

use serde::{Deserialize, Serialize};
use url::Url;

use super::{Link, Skip};
use crate::address::{self, SitePath};
use crate::config::Config;
use crate::digest::digest;
use crate::index::analysis::{fold, primary_language};
use crate::index::entry;
use crate::page::items::identity::{self, Fingerprint, Start};
use crate::page::items::{Card, CountrySigns, Item, category_of};
use crate::page::{Page, ShopSigns, plain_text};
use crate::site::Site;

/// A page with less Markdown than this says little of its own.
const SHORT_PAGE_BYTES: usize = 500;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(in crate::ingest) struct Outline {
    /// A digest of the whole [`Page`].
    pub(in crate::ingest) version: u64,
    /// [`Page::digest`] before any rendering.
    pub(in crate::ingest) as_served: u64,
    /// A digest of the title and the Markdown.
    pub(in crate::ingest) text: u64,
    /// A digest of the Markdown, without its top heading or any word that is a number or a path.
    pub(in crate::ingest) wording: u64,
    /// Equal for one page under several endings or queries.
    pub(in crate::ingest) identity: u64,
    pub(in crate::ingest) folded_title: String,
    /// The bytes of Markdown.
    pub(in crate::ingest) length: usize,
    /// It is about no item, and is short or only a list of links.
    pub(in crate::ingest) is_thin: bool,
    /// Why the page itself asks or has to be left out.
    pub(in crate::ingest) objection: Option<Skip>,
    pub(in crate::ingest) unavailable_after: Option<i64>,
    pub(in crate::ingest) is_nofollow: bool,
    /// The primary tag.
    pub(in crate::ingest) language: Option<String>,
    pub(in crate::ingest) canonical: Option<Link>,
    /// Its `hreflang` alternates, without itself.
    pub(in crate::ingest) twins: Vec<Link>,
    /// In the order of the page's items. A `Vec` would keep room for four, which doubles a record.
    pub(in crate::ingest) items: Box<[ItemOutline]>,
    pub(in crate::ingest) warnings: Vec<String>,
    // As in [`Page`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::ingest) frame: Option<u64>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub(in crate::ingest) cards: Box<[CardOutline]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub(in crate::ingest) variants: Box<[SitePath]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::ingest) shop: Option<Box<ShopOutline>>,
    /// As JSON.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::ingest) as_variant: Option<Box<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::ingest) category: Option<Box<CategoryOutline>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::ingest) countries: Option<Box<CountrySigns>>,
    // As in [`Page::forms`].
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub(in crate::ingest) form_boxes: Box<[String]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub(in crate::ingest) form_selectors: Box<[String]>,
}

/// The category that a listing is of.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(in crate::ingest) struct CategoryOutline {
    pub(in crate::ingest) name: String,
    /// The pages that it links to. Those that are products are in it.
    pub(in crate::ingest) members: Vec<SitePath>,
}

/// As in [`ShopSigns`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(in crate::ingest) struct ShopOutline {
    pub(in crate::ingest) sells: bool,
    pub(in crate::ingest) cart: Option<Link>,
    pub(in crate::ingest) checkout: Option<Link>,
    pub(in crate::ingest) mentions_coupons: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(in crate::ingest) struct CardOutline {
    pub(in crate::ingest) collection: Box<str>,
    pub(in crate::ingest) path: SitePath,
    /// As JSON, which takes a fraction of the memory.
    pub(in crate::ingest) values: Box<str>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(in crate::ingest) struct ItemOutline {
    pub(in crate::ingest) collection: String,
    pub(in crate::ingest) is_main: bool,
    pub(in crate::ingest) link: Option<Link>,
    /// Empty for a main item, whose link is never checked against its title.
    pub(in crate::ingest) folded_title: String,
    // The keys of `identity`.
    pub(in crate::ingest) name_key: u64,
    pub(in crate::ingest) content_key: u64,
    pub(in crate::ingest) linked_key: Option<u64>,
    pub(in crate::ingest) fingerprint: Fingerprint,
    pub(in crate::ingest) start: Option<Start>,
}

impl Outline {
    pub(super) fn of(
        path: &SitePath,
        page: &Page,
        version: u64,
        site: &Site,
        config: &Config,
    ) -> Self {
        let link = |url: &Url| Link::of(url, site);
        let items: Box<[ItemOutline]> = page
            .items
            .iter()
            .filter_map(|item| ItemOutline::of(item, site, config))
            .collect();
        let text = digest((&page.title, &page.markdown));
        // Compare pages that are about an item by the item alone, since their text may echo the
        // query in a link.
        let main_items: Vec<_> = (page.items.iter().zip(&items))
            .filter(|(item, _)| item.main)
            .map(|(item, outline)| (&item.title, &item.description, outline.content_key))
            .collect();
        let essence = if main_items.is_empty() {
            text
        } else {
            digest(main_items)
        };
        // Compare paths alone: a twin's host may not be known as ours until the crawl ends.
        let twins = page.alternates.iter().filter_map(|(_, url)| link(url));
        let countries = CountrySigns::of(&page.items);
        Self {
            version,
            as_served: page.digest(),
            text,
            wording: wording(page),
            identity: digest((essence, address::stem(path))),
            folded_title: fold(&page.title),
            length: page.markdown.len(),
            is_thin: is_thin(page),
            objection: objection(page),
            unavailable_after: page.robots.unavailable_after,
            is_nofollow: page.robots.nofollow,
            language: page.language.as_deref().and_then(primary_language),
            canonical: page.canonical.as_ref().and_then(link),
            twins: twins
                .filter(|twin| !address::is_same_page(&twin.path, path))
                .collect(),
            items,
            warnings: page.warnings.clone(),
            frame: page.frame,
            shop: (page.shop.as_ref()).map(|signs| Box::new(ShopOutline::of(signs, site))),
            cards: page
                .cards
                .iter()
                .filter_map(|card| CardOutline::of(card, site))
                .collect(),
            variants: page
                .variants
                .iter()
                .filter_map(|url| Some(link(url)?.path))
                .collect(),
            as_variant: (page.as_variant.as_ref())
                .and_then(|variant| Some(serde_json::to_string(variant).ok()?.into())),
            category: CategoryOutline::of(path, page, site).map(Box::new),
            countries: (!countries.is_empty()).then(|| Box::new(countries)),
            form_boxes: page.forms.boxes.as_slice().into(),
            form_selectors: page.forms.selectors.as_slice().into(),
        }
    }

    pub(in crate::ingest) fn main_items(&self) -> impl Iterator<Item = &ItemOutline> {
        self.items.iter().filter(|item| item.is_main)
    }

    pub(in crate::ingest) fn has_main_item(&self) -> bool {
        self.main_items().next().is_some()
    }

    pub(in crate::ingest) fn is_about(&self, collection: &str) -> bool {
        self.main_items().any(|item| item.collection == collection)
    }
}

impl ShopOutline {
    fn of(signs: &ShopSigns, site: &Site) -> Self {
        let link = |url: &Url| Link::of(url, site);
        Self {
            sells: signs.sells,
            cart: signs.cart.as_ref().and_then(link),
            checkout: signs.checkout.as_ref().and_then(link),
            mentions_coupons: signs.mentions_coupons,
        }
    }
}

impl CategoryOutline {
    fn of(path: &SitePath, page: &Page, site: &Site) -> Option<Self> {
        let (name, links) = category_of(path, page)?;
        let url = site.url(path);
        let member = |link: &String| Some(Link::of(&url.join(link).ok()?, site)?.path);
        let members = links.iter().filter_map(member).collect();
        Some(Self { name, members })
    }
}

impl CardOutline {
    fn of(card: &Card, site: &Site) -> Option<Self> {
        Some(Self {
            collection: card.collection.as_str().into(),
            path: Link::of(&card.url, site)?.path,
            values: serde_json::to_string(&card.values).ok()?.into(),
        })
    }
}

impl ItemOutline {
    fn of(item: &Item, site: &Site, config: &Config) -> Option<Self> {
        let collection = config.collection(&item.collection)?;
        let url = item.url.as_ref();
        Some(Self {
            collection: item.collection.clone(),
            is_main: item.main,
            link: url.and_then(|url| Link::of(url, site)),
            folded_title: if item.main {
                String::new()
            } else {
                fold(&item.title)
            },
            name_key: identity::name_key(item),
            content_key: identity::content_key(item),
            linked_key: url.map(|url| identity::linked_key(item, url, collection)),
            fingerprint: Fingerprint::of(item, collection),
            start: Start::of(item, collection),
        })
    }
}

fn wording(page: &Page) -> u64 {
    let body = match page.markdown.strip_prefix("# ") {
        Some(headed) => headed.split_once('\n').map_or("", |(_, body)| body),
        None => &page.markdown,
    };
    let may_vary = |word: &str| {
        word.bytes()
            .any(|byte| byte.is_ascii_digit() || byte == b'/')
    };
    let words: Vec<&str> = body
        .split_ascii_whitespace()
        .filter(|word| !may_vary(word))
        .collect();
    digest(words)
}

fn is_thin(page: &Page) -> bool {
    !page.has_main_item()
        && (page.markdown.len() < SHORT_PAGE_BYTES
            || entry::is_listing(page, &plain_text(&page.markdown)))
}

/// A sign-in page comes first, since many are marked `noindex` too.
fn objection(page: &Page) -> Option<Skip> {
    if page.is_sign_in {
        Some(Skip::Guarded)
    } else if page.robots.noindex {
        Some(Skip::Noindex)
    } else if page.is_empty_shell() {
        Some(Skip::NeedsJavascript)
    } else {
        None
    }
}
