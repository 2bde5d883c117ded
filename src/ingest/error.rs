//! Why a job did not bring the index up to date.

use super::store::StoreError;
use crate::index::{Incident, IndexError};

/// The last whole index stays in service.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CrawlError {
    #[error(transparent)]
    Index(#[from] IndexError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("the site stopped answering: {0}")]
    SiteDown(String),
    #[error(
        "the site refuses the crawler; let the user agent `sitetools` through its firewall or bot \
         protection, or try a staging copy"
    )]
    Refused,
    #[error("{}", .0.problem)]
    HeldBack(Incident),
    #[error(
        "robots.txt cannot be read ({0}), so it is not known what may be indexed; make it answer \
         200 or 404"
    )]
    Robots(String),
    #[error("the folder cannot be read: {0}")]
    Folder(std::io::Error),
    #[error("pages cannot be rendered: {0}")]
    Render(String),
    #[error("the crawl was stopped")]
    Stopped,
}

impl CrawlError {
    pub(super) fn is_busy(&self) -> bool {
        matches!(self, Self::Store(StoreError::Busy))
    }

    /// What to tell of it, if it is a fault. The `earlier` incident's wall and loss still stand,
    /// since a crawl that fails cannot show that they are over.
    pub(super) fn to_incident(&self, earlier: Option<&Incident>) -> Option<Incident> {
        let cause = match self {
            Self::HeldBack(incident) => return Some(incident.clone()),
            Self::Stopped | Self::Store(StoreError::Busy) => return None,
            Self::Index(_) => "the index cannot be written",
            Self::Store(_) => "the store cannot be written, perhaps for a full disk",
            Self::SiteDown(_) => "the site does not answer",
            Self::Refused => "the site refuses the crawler",
            Self::Robots(_) => "the site does not answer for robots.txt",
            Self::Folder(_) => "the site's folder cannot be read",
            Self::Render(_) => "pages cannot be rendered",
        };
        Some(Incident {
            problem: format!("the last crawl failed, because {cause}; the log has the details"),
            held_back: earlier.map_or(0, |earlier| earlier.held_back),
            is_wall: earlier.is_some_and(|earlier| earlier.is_wall),
        })
    }
}
