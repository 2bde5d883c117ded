//! Reading an indexed page anew from the site, as an anonymous visitor. What the site has made
//! private or removed since the crawl is therefore never handed out from the index, and the indexer
//! is told of it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use http::{HeaderMap, StatusCode};
use jiff::Timestamp;
use quick_cache::Weighter;

use super::error::{ErrorCode, ToolError, quoted};
use super::room::{Share, Unread};
use super::{Asker, Lifetime, Toolbox, freshness};
use crate::address::{self, Acts, SitePath};
use crate::index::Validators;
use crate::index::entry::Location;
use crate::page::Page;
use crate::page::items::{Elsewhere, Value};
use crate::site::{FetchError, Fetched};

const CACHE_BYTES: u64 = 16 << 20;
/// Expect few entries: the cache then has few shards, and one shard has room for a long page.
const EXPECTED_ENTRIES: usize = 256;
// Rough sizes in memory, beside the Markdown.
const PAGE_BYTES: usize = 1024;
const SECTION_BYTES: usize = 256;
const ITEM_BYTES: usize = 4096;
const VARIANT_BYTES: usize = 256;
const MOST_REDIRECTS: usize = 5;

pub(crate) struct Reading {
    pub(crate) path: SitePath,
    pub(crate) page: Arc<Page>,
    /// As in [`Location`].
    pub(super) joined: BTreeMap<String, Value>,
    pub(super) elsewhere: Elsewhere,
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
    /// [`Location::served`] at the time. Once that changes, the index knows a newer page.
    indexed_as: Option<u64>,
}

#[derive(Clone)]
pub(super) struct BytesInMemory;

impl Weighter<SitePath, Cached> for BytesInMemory {
    fn weight(&self, _: &SitePath, cached: &Cached) -> u64 {
        let page = &cached.page;
        let parts = SECTION_BYTES * page.sections.len() + ITEM_BYTES * page.items.len();
        let variants: usize = page
            .items
            .iter()
            .map(|item| item.assortment.variants.len())
            .sum();
        (PAGE_BYTES + page.markdown.len() + parts + VARIANT_BYTES * variants) as u64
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
        self.require_crawled(asked).await?;
        let Some(location) = self.locate(asked).await? else {
            return Err(self.not_indexed(asked));
        };
        let read = self.read_indexed(asked, location.clone());
        self.turns.share(&location.path, read).await
    }

    async fn read_indexed(
        &self,
        asked: &SitePath,
        mut location: Location,
    ) -> Result<Arc<Reading>, ToolError> {
        let mut path = location.path.clone();
        // Only an index of format 1 has such addresses, or one whose owner has named them.
        if self.may_not_ask(&path, Acts::Likely) && !self.config.crawl.start.contains(&path) {
            return Err(self.not_indexed(asked));
        }
        for _ in 0..=MOST_REDIRECTS {
            let answer = self.ask_site(&path, location.served).await?;
            if let SiteAnswer::Page(reading) = answer {
                return Ok(Arc::new(Reading {
                    joined: location.joined,
                    elsewhere: location.elsewhere,
                    ..reading
                }));
            }
            self.inbox.notice(location.path.clone());
            let SiteAnswer::Redirect(target) = answer else {
                break;
            };
            self.require_crawled(&target).await?;
            location = match self.locate(&target).await {
                Ok(Some(location)) => location,
                Err(error) if error.code != ErrorCode::NotFound => return Err(error),
                Ok(None) | Err(_) => break,
            };
            // Follow the site when it only respells the indexed path, as `/a.html` to `/a`. Asking
            // for the indexed spelling again would go round in a circle.
            path = if location.path == path {
                target
            } else {
                location.path.clone()
            };
        }
        Err(self.not_indexed(asked))
    }

    fn may_not_ask(&self, path: &SitePath, tolerated: Acts) -> bool {
        let may_act = self.site.folder().is_none() && address::acts(path) > tolerated;
        may_act || self.config.site.exclude.covers(path.as_str())
    }

