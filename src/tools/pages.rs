//! `read_page`, `open_page` and `current_<item>`.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::arguments::Arguments;
use super::budget::shortened;
use super::error::{ErrorCode, ToolError, quoted};
use super::{Caller, Reading, Toolbox, paging};
use crate::address::SitePath;
use crate::config::Collection;
use crate::config::built_in_tools::list_name;
use crate::index::entry::Location;

const LONGEST_TITLE: usize = 200;

/// A `path` argument.
pub(super) struct Target<'a> {
    pub(super) path: SitePath,
    pub(super) anchor: Option<&'a str>,
}

impl Target<'_> {
    /// `path` with the anchor that was asked for.
    fn anchored(&self, path: &SitePath) -> String {
        match self.anchor {
            Some(anchor) => format!("{path}#{anchor}"),
            None => path.to_string(),
        }
    }
}

/// A page's title as `read_page` and `open_page` give it.
pub(crate) fn shown_title(title: &str) -> String {
    shortened(title, LONGEST_TITLE)
}

/// Whether a browser would visit the path as it is written. It resolves dot segments and takes a
/// backslash for a slash, so with those the path that is shown would not be the one visited.
fn is_visited_as_written(address: &str) -> bool {
    let path = address.split('?').next().unwrap_or_default();
    let decoded = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    let has_dot_segment = decoded
        .split('/')
        .any(|segment| matches!(segment, "." | ".."));
    !has_dot_segment && !decoded.contains('\\')
}

impl Toolbox {
    pub(super) fn target<'a>(&self, written: &'a str) -> Result<Target<'a>, ToolError> {
        let (address, anchor) = written.split_once('#').unwrap_or((written, ""));
        let path = SitePath::parse(address).or_else(|| self.site.local(&address.parse().ok()?));
        if let Some(path) = path
            && is_visited_as_written(address)
            && !written.contains(char::is_control)
        {
            let anchor = if anchor.is_empty() {
                None
            } else {
                Some(anchor)
            };
            return Ok(Target { path, anchor });
        }
        Err(ToolError::invalid_argument(format!(
            "path must be on this site and start with one /, without .. or \\, \
             as in \"{}about\", got {}",
            self.config.site.base_path.as_str(),
            quoted(written)
        )))
    }

    /// The page at `path`, or the one that has `path` as its `.md` address, since llms.txt names
    /// pages by those.
    pub(super) async fn read_named(&self, path: &SitePath) -> Result<Arc<Reading>, ToolError> {
        match self.read(path).await {
            Err(error)
                if matches!(error.code, ErrorCode::NotFound | ErrorCode::NotReady)
                    && !self.config.site.exclude.covers(path.as_str()) =>
            {
                self.read_behind(path).await.unwrap_or(Err(error))
            }
            found => found,
        }
    }

    pub(super) async fn read_page(&self, arguments: &Arguments) -> Result<Value, ToolError> {
        let target = self.target(arguments.text("path").unwrap_or_default())?;
        let reading = self.read_named(&target.path).await?;
        self.present(&reading, &target, arguments.text("offset"), None)
            .await
    }

    pub(super) async fn open_page(&self, arguments: &Arguments) -> Result<Value, ToolError> {
        let target = self.target(arguments.text("path").unwrap_or_default())?;
        let Some(location) = self.locate(&target.path).await? else {
            let message = format!(
                "path {} is not an indexed page, \
                 so the person must confirm opening it in their tab",
                quoted(target.path.as_str())
            );
            return Err(ToolError::new(ErrorCode::ConfirmationRequired, message));
        };
        Ok(json!({
            "opened": target.anchored(&location.path),
            "title": shown_title(&location.title),
        }))
    }

    /// The indexed page that a tab shows. It is also tried without its query, since links add
    /// parameters of their own to an item's address.
    pub(super) async fn item_page(&self, page: &SitePath) -> Result<Option<Location>, ToolError> {
        let location = self.locate(page).await?;
        if location.is_none()
            && page.query().is_some()
            && let Some(bare) = SitePath::parse(page.without_query())
        {
            return self.locate(&bare).await;
        }
        Ok(location)
    }

    pub(super) async fn current_item(
        &self,
        collection: &Collection,
        caller: &Caller,
    ) -> Result<Value, ToolError> {
        let location = match &caller.page {
            Some(page) => self.item_page(page).await?,
            None => None,
        };
        if location.is_none()
            && let Some(page) = &caller.page
        {
            self.require_crawled(page).await?;
        }
        let Some(location) =
            location.filter(|location| location.subjects.contains(&collection.name))
        else {
            let list = self.config.built_in_name(&list_name(&collection.name));
            return Err(ToolError::new(
                ErrorCode::NotFound,
                format!(
                    "the tab shows no {}; find one with {list}",
                    collection.singular
                ),
            ));
        };
        let reading = self.read(&location.path).await?;
        let target = Target {
            path: location.path,
            anchor: None,
        };
        self.present(&reading, &target, None, Some(collection))
            .await
    }

    async fn present(
        &self,
        reading: &Arc<Reading>,
        target: &Target<'_>,
        offset: Option<&str>,
        wanted: Option<&Collection>,
    ) -> Result<Value, ToolError> {
        let mut result = Map::new();
        result.insert("path".into(), target.anchored(&reading.path).into());
        result.insert("title".into(), shown_title(&reading.page.title).into());
        // Give the item only with the first part, since the agent has it from then on.
        if offset.is_none()
            && let Some(item) = self.main_item(reading, wanted)
        {
            result.insert("item".into(), item);
        }
        let anchor = target.anchor.map(String::from);
        let offset = offset.map(String::from);
        let part = self.with_page(reading, move |page| {
            paging::part(page, anchor.as_deref(), offset.as_deref())
        });
        result.extend(part.await??);
        Ok(result.into())
    }

    /// The fields of the item that the page is about, in the `wanted` collection or else in any.
    pub(super) fn main_item(
        &self,
        reading: &Reading,
        wanted: Option<&Collection>,
    ) -> Option<Value> {
        let offer = self.offer();
        for item in reading.page.items.iter().filter(|item| item.main) {
            if wanted.is_some_and(|wanted| wanted.name != item.collection) {
                continue;
            }
            let Some(collection) = offer.config.collection(&item.collection) else {
                continue;
            };
            let mut item = item.clone();
            item.fill_from(&reading.joined);
            reading.elsewhere.add_to(&mut item, collection);
            let mut fields = item.to_json(collection, reading.path.as_str(), true);
            let now = jiff::Timestamp::now().as_second();
            if item.expires.is_some_and(|moment| moment < now) {
                fields.insert("expired".into(), true.into());
            }
            return Some(fields.into());
        }
        None
    }
}
