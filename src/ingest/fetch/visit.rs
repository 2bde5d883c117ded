//! One try at fetching and reading one page.

use std::sync::{Arc, LazyLock};

use http::{HeaderMap, StatusCode};
use jiff::Timestamp;
use tokio::sync::Semaphore;

use super::client::{self, Failure, Trouble};
use super::render::{RenderError, Rendered, Rendering};
use crate::address::{self, SitePath};
use crate::digest::digest;
use crate::index::Validators;
use crate::ingest::CrawlError;
use crate::ingest::record::{Answer, Content, Reader, Reading, Record, RenderedPage, Served, Skip};
use crate::ingest::rules::{Lead, Rules};
use crate::site::Fetched;

/// What all visits of one crawl share.
pub(in crate::ingest) struct Loader {
    pub(in crate::ingest) reader: Reader,
    pub(in crate::ingest) rules: Rules,
    pub(in crate::ingest) rendering: Option<Box<dyn Rendering>>,
}

/// An address, and what lets a visit tell that its page is as before.
#[derive(Clone)]
pub(super) struct Question {
    pub(super) path: SitePath,
    validators: Validators,
    served: Option<u64>,
}

impl Question {
    pub(super) fn new(path: SitePath, known: Option<&Record>) -> Self {
        Self {
            path,
            validators: known
                .map(|known| known.validators.clone())
                .unwrap_or_default(),
            served: known.and_then(|known| known.served),
        }
    }
}

pub(in crate::ingest) struct Visited {
    pub(in crate::ingest) path: SitePath,
    /// In milliseconds of Unix time.
    pub(in crate::ingest) asked_at: i64,
    pub(super) outcome: Outcome,
}

pub(super) enum Outcome {
    Read {
        reading: Reading,
        served: Option<u64>,
        validators: Validators,
    },
    Unchanged(Validators),
    Failed(Failure),
    /// The site answered, but the browser could not show the page.
    NotRendered(String),
}

impl From<Answer> for Outcome {
    fn from(answer: Answer) -> Self {
        Self::Read {
            reading: answer.into(),
            served: None,
            validators: Validators::default(),
        }
    }
}

impl Visited {
    pub(in crate::ingest) fn has_failed(&self) -> bool {
        matches!(self.outcome, Outcome::Failed(_) | Outcome::NotRendered(_))
    }

    /// Whether the `known` record is of a request that was made after this one.
    pub(in crate::ingest) fn is_overtaken_by(&self, known: Option<&Record>) -> bool {
        // Believe no time that is still to come, since the clock may have been set back.
        let since_asked = self.asked_at + 1..=Timestamp::now().as_millisecond();
        known.is_some_and(|known| since_asked.contains(&known.checked_at))
    }

    /// The record that follows the `known` one, with any new content.
    pub(in crate::ingest) fn into_record(
        self,
        known: Option<&Record>,
    ) -> (Record, Option<Content>) {
        let new = |answer| Record::new(answer, self.asked_at);
        let failing = |cause| new(Answer::Skipped(Skip::Failing, Some(cause)));
        let known = known.map(|known| Record {
            stamp: None,
            is_pushed: false,
            ..known.clone()
        });
        match (self.outcome, known) {
            (
                Outcome::Read {
                    reading,
                    served,
                    validators,
                },
                _,
            ) => (
                Record {
                    served,
                    validators,
                    ..new(reading.answer)
                },
                reading.content,
            ),
            (Outcome::Unchanged(validators), Some(known)) => (
                Record {
                    validators,
                    checked_at: self.asked_at,
                    ..known
                },
                None,
            ),
            (Outcome::Unchanged(_), None) => (failing("it answered 304 Not Modified".into()), None),
            // Keep the last version: one bad moment should not take a page out of the index.
            (Outcome::Failed(_) | Outcome::NotRendered(_), Some(known)) => (known, None),
            (Outcome::Failed(Failure { cause, .. }) | Outcome::NotRendered(cause), None) => {
                (failing(cause), None)
            }
        }
    }
}

impl Loader {
    pub(super) async fn visit(self: Arc<Self>, question: Question) -> Result<Visited, CrawlError> {
        let asked_at = Timestamp::now().as_millisecond();
        let outcome = match self.fetch_page(&question).await {
            Ok(fetched) => self.take(&question, fetched).await?,
            Err(Trouble::Failing(failure)) => Outcome::Failed(failure),
            Err(too_large) => {
                let warning = format!("{too_large}; raise limits.page_bytes to index it");
                Answer::Skipped(Skip::OverLimit, Some(warning)).into()
            }
        };
        Ok(Visited {
            path: question.path,
            asked_at,
            outcome,
        })
    }

    pub(super) async fn get(
        &self,
        path: &SitePath,
        headers: HeaderMap,
    ) -> Result<Fetched, Trouble> {
        let Reader { site, config } = &self.reader;
        client::get(site, path, headers, config.limits.page_bytes).await
    }

