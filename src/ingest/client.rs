//! Fetching politely: when the site is in trouble, all of the crawl's requests wait.

use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use http::{HeaderMap, StatusCode, header};
use tokio::time::Instant;
use url::Url;

use crate::address::SitePath;
use crate::site::{FetchError, Fetched, Site};

const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
const TRIES: u32 = 3;
/// Being told to slow down is no fault of the page, so it gets more tries.
const TRIES_WHEN_THROTTLED: u32 = 7;
const MOST_REDIRECTS: usize = 5;

pub(super) struct Client {
    pub(super) site: Site,
    /// The time between requests.
    pub(super) delay: Duration,
    next_request: Mutex<Instant>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Trouble {
    #[error("it is larger than {0} bytes")]
    TooLarge(usize),
    /// No answer, or a 5xx or 429, after all tries.
    #[error("{0}")]
    Failing(String),
}

impl Client {
    pub(super) fn new(site: Site) -> Self {
        Self {
            site,
            delay: Duration::ZERO,
            next_request: Mutex::new(Instant::now()),
        }
    }

    pub(super) async fn get(
        &self,
        path: &SitePath,
        headers: HeaderMap,
        max_bytes: usize,
    ) -> Result<Fetched, Trouble> {
        let mut tried = 0;
        loop {
            self.wait_for_turn().await;
            tried += 1;
            let (cause, asked_pause, is_throttled) =
                match self.site.fetch(path, headers.clone(), max_bytes).await {
                    Ok(fetched)
                        if fetched.status.is_server_error()
                            || fetched.status == StatusCode::TOO_MANY_REQUESTS =>
                    {
                        (
                            format!("it answered {}", fetched.status),
                            retry_after(&fetched.headers),
                            !fetched.status.is_server_error(),
                        )
                    }
                    Ok(fetched) => return Ok(fetched),
                    Err(FetchError::TooLarge(limit)) => return Err(Trouble::TooLarge(limit)),
                    Err(FetchError::Unreachable(cause)) => (cause, None, false),
                };
            if tried
                >= if is_throttled {
                    TRIES_WHEN_THROTTLED
                } else {
                    TRIES
                }
            {
                return Err(Trouble::Failing(cause));
            }
            let resume = Instant::now()
                + asked_pause
                    .unwrap_or_default()
                    .clamp(FIRST_PAUSE * (1 << (tried - 1)), LONGEST_PAUSE);
            self.schedule(|next| *next = resume.max(*next));
        }
    }

    /// For robots.txt and sitemaps. Only a redirect's path is used, so no other host is asked.
    pub(super) async fn get_following(
        &self,
        path: &SitePath,
        max_bytes: usize,
    ) -> Result<Fetched, Trouble> {
        let (mut path, mut redirects) = (path.clone(), 0);
        loop {
            let fetched = self.get(&path, HeaderMap::new(), max_bytes).await?;
            match fetched
                .redirect(&self.site.url(&path))
                .as_ref()
                .and_then(SitePath::of)
            {
                Some(target) if redirects < MOST_REDIRECTS => {
                    (path, redirects) = (target, redirects + 1)
                }
                _ => return Ok(fetched),
            }
        }
    }

    async fn wait_for_turn(&self) {
        loop {
            let now = Instant::now();
            let turn = self.schedule(|next| {
                std::mem::replace(
                    next,
                    if *next <= now {
                        now + self.delay
                    } else {
                        *next
                    },
                )
            });
            if turn <= now {
                return;
            }
            tokio::time::sleep_until(turn).await;
        }
    }

    fn schedule<T>(&self, change: impl FnOnce(&mut Instant) -> T) -> T {
        change(
            &mut self
                .next_request
                .lock()
                .unwrap_or_else(std::sync::PoisonError::into_inner),
        )
    }
}

impl Fetched {
    /// Where the answer to a request for `url` redirects to.
    pub(crate) fn redirect(&self, url: &Url) -> Option<Url> {
        let location = self
            .headers
            .get(header::LOCATION)
            .filter(|_| self.status.is_redirection())?;
        url.join(&String::from_utf8_lossy(location.as_bytes())).ok()
    }
}

pub(crate) fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get(header::RETRY_AFTER)?.to_str().ok()?.trim();
    text.parse().map(Duration::from_secs).ok().or_else(|| {
        httpdate::parse_http_date(text)
            .ok()?
            .duration_since(SystemTime::now())
            .ok()
    })
}
