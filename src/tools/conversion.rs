//! Converting a fetched page, off the threads that serve pages.

use std::sync::Arc;

use arc_swap::ArcSwapOption;
use axum::response::Response;
use url::Url;

use super::error::ToolError;
use super::room::{Share, Unread};
use super::{Toolbox, freshness};
use crate::address::SitePath;
use crate::config::Config;
use crate::page::Page;
use crate::site::Fetched;

/// Who a page was fetched as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Asker {
    Anonymous,
    WithCredentials,
}

/// The large page that was converted last. Those that queue behind it are often the same page.
#[derive(Default)]
pub(super) struct LastConversion(ArcSwapOption<Conversion>);

struct Conversion {
    url: Url,
    fetched: Fetched,
    config: Arc<Config>,
    page: Page,
}

impl LastConversion {
    /// Reuses only the work on the very bytes that this caller was given, so it learns nothing new.
    fn reuse_or_parse(
        &self,
        fetched: Fetched,
        url: Url,
        config: Arc<Config>,
    ) -> Result<Page, ToolError> {
        if let Some(last) = self.0.load_full()
            && last.url == url
            && Arc::ptr_eq(&last.config, &config)
            && last.fetched.content_type() == fetched.content_type()
            && last.fetched.body == fetched.body
        {
            return Ok(last.page.clone());
        }
        let page = parse(&fetched, &url, &config)?;
        self.0.store(Some(Arc::new(Conversion {
            url,
            fetched,
            config,
            page: page.clone(),
        })));
        Ok(page)
    }
}

/// Leaves out the page's links, which only the crawl needs.
fn parse(fetched: &Fetched, url: &Url, config: &Config) -> Result<Page, ToolError> {
    match Page::parse(&fetched.body, fetched.content_type(), url, config) {
        Ok(page) => Ok(Page {
            links: Vec::new(),
            ..page
        }),
        Err(error) => Err(ToolError::unavailable(error.to_string())),
    }
}

impl Toolbox {
    /// Reads a page to its end, once there is room for it. Keep the share as long as the page.
    pub(crate) async fn download(&self, response: Response) -> Result<(Fetched, Share), Unread> {
        self.room.read(response).await
    }

    /// Converts any page.
    pub(crate) async fn convert(
        &self,
        fetched: Fetched,
        share: &mut Share,
        path: &SitePath,
        asker: Asker,
    ) -> Result<Page, ToolError> {
        let url = self.site.url(path);
        let config = self.offer().config.clone();
        let may_keep = asker == Asker::Anonymous && freshness::lifetime(&fetched.headers).is_some();
        let last = share.last_conversion.take();
        let work = move || match last {
            Some(last) if may_keep => last.reuse_or_parse(fetched, url, config),
            _ => parse(&fetched, &url, &config),
        };
        let page = share.converters.run(work).await??;
        share.shrink_to(page.markdown.len());
        Ok(page)
    }
}
