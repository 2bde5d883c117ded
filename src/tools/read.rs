//! Reading an indexed page anew from the site, as an anonymous visitor. What the site has made
//! private or removed since the crawl is therefore never handed out from the index.

use std::sync::Arc;
use std::time::Instant;

use http::StatusCode;
use quick_cache::Weighter;

use super::error::{ErrorCode, ToolError, quoted};
use super::room::{Share, Unread};
use super::{Asker, Lifetime, Toolbox, freshness};
use crate::address::{self, SitePath};
use crate::index::Validators;
use crate::index::entry::Location;
use crate::page::Page;
use crate::site::{FetchError, Fetched};

const CACHE_BYTES: u64 = 16 << 20;
/// Expect few entries: the cache then has few shards, and one shard has room for a long page.
const EXPECTED_ENTRIES: usize = 256;
// Rough sizes in memory, beside the Markdown.
const PAGE_BYTES: usize = 1024;
const SECTION_BYTES: usize = 256;
const ITEM_BYTES: usize = 4096;
const MOST_REDIRECTS: usize = 5;

pub(crate) struct Reading {
    pub(crate) path: SitePath,
    pub(crate) page: Arc<Page>,
    /// `None` if it must not be shared through a cache.
    pub(crate) fresh_for: Option<Lifetime>,
    /// The room that the page takes. `None` if it came from the cache, which counts its own.
    pub(super) _share: Option<Share>,
}

#[derive(Clone)]
pub(super) struct Cached {
    page: Arc<Page>,
    validators: Validators,
    fetched_at: Instant,
    lifetime: Lifetime,
}

#[derive(Clone)]
pub(super) struct BytesInMemory;

impl Weighter<SitePath, Cached> for BytesInMemory {
    fn weight(&self, _: &SitePath, cached: &Cached) -> u64 {
        let page = &cached.page;
        let parts = SECTION_BYTES * page.sections.len() + ITEM_BYTES * page.items.len();
        (PAGE_BYTES + page.markdown.len() + parts) as u64
    }
}

pub(super) type Cache = quick_cache::sync::Cache<SitePath, Cached, BytesInMemory>;

pub(super) fn cache() -> Cache {
    Cache::with_weighter(EXPECTED_ENTRIES, CACHE_BYTES, BytesInMemory)
}

/// What the site says about a path now.
enum SiteAnswer {
    Page(Reading),
    Redirect(SitePath),
    /// It is gone, private, not HTML, or leads to another site.
    NoPage,
}

impl Toolbox {
    /// The indexed page that `path` names. An excluded path gets the same answer as a missing one.
    pub(super) async fn locate(&self, path: &SitePath) -> Result<Option<Location>, ToolError> {
        if self.config.site.exclude.covers(path.as_str()) {
            return Err(self.not_indexed(path));
        }
        let path = path.clone();
        self.query(move |index| match index.locate(&path)? {
            None if path.query().is_some() => Ok(index.locate(&address::without_tracking(&path))?),
            found => Ok(found),
        })
        .await
    }

    fn not_indexed(&self, path: &SitePath) -> ToolError {
        let mut message = format!(
            "path {} is not a public page of this site",
            quoted(path.as_str())
        );
        if let Some(search) = self.config.search_name() {
            message.push_str(&format!("; find one with {search}"));
        }
        ToolError::new(ErrorCode::NotFound, message)
    }

    /// The page as the site gives it now. Every redirect on the way must lead to an indexed page.
    pub(crate) async fn read(&self, asked: &SitePath) -> Result<Arc<Reading>, ToolError> {
        let Some(location) = self.locate(asked).await? else {
            return Err(self.not_indexed(asked));
        };
        let read = self.read_indexed(asked, location.path.clone());
        self.turns.share(&location.path, read).await
    }

    async fn read_indexed(
        &self,
        asked: &SitePath,
        mut path: SitePath,
    ) -> Result<Arc<Reading>, ToolError> {
        for _ in 0..=MOST_REDIRECTS {
            let target = match self.ask_site(&path).await? {
                SiteAnswer::Page(reading) if !reading.page.noindex => return Ok(Arc::new(reading)),
                SiteAnswer::Redirect(target) => target,
                SiteAnswer::Page(_) | SiteAnswer::NoPage => break,
            };
            path = match self.locate(&target).await {
                // Follow the site when it only respells the indexed path, as `/a.html` to `/a`.
                // Asking for the indexed spelling again would go round in a circle.
                Ok(Some(location)) if location.path == path => target,
                Ok(Some(location)) => location.path,
                Err(error) if error.code != ErrorCode::NotFound => return Err(error),
                Ok(None) | Err(_) => break,
            };
        }
        Err(self.not_indexed(asked))
    }

