//! What the owner should know about the site's pages. Each is said once, for the first page that shows it.

use std::fmt::Display;
use std::sync::atomic::{AtomicU32, Ordering};

/// Looking for links to the origin means reading whole pages, so only the first few are read.
const PAGES_TO_SAMPLE: u32 = 100;

#[derive(Default)]
pub(super) struct Warnings {
    said: AtomicU32,
    sampled: AtomicU32,
}

#[derive(Clone, Copy)]
pub(super) enum Warning {
    AgentCluster,
    PermissionsPolicy,
    Forbidden(&'static str),
    UnknownCoding,
    TooFar,
    LinksToOrigin,
    UnlistedProxy,
}

impl Warnings {
    /// `subject` is the page's path, or the address that the warning is about.
    pub(super) fn once(&self, warning: Warning, subject: impl Display) {
        let (index, text) = match warning {
            Warning::AgentCluster => (
                0,
                "is sent with Origin-Agent-Cluster: ?0, which switches WebMCP off; remove that header at the origin",
            ),
            Warning::PermissionsPolicy => (
                1,
                "is sent with Permissions-Policy: tools=(), which switches WebMCP off; make it tools=(self) at the origin",
            ),
            Warning::Forbidden(_) => (2, "gets no tools: "),
            Warning::UnknownCoding => (
                3,
                "gets no tools: its Content-Encoding is none of gzip, br and zstd",
            ),
            Warning::TooFar => (
                4,
                "gets no tools: its head does not start within limits.inject_bytes",
            ),
            Warning::LinksToOrigin => (
                5,
                "links to the origin's own address, which takes visitors past sitetools; forward Host (server.forward_host = true), or give the site its public address in its own settings",
            ),
            Warning::UnlistedProxy => (
                6,
                "relays requests but is not in server.trusted_proxies, so the site sees its address in place of each visitor's, and all share one rate limit; list it there, and set site.public_url",
            ),
        };
        let bit = 1 << index;
        if self.said.load(Ordering::Relaxed) & bit == 0
            && self.said.fetch_or(bit, Ordering::Relaxed) & bit == 0
        {
            let reason = if let Warning::Forbidden(reason) = warning {
                reason
            } else {
                ""
            };
            tracing::warn!("{} {text}{reason}", subject.to_string().escape_debug());
        }
    }

    pub(super) fn takes_sample(&self) -> bool {
        self.sampled.load(Ordering::Relaxed) < PAGES_TO_SAMPLE
            && self.sampled.fetch_add(1, Ordering::Relaxed) < PAGES_TO_SAMPLE
    }
}
