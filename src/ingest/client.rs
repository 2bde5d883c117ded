//! Fetching politely: when the site is in trouble, all of the crawl's requests wait.

use std::sync::{Mutex, MutexGuard, PoisonError};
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
            let mut tries = TRIES;
            let mut asked_pause = Duration::ZERO;
            let cause = match self.site.fetch(path, headers.clone(), max_bytes).await {
                Ok(fetched) => {
                    if fetched.status == StatusCode::TOO_MANY_REQUESTS {
                        tries = TRIES_WHEN_THROTTLED;
                    } else if !fetched.status.is_server_error() {
                        return Ok(fetched);
                    }
                    asked_pause = retry_after(&fetched.headers).unwrap_or_default();
                    format!("it answered {}", fetched.status)
                }
                Err(FetchError::TooLarge(limit)) => return Err(Trouble::TooLarge(limit)),
                Err(FetchError::Unreachable(cause)) => cause,
            };
            if tried >= tries {
                return Err(Trouble::Failing(cause));
            }
            let shortest_pause = FIRST_PAUSE * 2_u32.pow(tried - 1);
            self.pause(asked_pause.clamp(shortest_pause, LONGEST_PAUSE));
        }
    }

    /// For robots.txt and sitemaps. Only a redirect's path is used, so no other host is asked.
    pub(super) async fn get_following(
        &self,
        path: &SitePath,
        max_bytes: usize,
    ) -> Result<Fetched, Trouble> {
        let mut path = path.clone();
        let mut redirects = 0;
        loop {
            let fetched = self.get(&path, HeaderMap::new(), max_bytes).await?;
            let location = fetched.redirect(&self.site.url(&path));
            match location.as_ref().and_then(SitePath::of) {
                Some(target) if redirects < MOST_REDIRECTS => {
                    path = target;
                    redirects += 1;
                }
                _ => return Ok(fetched),
            }
        }
    }

    async fn wait_for_turn(&self) {
        while let Err(next_turn) = self.take_turn() {
            tokio::time::sleep_until(next_turn).await;
        }
    }

    /// The error says when to try again.
    fn take_turn(&self) -> Result<(), Instant> {
        let mut next_request = self.next_request();
        let now = Instant::now();
        if *next_request > now {
            return Err(*next_request);
        }
        *next_request = now + self.delay;
        Ok(())
    }

    /// Holds back every request for at least this long.
    fn pause(&self, length: Duration) {
        let mut next_request = self.next_request();
        *next_request = (Instant::now() + length).max(*next_request);
    }

    fn next_request(&self) -> MutexGuard<'_, Instant> {
        self.next_request
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Fetched {
    /// Where the answer to a request for `url` redirects to.
    pub(crate) fn redirect(&self, url: &Url) -> Option<Url> {
        if !self.status.is_redirection() {
            return None;
        }
        let location = self.headers.get(header::LOCATION)?;
        url.join(&String::from_utf8_lossy(location.as_bytes())).ok()
    }
}

pub(crate) fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get(header::RETRY_AFTER)?.to_str().ok()?.trim();
    if let Ok(seconds) = text.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let date = httpdate::parse_http_date(text).ok()?;
    date.duration_since(SystemTime::now()).ok()
}