    /// The indexed page that `markdown` is the `.md` address of, if there is one.
    pub(crate) async fn read_behind(
        &self,
        markdown: &SitePath,
    ) -> Option<Result<Arc<Reading>, ToolError>> {
        let exclude = &self.config.site.exclude;
        for path in address::pages_behind(markdown)
            .into_iter()
            .filter(|path| !exclude.covers(path.as_str()))
        {
            match self.read(&path).await {
                Err(error) if error.code == ErrorCode::NotFound => {}
                found => return Some(found),
            }
        }
        None
    }

    async fn ask_site(&self, path: &SitePath) -> Result<SiteAnswer, ToolError> {
        let answer = |page, fresh_for, share| {
            Ok(SiteAnswer::Page(Reading {
                path: path.clone(),
                page,
                fresh_for,
                _share: share,
            }))
        };
        let cached = self.cache.get(path);
        if let Some(cached) = &cached
            && let left = cached.lifetime.less(cached.fetched_at.elapsed())
            && left.is_fresh()
        {
            return answer(cached.page.clone(), Some(left), None);
        }
        let conditions = cached
            .as_ref()
            .map(|cached| cached.validators.request_headers())
            .unwrap_or_default();
        let fetched_at = Instant::now();
        let (fetched, mut share) = self
            .site
            .fetch_with(path, conditions, |response| self.download(response))
            .await
            .map_err(unreadable)?;
        let lifetime = freshness::lifetime(&fetched.headers);
        self.cache.remove(path);
        let (page, validators) = match (fetched.status, cached) {
            (StatusCode::NOT_MODIFIED, Some(cached)) => (cached.page, cached.validators),
            (StatusCode::OK, _) if fetched.is_html() => {
                let validators = Validators::of(&fetched.headers);
                let page = self.content(fetched, &mut share, path).await?;
                (Arc::new(page), validators)
            }
            (status, _) if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS => {
                return Err(ToolError::new(
                    ErrorCode::Unavailable,
                    format!("the site answered {status}; try again later"),
                ));
            }
            _ => {
                let target = fetched.redirect(&self.site.url(path));
                return Ok(match target.and_then(|target| self.site.local(&target)) {
                    Some(target) => SiteAnswer::Redirect(target),
                    None => SiteAnswer::NoPage,
                });
            }
        };
        // Keep a page that is stale at once only if it has validators, which make asking again
        // cheap.
        let can_revalidate = validators != Validators::default();
        if let Some(lifetime) = lifetime
            && (lifetime.is_fresh() || can_revalidate)
        {
            self.cache.insert(
                path.clone(),
                Cached {
                    page: page.clone(),
                    validators,
                    fetched_at,
                    lifetime,
                },
            );
        }
        answer(page, lifetime, Some(share))
    }

    /// Takes a page that JavaScript fills from the index, since only the crawl renders it.
    async fn content(
        &self,
        fetched: Fetched,
        share: &mut Share,
        path: &SitePath,
    ) -> Result<Page, ToolError> {
        let is_noindex = crate::ingest::forbids_indexing(&fetched.headers);
        let mut page = self.convert(fetched, share, path, Asker::Anonymous).await?;
        if (page.needs_javascript || self.config.crawl.render) && !page.noindex {
            let path = path.clone();
            if let Some(record) = self.query(move |index| Ok(index.record(&path)?)).await? {
                page = record.page;
            }
        }
        Ok(Page {
            links: Vec::new(),
            noindex: page.noindex || is_noindex,
            ..page
        })
    }
}

/// Logs the cause and keeps it from the agent, since it names the origin's address.
fn unreadable(error: Unread) -> ToolError {
    if matches!(
        error,
        Unread::NoRoom | Unread::Site(FetchError::TooLarge(_))
    ) {
        return ToolError::new(ErrorCode::Unavailable, error.to_string());
    }
    tracing::warn!(%error, "a page could not be read");
    ToolError::new(
        ErrorCode::Unavailable,
        "the site does not answer; try again later",
    )
}
