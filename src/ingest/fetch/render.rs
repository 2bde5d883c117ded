//! Running a page's scripts before it is read, with a renderer that the caller supplies.

use futures_util::future::BoxFuture;
use url::Url;

use crate::site::{Fetched, Site};

pub(crate) trait Renderer: Send + Sync {
    /// Called for each crawl, so that nothing runs between two.
    fn start(&self, site: Site) -> BoxFuture<'_, Result<Box<dyn Rendering>, String>>;
}

pub(crate) trait Rendering: Send + Sync {
    /// What a visitor without cookies sees when `page` is served at `url`.
    fn render<'a>(
        &'a self,
        url: &'a Url,
        page: &'a Fetched,
    ) -> BoxFuture<'a, Result<Rendered, RenderError>>;
}

#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "only the command supplies a renderer")
)]
pub(crate) enum Rendered {
    Page {
        html: String,
        /// A script may have changed the address without leaving the document.
        url: Url,
        warnings: Vec<String>,
    },
    /// A script set out for this address, which was not followed.
    Left(Url),
}

#[derive(Debug, thiserror::Error)]
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "only the command supplies a renderer")
)]
pub(crate) enum RenderError {
    #[error("it cannot be rendered: {0}")]
    Page(String),
    /// No further page can be rendered either.
    #[error("the browser has stopped")]
    Stopped,
}

pub(crate) const RENDERED_TYPE: &str = "text/html; charset=utf-8";
