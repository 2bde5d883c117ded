//! Fetching and reading one page. Several visits run at once.

use std::sync::{Arc, LazyLock};

use http::{HeaderMap, StatusCode};
use tokio::sync::Semaphore;
use url::Url;

use super::client::{Client, Trouble};
use super::render::{RENDERED_TYPE, RenderError, Rendered, Rendering};
use super::report::Skip;
use super::{CrawlError, forbids_indexing, frontier};
use crate::address::{self, SitePath};
use crate::config::Config;
use crate::index::entry::{self, PageRecord};
use crate::index::{Document, Index, Validators};
use crate::page::Page;
use crate::site::Fetched;

/// What all visits of one crawl share.
pub(super) struct PageLoader {
    pub(super) client: Client,
    pub(super) config: Arc<Config>,
    /// The last index, whose pages stand where the site says that they have not changed.
    pub(super) previous: Option<Arc<Index>>,
    pub(super) rendering: Option<Box<dyn Rendering>>,
}

pub(super) enum Outcome {
    Read(Box<Visited>),
    Redirect(Url),
    Skipped(Skip, Option<String>),
}

pub(super) struct Visited {
    pub(super) record: PageRecord,
    pub(super) document: Document,
    pub(super) wording: u64,
}

impl PageLoader {
    pub(super) async fn visit(self: Arc<Self>, path: SitePath) -> Result<Outcome, CrawlError> {
        let known = match self.previous.clone() {
            Some(index) => {
                let path = path.clone();
                off_thread(move || index.record(&path).ok().flatten())
                    .await
                    .flatten()
            }
            None => None,
        };
        // Fetch a page in full if it is to be rendered: its scripts may fill it with new data.
        let conditions = match &known {
            Some(record) if self.rendering.is_none() => record.validators.request_headers(),
            _ => HeaderMap::new(),
        };
        let answer = self
            .client
            .get(&path, conditions, self.config.limits.page_bytes)
            .await;
        if let Err(Trouble::Failing(cause)) = &answer {
            self.confirm_site_is_up(&path, cause).await?;
        }
        let rendered = match (&self.rendering, &answer) {
            (Some(rendering), Ok(fetched))
                if fetched.status == StatusCode::OK && fetched.is_html() =>
            {
                match self.render(rendering.as_ref(), &path, fetched).await {
                    Ok(rendered) => Some(rendered),
                    Err(error @ RenderError::Stopped) => {
                        return Err(CrawlError::Render(error.to_string()));
                    }
                    Err(error) => {
                        return Ok(known.map_or_else(
                            || Outcome::Skipped(Skip::Failing, Some(error.to_string())),
                            analysed,
                        ));
                    }
                }
            }
            _ => None,
        };
        let read = off_thread(move || match (answer, known) {
            (Ok(fetched), Some(record))
                if fetched.status == StatusCode::NOT_MODIFIED
                    && !forbids_indexing(&fetched.headers) =>
            {
                analysed(record)
            }
            (Ok(fetched), _) => self.read(path, &fetched, rendered),
            // Keep the last version: one bad moment should not take a page out of the index.
            (Err(Trouble::Failing(_)), Some(record)) => analysed(record),
            (Err(Trouble::Failing(cause)), None) => Outcome::Skipped(Skip::Failing, Some(cause)),
            (Err(trouble), _) => Outcome::Skipped(
                Skip::OverLimit,
                Some(format!("{trouble}; raise limits.page_bytes to index it")),
            ),
        });
        Ok(read.await.unwrap_or_else(|| {
            Outcome::Skipped(Skip::Failing, Some("sitetools failed to read it".into()))
        }))
    }

    /// Tells one broken page from a site that has gone down, which must end the crawl.
    async fn confirm_site_is_up(&self, failing: &SitePath, cause: &str) -> Result<(), CrawlError> {
        if let Some(home) = SitePath::parse(self.config.site.base_path.as_str())
            && home != *failing
        {
            let is_failing_too = matches!(self.fetch(&home).await, Err(Trouble::Failing(_)));
            if !is_failing_too {
                return Ok(());
            }
        }
        Err(CrawlError::SiteDown(format!("at {failing}, {cause}")))
    }

