//! Crawling a site into the index, and refreshing it.

mod client;
mod crawl;
mod frontier;
mod hosts;
mod items;
mod refresh;
mod render;
mod report;
mod robots;
mod rules;
mod sitemap;
mod visit;

#[cfg(feature = "cli")]
pub(crate) use client::retry_after;
pub(crate) use crawl::Crawler;
pub(crate) use refresh::{Indexer, Schedule};
pub(crate) use render::Renderer;
#[cfg(feature = "cli")]
pub(crate) use render::{RENDERED_TYPE, RenderError, Rendered, Rendering};
pub(crate) use robots::forbids_indexing;

use std::sync::Arc;

use crate::digest::digest;
use crate::index::{Index, IndexError};

/// Why a crawl ended without an index. The last whole one stays in service.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CrawlError {
    #[error(transparent)]
    Index(#[from] IndexError),
    #[error("the site stopped answering: {0}")]
    SiteDown(String),
    #[error(
        "the site has no pages any more, so its last index stays; check that it is built and \
         deployed"
    )]
    Emptied,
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

pub(crate) enum Event<'a> {
    #[cfg_attr(
        not(feature = "cli"),
        expect(dead_code, reason = "only the command shows progress")
    )]
    Progress {
        visited: usize,
        known: usize,
    },
    /// A new index is in service.
    Indexed(&'a Index),
    Failed(&'a CrawlError),
}

pub(crate) type Listener = Arc<dyn Fn(Event<'_>) + Send + Sync>;
