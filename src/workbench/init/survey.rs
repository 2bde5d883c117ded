//! Looking over an index, and over a sample of its pages for what an index does not keep.

use std::collections::BTreeMap;

use futures_util::{StreamExt as _, stream};
use http::HeaderMap;
use serde::Deserialize;

use super::routes::{self, Route, Shape};
use crate::address::SitePath;
use crate::config::Config;
use crate::index::{Condition, Index, IndexError, Order, Query, keys};
use crate::page::forms::{Form, FormKind, Markup};
use crate::site::Site;

const MOST_PAGES: usize = 50_000;
const PAGES_AT_ONCE: usize = 1000;
const MOST_SAMPLES: usize = 200;
const SAMPLES_OF_A_ROUTE: usize = 4;
const FEWEST_ITEMS: usize = 2;
/// Types that describe the site or the page's furniture, and not what the page is about.
const FURNITURE: [&str; 9] = [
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
pub(super) struct Crawled {
    pub(super) path: SitePath,
    page: Items,
}

#[derive(Deserialize)]
struct Items {
    items: Vec<Subject>,
}

#[derive(Deserialize)]
struct Subject {
    collection: String,
    #[serde(default)]
    main: bool,
}

impl Crawled {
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
        let (query, mut pages) = (
            Query::of([Condition::Key(keys::PAGE.into())]),
            Vec::<Crawled>::new(),
        );
        for start in (0..index.catalog().pages.min(MOST_PAGES)).step_by(PAGES_AT_ONCE) {
            pages.extend(
                index
                    .rows(&query, &Order::Path, start..start + PAGES_AT_ONCE)?
                    .1,
            );
        }
        let routes = routes::find(&pages, config.site.base_path.as_str());
        let mut survey = Self {
            routes,
            forms: Vec::new(),
            other_types: BTreeMap::new(),
            sampled: 0,
        };
        let reads = survey.sample(&pages).into_iter().map(|page| async move {
            let fetched = site
                .fetch(&page.path, HeaderMap::new(), config.limits.page_bytes)
                .await
                .ok();
            let fetched = fetched.filter(|fetched| fetched.status.is_success())?;
            Some((
                page,
                Markup::read(&fetched.body, fetched.content_type(), &config.limits).ok()?,
            ))
        });
        let mut reads = stream::iter(reads).buffered(config.crawl.concurrency.get());
        while let Some(read) = reads.next().await {
            read.into_iter()
                .for_each(|(page, markup)| survey.add(page, markup));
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
    fn sample<'a>(&self, pages: &'a [Crawled]) -> Vec<&'a Crawled> {
        let mut pages: Vec<&Crawled> = pages.iter().collect();
        pages.sort_by_key(|page| {
            page.path
                .as_str()
                .trim_end_matches('/')
                .matches(['/', '?'])
                .count()
        });
        let mut taken: BTreeMap<&Shape, usize> = BTreeMap::new();
        let is_needed = |page: &&Crawled| {
            self.route_of(&page.path).is_none_or(|route| {
                let count = taken.entry(&route.shape).or_default();
                *count += 1;
                *count <= SAMPLES_OF_A_ROUTE
            })
        };
        pages
            .into_iter()
            .filter(is_needed)
            .take(MOST_SAMPLES)
            .collect()
    }

    fn add(&mut self, page: &Crawled, markup: Markup) {
        self.sampled += 1;
        let is_subject = |name: &String| {
            name.starts_with(|c: char| c.is_ascii_uppercase())
                && name.chars().all(|c| c.is_ascii_alphanumeric())
                && !FURNITURE.iter().any(|ending| name.ends_with(ending))
        };
        for name in markup
            .types
            .into_iter()
            .filter(|name| page.collection().is_none() && is_subject(name))
        {
            self.other_types
                .entry(name)
                .or_default()
                .push(page.path.clone());
        }
        let is_usable = |form: &Form| form.kind != FormKind::Other || !form.fields.is_empty();
        for form in markup.forms.into_iter().filter(is_usable) {
            match self
                .forms
                .iter_mut()
                .find(|seen| is_same(&seen.form, &form))
            {
                Some(seen) => {
                    seen.form
                        .selectors
                        .retain(|selector| form.selectors.contains(selector));
                    seen.paths.push(page.path.clone());
                }
                None => self.forms.push(SeenForm {
                    form,
                    paths: vec![page.path.clone()],
                }),
            }
        }
    }
}

fn is_same(a: &Form, b: &Form) -> bool {
    a.kind == b.kind
        && a.fields
            .iter()
            .map(|(name, _)| name)
            .eq(b.fields.iter().map(|(name, _)| name))
        && (a.selectors == b.selectors
            || a.selectors
                .iter()
                .any(|selector| b.selectors.contains(selector)))
}