    async fn fetch(&self, path: &SitePath) -> Result<Fetched, Trouble> {
        self.client
            .get(path, HeaderMap::new(), self.config.limits.page_bytes)
            .await
    }

    /// Takes a router's move to another page's address for a redirect, so that the other page has
    /// to pass the crawl's rules itself.
    async fn render(
        &self,
        rendering: &dyn Rendering,
        path: &SitePath,
        page: &Fetched,
    ) -> Result<Rendered, RenderError> {
        let rendered = rendering.render(&self.client.site.url(path), page).await?;
        let Rendered::Page { url, .. } = &rendered else {
            return Ok(rendered);
        };
        let is_own = match self.client.site.local(url) {
            None => false,
            Some(shown) if self.config.site.exclude.covers(shown.as_str()) => false,
            Some(shown) if address::stem(&shown) == address::stem(path) => true,
            // Keep a route that only the router knows: it can be reached through this page alone.
            Some(shown) => {
                let answer = self.fetch(&shown).await;
                answer.is_ok_and(|answer| answer.status == StatusCode::NOT_FOUND)
            }
        };
        Ok(if is_own {
            rendered
        } else {
            Rendered::Left(url.clone())
        })
    }

    fn read(&self, path: SitePath, fetched: &Fetched, rendered: Option<Rendered>) -> Outcome {
        let url = self.client.site.url(&path);
        if let Some(target) = fetched.redirect(&url) {
            return Outcome::Redirect(target);
        }
        match fetched.status {
            StatusCode::OK if fetched.is_html() => {}
            StatusCode::OK => return Outcome::Skipped(Skip::NotHtml, None),
            // An unchanged page gets this far only if its headers now forbid indexing.
            StatusCode::NOT_MODIFIED => return Outcome::Skipped(Skip::Noindex, None),
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                return Outcome::Skipped(Skip::Guarded, None);
            }
            StatusCode::NOT_FOUND | StatusCode::GONE => {
                return Outcome::Skipped(Skip::Missing, None);
            }
            other => return Outcome::Skipped(Skip::Refused, Some(format!("it answered {other}"))),
        }
        let served = Page::parse(&fetched.body, fetched.content_type(), &url, &self.config);
        let page = match (served, rendered) {
            (Ok(_), Some(Rendered::Left(target))) => return Outcome::Redirect(target),
            (
                Ok(served),
                Some(Rendered::Page {
                    html,
                    url,
                    warnings,
                }),
            ) => Page::parse(html.as_bytes(), Some(RENDERED_TYPE), &url, &self.config).map(
                |mut page| {
                    page.noindex |= served.noindex;
                    page.warnings.extend(warnings);
                    page
                },
            ),
            (served, _) => served,
        };
        match page {
            Err(error) => Outcome::Skipped(Skip::OverLimit, Some(error.to_string())),
            Ok(Page {
                redirect: Some(target),
                ..
            }) if SitePath::of(&target).as_ref() != Some(&path) => Outcome::Redirect(target),
            Ok(mut page) => {
                page.noindex |= forbids_indexing(&fetched.headers);
                if self.client.site.folder().is_some() {
                    page.links.clear();
                }
                analysed(PageRecord {
                    path,
                    validators: Validators::of(&fetched.headers),
                    page,
                })
            }
        }
    }
}

fn analysed(record: PageRecord) -> Outcome {
    let document = entry::page_document(&record);
    Outcome::Read(Box::new(Visited {
        wording: frontier::wording(document.body()),
        record,
        document,
    }))
}

/// `None` if the work panicked, which must cost only the one page.
async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    // More threads than cores would be no faster, and each leaves some of its memory behind.
    static CORES: LazyLock<Semaphore> = LazyLock::new(|| {
        Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from))
    });
    let turn = CORES.acquire().await.ok()?;
    let work_in_turn = move || {
        let _held_until_done = turn;
        work()
    };
    tokio::task::spawn_blocking(work_in_turn).await.ok()
}
