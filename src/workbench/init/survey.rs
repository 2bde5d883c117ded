//! Looking over an index, and over a sample of its pages for what an index does not keep.

use std::collections::BTreeMap;

use futures_util::{StreamExt as _, stream};
use http::HeaderMap;
use serde::Deserialize;
use url::Url;

use super::routes::{self, Route, Shape};
use crate::address::SitePath;
use crate::config::Config;
use crate::index::analysis::primary_language;
use crate::index::{Condition, Index, IndexError, Order, Query, keys};
use crate::page::forms::{Form, FormKind, Markup};
use crate::site::Site;

const MOST_PAGES: usize = 50_000;
const PAGES_AT_ONCE: usize = 1000;
const MOST_SAMPLES: usize = 200;
const SAMPLES_OF_A_ROUTE: usize = 4;
const FEWEST_ITEMS: usize = 2;
/// A type with one of these endings describes the site or a part of the page, and not its subject.
const INCIDENTAL_TYPE_ENDINGS: [&str; 9] = [
    "Page",
    "WebSite",
    "List",
    "Organization",
    "Person",
    "ImageObject",
    "Element",
    "Action",
    "Blog",
];

/// The part of a stored page that tells what kind it is.
#[derive(Deserialize)]
pub(super) struct CrawledPage {
    pub(super) path: SitePath,
    page: StoredContent,
}

#[derive(Deserialize)]
struct StoredContent {
    items: Vec<StoredItem>,
    language: Option<String>,
    #[serde(default)]
    alternates: Vec<(String, Url)>,
}

#[derive(Deserialize)]
struct StoredItem {
    collection: String,
    #[serde(default)]
    main: bool,
}

impl CrawledPage {
    /// The primary tag.
    pub(super) fn language(&self) -> Option<String> {
        primary_language(self.page.language.as_deref()?)
    }

    /// The same page in other languages.
    pub(super) fn translations(&self) -> impl Iterator<Item = SitePath> {
        (self.page.alternates.iter()).filter_map(|(_, url)| SitePath::of(url))
    }

    pub(super) fn collection(&self) -> Option<&str> {
        self.page
            .items
            .iter()
            .find(|item| item.main)
            .map(|item| item.collection.as_str())
    }
}

/// One form, wherever it was seen.
pub(super) struct SeenForm {
    pub(super) form: Form,
    pub(super) paths: Vec<SitePath>,
}

pub(crate) struct Survey {
    pub(super) routes: Vec<Route>,
    pub(super) forms: Vec<SeenForm>,
    /// schema.org types that no collection takes, with the pages they were seen on.
    pub(super) other_types: BTreeMap<String, Vec<SitePath>>,
    /// How many pages were read for forms and types.
    pub(super) sampled: usize,
}

impl Survey {
    pub(crate) async fn of(
        index: &Index,
        site: &Site,
        config: &Config,
    ) -> Result<Self, IndexError> {
        let pages = crawled_pages(index)?;
        let routes = routes::find(&pages, &config.site.base_path);
        let mut survey = Self {
            routes,
            forms: Vec::new(),
            other_types: BTreeMap::new(),
            sampled: 0,
        };
        let mut reads = stream::iter(survey.sample(&pages))
            .map(|page| async move { (page, read_markup(&page.path, site, config).await) })
            .buffered(config.concurrency());
        while let Some((page, markup)) = reads.next().await {
            if let Some(markup) = markup {
                survey.add(page, markup);
            }
        }
        survey
            .other_types
            .retain(|_, paths| paths.len() >= FEWEST_ITEMS);
        Ok(survey)
    }

    pub(super) fn route_of(&self, path: &SitePath) -> Option<&Route> {
        let (shape, _) = Shape::of(path.as_str())?;
        self.routes.iter().find(|route| route.shape == shape)
    }

