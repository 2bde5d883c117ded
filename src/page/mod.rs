//! HTML to title, Markdown, items and forms. No I/O.

mod budget;
mod constructs;
mod content;
mod directives;
mod document;
pub(crate) mod form_purpose;
mod form_signs;
#[cfg(feature = "cli")]
pub(crate) mod forms;
mod frame;
pub(crate) mod items;
pub(crate) mod learn;
mod links;
mod markdown;
mod metadata;
mod ruby;
mod sessions;
mod shell;
mod shop;
mod sign_in;
mod struck;
#[cfg(test)]
mod tests;
mod title;
mod tree;
mod view;

use std::ops::Range;
use std::time::Duration;

use dom_query::Document;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::config::Config;
use crate::digest::digest;
use budget::Budget;
use content::Content;
pub(crate) use directives::Directives;
use form_signs::FormSigns;
use items::{Card, Item, Variant};
pub(crate) use markdown::plain_text;
pub(crate) use shop::ShopSigns;
use tree::Tree;

/// What agents and the crawler get from one page.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Page {
    pub(crate) title: String,
    /// The name that the page gives the whole site.
    pub(crate) site_name: Option<String>,
    pub(crate) description: Option<String>,
    /// A BCP 47 tag, as in `<html lang>`.
    pub(crate) language: Option<String>,
    /// The main content. Blocks are separated by an empty line.
    pub(crate) markdown: String,
    pub(crate) sections: Vec<Section>,
    /// The ruby readings of the main content, which the Markdown leaves out.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) readings: String,
    pub(crate) items: Vec<Item>,
    /// What its listing says of items that have pages of their own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) cards: Vec<Card>,
    /// The pages of its product's variants.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) variants: Vec<Url>,
    /// What its product would be as a variant of another page's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) as_variant: Option<Variant>,
    /// A digest of the elements around its headline, if it has one: see [`frame`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) frame: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) shop: Option<ShopSigns>,
    /// Only the record's outline keeps these, so that they never change a document of the index.
    #[serde(skip)]
    pub(crate) forms: FormSigns,
    pub(crate) canonical: Option<Url>,
    /// `hreflang` twins, by language tag.
    pub(crate) alternates: Vec<(String, Url)>,
    /// Every link that a crawler may follow, navigation included, without anchors or repeats.
    pub(crate) links: Vec<Url>,
    /// Where `<meta http-equiv=refresh>` sends the visitor at once.
    pub(crate) redirect: Option<Url>,
    #[serde(flatten)]
    pub(crate) robots: Directives,
    /// The page asks the visitor to sign in, and shows little else.
    #[serde(default)]
    pub(crate) is_sign_in: bool,
    /// The page is an empty shell that JavaScript fills.
    pub(crate) needs_javascript: bool,
    pub(crate) warnings: Vec<String>,
}

/// A heading, or a defined term with an id, and all that belongs under it. In document order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Section {
    /// Plain text.
    pub(crate) heading: String,
    /// 1 to 6 for headings, and from 7 for defined terms.
    pub(crate) level: u8,
    /// Unique in the page: its own id for this place, else a slug of the heading.
    pub(crate) anchor: String,
    /// Other ids that lead into this section.
    pub(crate) aliases: Vec<String>,
    /// Bytes of the page's Markdown, subsections included.
    pub(crate) range: Range<usize>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum PageError {
    #[error("the page is larger than {0} bytes; raise limits.page_bytes to convert it")]
    TooLarge(usize),
    #[error(
        "the page nests elements more than {0} levels deep; raise limits.page_depth to convert it"
    )]
    TooDeep(usize),
    #[error("the page has more than {0} elements and texts; raise limits.page_bytes to convert it")]
    TooManyNodes(usize),
    #[error("an element of the page has more than {0} attributes; look for a missing quote")]
    TooManyAttributes(usize),
    #[error(
        "the page leaves tags such as <b> or <a> open above too many blocks; close them to \
         convert it"
    )]
    Multiplies,
    #[error("the page's Markdown would pass {0} bytes, which is out of proportion to its HTML")]
    TooMuchMarkdown(usize),
    #[error("converting the page takes more than the {0:.1?} that its size allows")]
    TooSlow(Duration),
}

impl Page {
    /// Reads `html`, which was served from `url` with the header `content_type`. Links to the
    /// same origin, or to the site's public address, become root-relative in the Markdown.
    pub(crate) fn parse(
        html: &[u8],
        content_type: Option<&str>,
        url: &Url,
        config: &Config,
    ) -> Result<Self, PageError> {
        let budget = Budget::for_page(html.len());
        let document = document::parse(html, content_type, &config.limits, &budget)?;
        sessions::remove_from_links(&document);
        let readings = ruby::take_readings(&document);
        let tree = Tree::new(&document, config.limits.page_depth)?;
        Self::read(&document, &tree, &readings, url, config, &budget)
    }

    fn read(
        document: &Document,
        tree: &Tree<'_>,
        readings: &ruby::Readings,
        url: &Url,
        config: &Config,
        budget: &Budget,
    ) -> Result<Self, PageError> {
        let base = metadata::base(tree, url);
        let mut page = metadata::read(tree, url, &base);

        let (mut content, view) = Content::seen(tree, document, config, budget);
        let headline = frame::headline(&view, &page.title);
        page.frame = headline.map(|headline| digest(frame::selector(&view, headline)));
        content.narrow(&view, url, config);
        budget.check_time()?;
        let links = markdown::LinkResolver {
            page: url,
            base: &base,
            public: config.site.public_url.as_ref(),
        };
        (page.markdown, page.sections) = markdown::write(&content, &links, &mut page.warnings)?;
        page.readings = readings.within(&content);
        page.needs_javascript =
            page.redirect.is_none() && shell::needs_javascript(tree, &page.markdown);
        title::refine(&mut page, url);

        let context = items::PageInfo {
            url,
            base: &base,
            canonical: page.canonical.as_ref(),
            title: &page.title,
            language: page.language.as_deref(),
            budget,
        };
        let found = items::extract(
            document,
            &view,
            &context,
            &config.collections,
            &mut page.warnings,
        );
        page.items = found.items;
        page.cards = found.cards;
        page.variants = found.variants;
        page.as_variant = found.as_variant;
        page.shop = shop::signs(document, tree, url, &base);
        page.forms = form_signs::read(document, tree, config);
        page.is_sign_in = sign_in::is_sign_in(tree, &page);
        budget.check_time()?;
        Ok(page)
    }

    pub(crate) fn has_main_item(&self) -> bool {
        self.items.iter().any(|item| item.main)
    }

    /// Whether there is nothing to read until JavaScript has run.
    pub(crate) fn is_empty_shell(&self) -> bool {
        self.needs_javascript && !self.has_main_item()
    }

    /// Changes when anything does that agents can be told of the page.
    pub(crate) fn digest(&self) -> u64 {
        let items = serde_json::to_string(&self.items).ok();
        let sections = serde_json::to_string(&self.sections).ok();
        digest((
            (&self.title, &self.description, &self.language),
            (&self.markdown, &self.readings, sections, items),
        ))
    }

    /// The Markdown as a document of its own: with the title on top, unless it has a top heading.
    pub(crate) fn to_document(&self) -> String {
        format!("{}{}\n", self.document_head(), self.markdown)
    }

    /// What [`Self::to_document`] puts before the Markdown.
    pub(crate) fn document_head(&self) -> String {
        if self.title.is_empty() || self.sections.iter().any(|section| section.level == 1) {
            return String::new();
        }
        format!("{}\n\n", markdown::title(&self.title))
    }
}