    async fn fetch_page(
        &self,
        Question {
            path, validators, ..
        }: &Question,
    ) -> Result<Fetched, Trouble> {
        // Fetch a page in full if it is to be rendered, since its scripts may fill it with new
        // data. Read a file in full too: that is cheap, and a build may keep its size and date.
        let is_conditional = self.rendering.is_none() && !self.rules.is_folder;
        let conditions = if is_conditional {
            validators.request_headers()
        } else {
            HeaderMap::new()
        };
        let fetched = self.get(path, conditions).await?;
        if fetched.may_hide_directives() {
            return self.get(path, HeaderMap::new()).await;
        }
        let may_ask = |detour: &SitePath| {
            self.rules
                .objection_to_asking(detour, Lead::Reference)
                .is_none()
        };
        match self
            .reader
            .site
            .headers_for_return(path, &fetched, may_ask)
            .await
        {
            Some(cookies) => self.get(path, cookies).await,
            None => Ok(fetched),
        }
    }

    async fn take(&self, question: &Question, fetched: Fetched) -> Result<Outcome, CrawlError> {
        let path = question.path.clone();
        if fetched.status == StatusCode::NOT_MODIFIED {
            return Ok(Outcome::Unchanged(question.validators.clone()));
        }
        if let Some(answer) = self.answer_without_page(&path, &fetched) {
            return Ok(answer.into());
        }
        let mut served = Served::of(&fetched);
        if let Some(rendering) = &self.rendering {
            match self.render(rendering.as_ref(), &path, &fetched).await {
                Ok(Rendered::Page {
                    html,
                    url,
                    warnings,
                }) => {
                    served.rendered = Some(RenderedPage {
                        html,
                        url,
                        warnings,
                    });
                }
                Ok(Rendered::Left(target)) => return Ok(self.reader.redirect(&target).into()),
                Err(error @ RenderError::Stopped) => {
                    return Err(CrawlError::Render(error.to_string()));
                }
                Err(error) => return Ok(Outcome::NotRendered(error.to_string())),
            }
        }
        // Keep no validators beside directives: a 304 would not show that those were lifted.
        let validators = if fetched.robots_lines().is_empty() {
            Validators::of(&fetched.headers)
        } else {
            Validators::default()
        };
        let reader = self.reader.clone();
        let known = question.served;
        off_thread(move || {
            let digest = Some(digest(&served));
            if digest == known {
                return Outcome::Unchanged(validators);
            }
            Outcome::Read {
                reading: reader.read(&path, &served),
                served: digest,
                validators,
            }
        })
        .await
    }

    fn answer_without_page(&self, path: &SitePath, fetched: &Fetched) -> Option<Answer> {
        if let Some(target) = fetched.redirect(&self.reader.site.url(path)) {
            return Some(self.reader.redirect(&target));
        }
        Some(match fetched.status {
            StatusCode::OK if fetched.is_html() => return None,
            StatusCode::OK => Answer::Skipped(Skip::NotHtml, None),
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                Answer::Skipped(Skip::Guarded, None)
            }
            StatusCode::NOT_FOUND | StatusCode::GONE => Answer::Skipped(Skip::Missing, None),
            other => Answer::Skipped(Skip::Refused, Some(format!("it answered {other}"))),
        })
    }

    /// Takes a router's move to another page's address for a redirect, so that the other page has
    /// to pass the crawl's rules itself.
    async fn render(
        &self,
        rendering: &dyn Rendering,
        path: &SitePath,
        page: &Fetched,
    ) -> Result<Rendered, RenderError> {
        let site = &self.reader.site;
        let rendered = rendering.render(&site.url(path), page).await?;
        let Rendered::Page { url, .. } = &rendered else {
            return Ok(rendered);
        };
        let is_own = match site.local(url) {
            None => false,
            Some(shown) if self.reader.config.site.exclude.covers(shown.as_str()) => false,
            Some(shown) if address::stem(&shown) == address::stem(path) => true,
            Some(shown)
                if self
                    .rules
                    .objection_to_asking(&shown, Lead::Reference)
                    .is_some() =>
            {
                false
            }
            // Keep a route that only the router knows: it can be reached through this page alone.
            Some(shown) => {
                let answer = self.get(&shown, HeaderMap::new()).await;
                answer.is_ok_and(|answer| answer.status == StatusCode::NOT_FOUND)
            }
        };
        Ok(if is_own {
            rendered
        } else {
            Rendered::Left(url.clone())
        })
    }
}

async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, CrawlError> {
    // More threads than cores would be no faster, and each leaves some of its memory behind.
    static CORES: LazyLock<Semaphore> =
        LazyLock::new(|| Semaphore::new(crate::ingest::parallel::cores()));
    let turn = CORES.acquire().await.map_err(|_| CrawlError::Stopped)?;
    let work_in_turn = move || {
        let _held_until_done = turn;
        work()
    };
    tokio::task::spawn_blocking(work_in_turn)
        .await
        .map_err(|_| CrawlError::Stopped)
}
