//! Reading an indexed page anew from the site, as an anonymous visitor. What the site has made
//! private or removed since the crawl is therefore never handed out from the index.

use std::sync::Arc;
use std::time::{Duration, Instant};

use http::StatusCode;
use quick_cache::Weighter;

use super::error::{ErrorCode, ToolError, quoted};
use super::{Toolbox, freshness};
use crate::address::{self, SitePath};
use crate::index::Validators;
use crate::index::entry::Location;
use crate::page::Page;
use crate::site::{FetchError, Fetched};

const CACHE_BYTES: u64 = 16 << 20;
const MOST_REDIRECTS: usize = 5;

pub(crate) struct Reading {
    pub(crate) path: SitePath,
    pub(crate) page: Arc<Page>,
    /// `None` if it must not be shared through a cache.
    pub(crate) fresh_for: Option<Duration>,
}

#[derive(Clone)]
pub(super) struct Cached {
    page: Arc<Page>,
    validators: Validators,
    fetched_at: Instant,
    lifetime: Duration,
}

#[derive(Clone)]
pub(super) struct Size;

impl Weighter<SitePath, Cached> for Size {
    fn weight(&self, _: &SitePath, cached: &Cached) -> u64 {
        let page = &cached.page;
        (1024 + page.markdown.len() + 256 * page.sections.len() + 4096 * page.items.len()) as u64
    }
}

pub(super) type Cache = quick_cache::sync::Cache<SitePath, Cached, Size>;

pub(super) fn cache() -> Cache {
    // Few expected entries make few shards, so that one shard has room for a long page.
    Cache::with_weighter(256, CACHE_BYTES, Size)
}

enum Answer {
    Page(Reading),
    Redirect(Option<SitePath>),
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
        let search = self.config.is_enabled("search_site").then(|| {
            format!(
                "; find one with {}",
                self.config.generated_name("search_site")
            )
        });
        ToolError::new(
            ErrorCode::NotFound,
            format!(
                "path {} is not a public page of this site{}",
                quoted(path.as_str()),
                search.unwrap_or_default()
            ),
        )
    }

    pub(crate) async fn read(&self, asked: &SitePath) -> Result<Arc<Reading>, ToolError> {
        let mut path = self
            .locate(asked)
            .await?
            .ok_or_else(|| self.not_indexed(asked))?
            .path;
        for _ in 0..=MOST_REDIRECTS {
            match self.ask_site(&path).await? {
                Answer::Page(reading) if !reading.page.noindex => return Ok(Arc::new(reading)),
                Answer::Redirect(Some(target)) => match self.locate(&target).await {
                    // The site may respell a path that we know: `/a.html` to `/a`.
                    Ok(Some(location)) => {
                        path = if location.path == path {
                            target
                        } else {
                            location.path
                        }
                    }
                    Err(error) if error.code != ErrorCode::NotFound => return Err(error),
                    _ => break,
                },
                _ => break,
            }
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

    async fn ask_site(&self, path: &SitePath) -> Result<Answer, ToolError> {
        let answer = |page, fresh_for| {
            Ok(Answer::Page(Reading {
                path: path.clone(),
                page,
                fresh_for,
            }))
        };
        let cached = self.cache.get(path);
        if let Some(cached) = &cached
            && let Some(left) = cached
                .lifetime
                .checked_sub(cached.fetched_at.elapsed())
                .filter(|left| !left.is_zero())
        {
            return answer(cached.page.clone(), Some(left));
        }
        let conditions = cached
            .as_ref()
            .map(|cached| cached.validators.request_headers())
            .unwrap_or_default();
        let fetched_at = Instant::now();
        let fetched = self
            .site
            .fetch(path, conditions, self.config.limits.page_bytes)
            .await
            .map_err(unreadable)?;
        let lifetime = freshness::lifetime(&fetched.headers);
        self.cache.remove(path);
        let (page, validators) = match (fetched.status, cached) {
            (StatusCode::NOT_MODIFIED, Some(cached)) => (cached.page, cached.validators),
            (StatusCode::OK, _) if fetched.is_html() => {
                let validators = Validators::of(&fetched.headers);
                (Arc::new(self.content(fetched, path).await?), validators)
            }
            (status, _) if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS => {
                return Err(ToolError::new(
                    ErrorCode::Unavailable,
                    format!("the site answered {status}; try again later"),
                ));
            }
            _ => {
                return Ok(Answer::Redirect(
                    fetched
                        .redirect(&self.site.url(path))
                        .and_then(|target| self.site.local(&target)),
                ));
            }
        };
        if let Some(lifetime) =
            lifetime.filter(|lifetime| !lifetime.is_zero() || validators != Validators::default())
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
        answer(page, lifetime)
    }

    /// A page that JavaScript fills has text only in the index, where a browser rendered it.
    async fn content(&self, fetched: Fetched, path: &SitePath) -> Result<Page, ToolError> {
        let is_noindex = crate::ingest::forbids_indexing(&fetched.headers);
        let mut page = self.convert(fetched, path).await?;
        if (page.needs_javascript || self.config.crawl.render) && !page.noindex {
            let path = path.clone();
            page = self
                .query(move |index| Ok(index.record(&path)?))
                .await?
                .map_or(page, |record| record.page);
        }
        Ok(Page {
            links: Vec::new(),
            noindex: page.noindex || is_noindex,
            ..page
        })
    }

    /// Converts any page, off the threads that serve pages.
    pub(crate) async fn convert(
        &self,
        fetched: Fetched,
        path: &SitePath,
    ) -> Result<Page, ToolError> {
        let (url, config) = (self.site.url(path), self.config.clone());
        let parse = move || Page::parse(&fetched.body, fetched.content_type(), &url, &config);
        self.converters
            .run(parse)
            .await?
            .map_err(|error| ToolError::new(ErrorCode::Unavailable, error.to_string()))
    }
}

/// The cause names the origin's address, which is for the operator alone.
fn unreadable(error: FetchError) -> ToolError {
    if matches!(error, FetchError::TooLarge(_)) {
        return ToolError::new(ErrorCode::Unavailable, error.to_string());
    }
    tracing::warn!(%error, "a page could not be read");
    ToolError::new(
        ErrorCode::Unavailable,
        "the site does not answer; try again later",
    )
}
