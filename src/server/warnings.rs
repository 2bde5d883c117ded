//! What the owner should know about the site's pages. Each is said once, for the first page that
//! shows it.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::sync::RwLock;
use std::sync::atomic::{AtomicU32, Ordering};

/// Looking for links to the origin means reading whole pages, so only the first few are read.
const PAGES_TO_SAMPLE: u32 = 100;

#[derive(Default)]
pub(super) struct Warnings {
    said: RwLock<HashSet<Warning>>,
    sampled: AtomicU32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Warning {
    AgentCluster,
    PermissionsPolicy,
    Forbidden(&'static str),
    UnknownCoding,
    TooFar,
    LinksToOrigin,
    UnlistedProxy,
    NotTheSite,
    SendsCookies,
}

impl Warnings {
    /// `subject` is the page's path, or the address that the warning is about.
    pub(super) fn once(&self, warning: Warning, subject: impl Display) {
        // Read first, so that requests do not wait for each other once it has been said.
        let is_known = (self.said.read()).is_ok_and(|said| said.contains(&warning));
        let is_first = !is_known && (self.said.write()).is_ok_and(|mut said| said.insert(warning));
        if is_first {
            // Escape the subject: a visitor chose it, and could forge lines of the log.
            tracing::warn!("{} {warning}", subject.to_string().escape_debug());
        }
    }

    /// Whether to look through one more page for links to the origin.
    pub(super) fn takes_sample(&self) -> bool {
        // Load before adding, so that the usual request writes nothing that threads share.
        self.sampled.load(Ordering::Relaxed) < PAGES_TO_SAMPLE
            && self.sampled.fetch_add(1, Ordering::Relaxed) < PAGES_TO_SAMPLE
    }
}

/// Each text continues a sentence that starts with its subject.
impl Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AgentCluster => formatter.write_str(
                "is sent with Origin-Agent-Cluster: ?0, which switches WebMCP off; remove that \
                 header at the origin",
            ),
            Self::PermissionsPolicy => formatter.write_str(
                "is sent with Permissions-Policy: tools=(), which switches WebMCP off; make it \
                 tools=(self) at the origin",
            ),
            Self::Forbidden(reason) => write!(formatter, "gets no tools: {reason}"),
            Self::UnknownCoding => formatter
                .write_str("gets no tools: its Content-Encoding is none of gzip, br and zstd"),
            Self::TooFar => formatter
                .write_str("gets no tools: its head does not start within limits.inject_bytes"),
            Self::LinksToOrigin => formatter.write_str(
                "links to the origin's own address, which takes visitors past sitetools; forward \
                 Host (server.forward_host = true), or give the site its public address in its \
                 own settings",
            ),
            Self::UnlistedProxy => formatter.write_str(
                "relays requests but is not in server.trusted_proxies, so the site sees its \
                 address in place of each visitor's, and all share one rate limit; list it there, \
                 and set site.public_url",
            ),
            Self::NotTheSite => formatter.write_str(
                "has a page that asks for tools, and is refused; if visitors see the site there, \
                 set site.public_url to it",
            ),
            Self::SendsCookies => formatter.write_str(
                "was asked for with a visitor's cookies, which sitetools has no use for; give the \
                 tag the crossorigin attribute, or have the server that forwards to sitetools \
                 remove the Cookie header",
            ),
        }
    }
}