    /// The shallowest pages, with only a few of each pattern.
    fn sample<'a>(&self, pages: &'a [CrawledPage]) -> Vec<&'a CrawledPage> {
        let mut pages: Vec<&CrawledPage> = pages.iter().collect();
        pages.sort_by_key(|page| depth(&page.path));
        let mut seen: BTreeMap<&Shape, usize> = BTreeMap::new();
        let mut sample = Vec::new();
        for page in pages {
            if let Some(route) = self.route_of(&page.path) {
                let count = seen.entry(&route.shape).or_default();
                *count += 1;
                if *count > SAMPLES_OF_A_ROUTE {
                    continue;
                }
            }
            sample.push(page);
            if sample.len() == MOST_SAMPLES {
                break;
            }
        }
        sample
    }

    fn add(&mut self, page: &CrawledPage, markup: Markup) {
        self.sampled += 1;
        if page.collection().is_none() {
            for name in markup.types {
                if can_be_a_subject(&name) {
                    self.other_types
                        .entry(name)
                        .or_default()
                        .push(page.path.clone());
                }
            }
        }
        for form in markup.forms {
            let has_nothing_to_fill = !matches!(
                form.kind,
                FormKind::Search | FormKind::Declared | FormKind::Secret
            ) && form.fields.is_empty();
            if !has_nothing_to_fill {
                self.add_form(form, page.path.clone());
            }
        }
    }

    /// A form that was seen before keeps only the selectors that find it on every page.
    fn add_form(&mut self, form: Form, path: SitePath) {
        match self
            .forms
            .iter_mut()
            .find(|seen| is_same(&seen.form, &form))
        {
            Some(seen) => {
                seen.form
                    .selectors
                    .retain(|selector| form.selectors.contains(selector));
                seen.paths.push(path);
            }
            None => self.forms.push(SeenForm {
                form,
                paths: vec![path],
            }),
        }
    }
}

fn crawled_pages(index: &Index) -> Result<Vec<CrawledPage>, IndexError> {
    let query = Query::of([Condition::Key(keys::PAGE.into())]);
    let mut pages = Vec::new();
    for start in (0..index.catalog().pages.min(MOST_PAGES)).step_by(PAGES_AT_ONCE) {
        let (_, rows) = index.rows(&query, &Order::Path, start..start + PAGES_AT_ONCE)?;
        pages.extend(rows);
    }
    Ok(pages)
}

async fn read_markup(path: &SitePath, site: &Site, config: &Config) -> Option<Markup> {
    let limits = &config.limits;
    let fetched = site
        .fetch(path, HeaderMap::new(), limits.page_bytes)
        .await
        .ok()?;
    if !fetched.status.is_success() {
        return None;
    }
    // Count only the address that visitors use, if it is known: the tab refuses any other.
    let addresses: Vec<Url> = match &config.site.public_url {
        Some(public) => vec![public.clone()],
        None => site.addresses().cloned().collect(),
    };
    Markup::read(&fetched.body, fetched.content_type(), &addresses, limits).ok()
}

/// A query counts as one more level.
fn depth(path: &SitePath) -> usize {
    let path = path.as_str().trim_end_matches('/');
    path.matches(['/', '?']).count()
}

fn can_be_a_subject(type_name: &str) -> bool {
    let is_well_formed = type_name.starts_with(|c: char| c.is_ascii_uppercase())
        && type_name.chars().all(|c| c.is_ascii_alphanumeric());
    let is_incidental = INCIDENTAL_TYPE_ENDINGS
        .iter()
        .any(|ending| type_name.ends_with(ending));
    is_well_formed && !is_incidental
}

fn is_same(a: &Form, b: &Form) -> bool {
    let have_no_selector = a.selectors.is_empty() && b.selectors.is_empty();
    let share_a_selector = a
        .selectors
        .iter()
        .any(|selector| b.selectors.contains(selector));
    a.kind == b.kind && field_names(a).eq(field_names(b)) && (have_no_selector || share_a_selector)
}

fn field_names(form: &Form) -> impl Iterator<Item = &String> {
    form.fields.iter().map(|(name, _)| name)
}
