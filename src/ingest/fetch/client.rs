//! One request, and what counts as its failure.

use std::time::Duration;

use http::{HeaderMap, StatusCode};

use crate::address::SitePath;
use crate::site::{FetchError, Fetched, Site, retry_after};

const FIRST_PAUSE: Duration = Duration::from_millis(200);
/// A page that asks for a longer pause is given up, so that it cannot hold up the others.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const TRIES: u32 = 3;
/// Being told to slow down is no fault of the page, so it gets more tries.
const TRIES_WHEN_THROTTLED: u32 = 7;
const MOST_REDIRECTS: usize = 5;
/// How much of a file is searched for the start of an HTML page.
const SNIFFED_BYTES: usize = 512;

#[derive(Debug, thiserror::Error)]
pub(super) enum Trouble {
    #[error("it is larger than {0} bytes")]
    TooLarge(usize),
    #[error(transparent)]
    Failing(Failure),
}

/// No answer, or one that says nothing about the page: 408, 429 or 5xx.
#[derive(Debug, Default, thiserror::Error)]
#[error("{cause}")]
pub(super) struct Failure {
    pub(super) cause: String,
    pub(super) asked_pause: Option<Duration>,
    pub(super) is_throttled: bool,
}

impl Failure {
    /// How long to wait after this many `tries`, or `None` to give up.
    pub(super) fn pause_after(&self, tries: u32) -> Option<Duration> {
        let most_tries = if self.is_throttled {
            TRIES_WHEN_THROTTLED
        } else {
            TRIES
        };
        let pause = backoff(tries).max(self.asked_pause.unwrap_or_default());
        (tries < most_tries && pause <= LONGEST_PAUSE).then_some(pause)
    }

    /// Whether the site has asked for fewer requests, as opposed to failing on this one.
    pub(super) fn asks_to_slow_down(&self) -> bool {
        self.is_throttled || self.asked_pause.is_some()
    }
}

pub(super) fn backoff(tries: u32) -> Duration {
    FIRST_PAUSE * 2_u32.pow(tries.saturating_sub(1))
}

/// Tries once.
pub(super) async fn get(
    site: &Site,
    path: &SitePath,
    headers: HeaderMap,
    max_bytes: usize,
) -> Result<Fetched, Trouble> {
    let failure = match site.fetch(path, headers, max_bytes).await {
        Ok(fetched) if !fetched.is_failure() => return Ok(fetched),
        Ok(fetched) => Failure {
            cause: format!("it answered {}", fetched.status),
            asked_pause: retry_after(&fetched.headers),
            is_throttled: fetched.status == StatusCode::TOO_MANY_REQUESTS,
        },
        Err(FetchError::TooLarge(limit)) => return Err(Trouble::TooLarge(limit)),
        Err(FetchError::Unreachable(cause)) => Failure {
            cause,
            ..Failure::default()
        },
    };
    Err(Trouble::Failing(failure))
}

/// The last answer on the way to robots.txt or a sitemap.
pub(super) struct File {
    pub(super) fetched: Fetched,
    /// A redirect named a host that the site is not known by.
    pub(super) has_left_site: bool,
}

impl File {
    /// Single-page apps answer every path with their shell, and sites in trouble with a notice.
    pub(super) fn is_html(&self) -> bool {
        let body = &self.fetched.body;
        let start = body[..body.len().min(SNIFFED_BYTES)].to_ascii_lowercase();
        let has = |tag: &[u8]| memchr::memmem::find(&start, tag).is_some();
        has(b"<html") || has(b"<!doctype html") || has(b"<body")
    }
}

/// Tries several times, and follows redirects. Only their paths are used, so no other host is asked.
pub(super) async fn get_file(
    site: &Site,
    path: &SitePath,
    max_bytes: usize,
) -> Result<File, Trouble> {
    let mut path = path.clone();
    let mut has_left_site = false;
    let mut redirects = 0;
    loop {
        let fetched = get_patiently(site, &path, max_bytes).await?;
        let location = fetched.redirect(&site.url(&path));
        has_left_site |= location.as_ref().is_some_and(|url| !site.has_host_of(url));
        match location.as_ref().and_then(SitePath::of) {
            Some(target) if target != path && redirects < MOST_REDIRECTS => {
                path = target;
                redirects += 1;
            }
            _ => {
                return Ok(File {
                    fetched,
                    has_left_site,
                });
            }
        }
    }
}

async fn get_patiently(site: &Site, path: &SitePath, max_bytes: usize) -> Result<Fetched, Trouble> {
    let mut tries = 0;
    loop {
        tries += 1;
        let answer = get(site, path, HeaderMap::new(), max_bytes).await;
        if let Err(Trouble::Failing(failure)) = &answer
            && let Some(pause) = failure.pause_after(tries)
        {
            tokio::time::sleep(pause).await;
        } else {
            return answer;
        }
    }
}
