//! What `sitetools dev` does otherwise than `serve`, and how fast a crawl may go.

use std::num::NonZeroUsize;
use std::time::Duration;

use super::Config;

const USUAL_CONCURRENCY: usize = 4;
/// A live site has visitors to serve, and its owner is only trying sitetools out.
const GENTLE_CONCURRENCY: usize = 2;
const GENTLE_REQUESTS_A_SECOND: u32 = 4;

/// Set by the command, and never written by the owner.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct DevConfig {
    /// `dev` runs in front of an origin.
    pub(crate) has_origin: bool,
    /// That origin is a site in public use, and no development server.
    pub(crate) is_live: bool,
}

impl Config {
    /// Whether the crawl keeps to a modest rate. An owner who sets `crawl.concurrency` has said
    /// what the site can take.
    pub(crate) fn crawls_gently(&self) -> bool {
        self.dev.is_live && self.crawl.concurrency.is_none()
    }

    /// How many requests a crawl makes at once.
    pub(crate) fn concurrency(&self) -> usize {
        if self.crawls_gently() {
            return GENTLE_CONCURRENCY;
        }
        let chosen = self.crawl.concurrency;
        chosen.map_or(USUAL_CONCURRENCY, NonZeroUsize::get)
    }

    /// `None` if the crawl goes as fast as the site answers.
    pub(crate) fn most_requests_a_second(&self) -> Option<u32> {
        self.crawls_gently().then_some(GENTLE_REQUESTS_A_SECOND)
    }

    /// The shortest time from one request of a crawl to the next, whatever robots.txt says.
    pub(crate) fn least_delay(&self) -> Duration {
        match self.most_requests_a_second() {
            Some(requests) => Duration::from_secs(1) / requests,
            None => Duration::ZERO,
        }
    }
}
