//! Saying so when an answer comes from an index that a crawl is still filling, or an empty one.

use serde_json::Value;

use super::Toolbox;
use super::error::{ErrorCode, ToolError, quoted};
use crate::address::SitePath;
use crate::index::Index;

/// An agent would take no hits for proof that the site lacks a thing.
const NOTHING_INDEXED: &str =
    "no page of the site is indexed, so it may still have this; use its own search, or browse it";

/// The `result` of a search or a list, with `partial` if the index is unfinished or empty.
pub(super) fn noted(index: &Index, mut result: Value) -> Value {
    if index.is_unfinished {
        let note = format!("{}, so this may not be all", progress(index));
        result["partial"] = note.into();
    } else if index.catalog().pages == 0 {
        result["partial"] = NOTHING_INDEXED.into();
    }
    result
}

/// The `error` of a list, which takes only the filters and values that its index has so far.
pub(super) fn noted_in_error(index: &Index, mut error: ToolError) -> ToolError {
    if index.is_unfinished && error.code == ErrorCode::InvalidArgument {
        let note = format!("; {}, so more values and filters may come", progress(index));
        error.message.push_str(&note);
    }
    error
}

fn progress(index: &Index) -> String {
    match index.catalog().pages {
        1 => "only 1 page of the site is indexed so far".into(),
        pages => format!("only {pages} pages of the site are indexed so far"),
    }
}

impl Toolbox {
    /// Fails if an unfinished index lacks `path`, which may well be a page. The crawl is told that
    /// someone waits for it.
    pub(super) async fn require_crawled(&self, path: &SitePath) -> Result<(), ToolError> {
        let Some(index) = self.index().filter(|index| index.is_unfinished) else {
            return Ok(());
        };
        // An excluded path gets the same answer as a missing one, as it does from a whole index.
        let is_excluded = self.config.site.exclude.covers(path.as_str());
        if !is_excluded && self.locate(path).await?.is_some() {
            return Ok(());
        }
        self.want(path);
        let message = format!(
            "{}, and path {} is not among them; try again shortly",
            progress(&index),
            quoted(path.as_str())
        );
        Err(ToolError::new(ErrorCode::NotReady, message))
    }

    /// Also without its query, since links add parameters of their own to a page's address.
    pub(super) fn want(&self, path: &SitePath) {
        self.inbox.want(path.clone());
        if path.query().is_some()
            && let Some(bare) = SitePath::parse(path.without_query())
        {
            self.inbox.want(bare);
        }
    }
}