    /// The indexed page that `markdown` is the `.md` address of, if there is one.
    pub(crate) async fn read_behind(
        &self,
        markdown: &SitePath,
    ) -> Option<Result<Arc<Reading>, ToolError>> {
        let exclude = &self.config.site.exclude;
        let mut not_ready = None;
        for path in address::pages_behind(markdown)
            .into_iter()
            .filter(|path| !exclude.covers(path.as_str()))
        {
            match self.read(&path).await {
                Err(error) if error.code == ErrorCode::NotFound => {}
                Err(error) if error.code == ErrorCode::NotReady => {
                    not_ready.get_or_insert(Err(error));
                }
                found => return Some(found),
            }
        }
        not_ready
    }

    async fn ask_site(
        &self,
        path: &SitePath,
        indexed_as: Option<u64>,
    ) -> Result<SiteAnswer, ToolError> {
        let answer = |page: Arc<Page>, fresh_for, share| {
            if page.robots.forbid_indexing(Timestamp::now()) {
                return Ok(SiteAnswer::NoPage);
            }
            Ok(SiteAnswer::Page(Reading {
                path: path.clone(),
                page,
                joined: BTreeMap::new(),
                elsewhere: Elsewhere::default(),
                fresh_for,
                _share: share,
            }))
        };
        let cached = self
            .cache
            .get(path)
            .filter(|cached| cached.indexed_as == indexed_as);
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
        let (fetched, mut share, lifetime) = self.fetch(path, conditions).await?;
        self.cache.remove(path);
        let (page, validators) = match (fetched.status, cached) {
            (StatusCode::NOT_MODIFIED, Some(cached)) => (cached.page, cached.validators),
            (StatusCode::OK, _) if fetched.is_html() => {
                let validators = Validators::of(&fetched.headers);
                let Some(page) = self.content(fetched, &mut share, path, indexed_as).await? else {
                    return Ok(SiteAnswer::NoPage);
                };
                (Arc::new(page), validators)
            }
            (status, _) if fetched.is_failure() => {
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
                    indexed_as,
                },
            );
        }
        answer(page, lifetime, Some(share))
    }

    /// The answer, its room, and how long it may be kept.
    async fn fetch(
        &self,
        path: &SitePath,
        conditions: HeaderMap,
    ) -> Result<(Fetched, Share, Option<Lifetime>), ToolError> {
        let get = async |headers| {
            let download = |response| self.download(response);
            self.site
                .fetch_with(path, headers, download)
                .await
                .map_err(unreadable)
        };
        let (mut fetched, mut share) = get(conditions).await?;
        if fetched.may_hide_directives() {
            drop(share);
            (fetched, share) = get(HeaderMap::new()).await?;
        }
        let may_ask = |detour: &SitePath| !self.may_not_ask(detour, Acts::No);
        if let Some(cookies) = self.site.headers_for_return(path, &fetched, may_ask).await {
            drop(share);
            let (fetched, share) = get(cookies).await?;
            // Never keep what was answered for a cookie.
            return Ok((fetched, share, None));
        }
        let lifetime = freshness::lifetime(&fetched.headers);
        Ok((fetched, share, lifetime))
    }

    /// `None` if a sign-in page or an empty shell has taken the page's place.
    async fn content(
        &self,
        fetched: Fetched,
        share: &mut Share,
        path: &SitePath,
        indexed_as: Option<u64>,
    ) -> Result<Option<Page>, ToolError> {
        let directives = fetched.robots_lines();
        let page = self.convert(fetched, share, path, Asker::Anonymous).await?;
        let (digest, mut page) = share.converters.run(move || (page.digest(), page)).await?;
        let has_changed = indexed_as.is_some_and(|indexed| indexed != digest);
        if has_changed {
            self.inbox.notice(path.clone());
        }
        if page.is_sign_in || (has_changed && page.is_empty_shell()) {
            return Ok(None);
        }
        // Take a page that JavaScript fills from the index, since only the crawl renders it.
        let is_rendered = self.config.crawl.render || (page.needs_javascript && !has_changed);
        if is_rendered {
            let path = path.clone();
            if let Some(record) = self.query(move |index| Ok(index.record(&path)?)).await? {
                page = Page {
                    robots: page.robots,
                    links: Vec::new(),
                    ..record.page
                };
            }
        }
        for line in &directives {
            page.robots.read_header(line);
        }
        Ok(Some(page))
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
