//! `read_page`, `open_page` and `current_<item>`.

use serde_json::{Map, Value, json};

use super::arguments::Arguments;
use super::budget::shortened;
use super::error::{ErrorCode, ToolError, quoted};
use super::{Caller, Reading, Toolbox, paging};
use crate::address::SitePath;
use crate::config::Collection;
use crate::index::entry::Location;

const LONGEST_TITLE: usize = 200;

/// A `path` argument.
struct Target<'a> {
    path: SitePath,
    anchor: Option<&'a str>,
}

impl Target<'_> {
    fn at(&self, path: &SitePath) -> String {
        self.anchor
            .map_or_else(|| path.to_string(), |anchor| format!("{path}#{anchor}"))
    }
}

impl Toolbox {
    fn target<'a>(&self, arguments: &'a Arguments) -> Result<Target<'a>, ToolError> {
        let written = arguments.text("path").unwrap_or_default();
        let (address, anchor) = written.split_once('#').unwrap_or((written, ""));
        // A browser resolves dot segments, so the path that is shown would not be the one visited.
        let decoded =
            percent_encoding::percent_decode_str(address.split('?').next().unwrap_or_default())
                .decode_utf8_lossy();
        let is_plain = !written.contains(char::is_control)
            && !decoded.contains('\\')
            && !decoded
                .split('/')
                .any(|segment| matches!(segment, "." | ".."));
        let path = SitePath::parse(address)
            .or_else(|| self.site.local(&address.parse().ok()?))
            .filter(|_| is_plain);
        match path {
            Some(path) => Ok(Target {
                path,
                anchor: Some(anchor).filter(|anchor| !anchor.is_empty()),
            }),
            None => Err(ToolError::invalid_argument(format!(
                "path must be on this site and start with one /, without .. or \\, as in \"{}about\", got {}",
                self.config.site.base_path.as_str(),
                quoted(written)
            ))),
        }
    }

    pub(super) async fn read_page(&self, arguments: &Arguments) -> Result<Value, ToolError> {
        let target = self.target(arguments)?;
        let reading = match self.read(&target.path).await {
            // llms.txt names pages by their `.md` addresses.
            Err(error)
                if error.code == ErrorCode::NotFound
                    && !self.config.site.exclude.covers(target.path.as_str()) =>
            {
                self.read_behind(&target.path).await.unwrap_or(Err(error))?
            }
            found => found?,
        };
        self.present(&reading, &target, arguments.text("offset"), None)
    }

    pub(super) async fn open_page(&self, arguments: &Arguments) -> Result<Value, ToolError> {
        let target = self.target(arguments)?;
        match self.locate(&target.path).await? {
            Some(location) => Ok(
                json!({"opened": target.at(&location.path), "title": shortened(&location.title, LONGEST_TITLE)}),
            ),
            None => Err(ToolError::new(
                ErrorCode::ConfirmationRequired,
                format!(
                    "path {} is not an indexed page, so the person must confirm opening it in their tab",
                    quoted(target.path.as_str())
                ),
            )),
        }
    }

    /// Links add parameters of their own to an item's address, so these are tried without.
    pub(super) async fn item_page(&self, page: &SitePath) -> Result<Option<Location>, ToolError> {
        match (
            self.locate(page).await?,
            page.query()
                .and_then(|_| SitePath::parse(page.without_query())),
        ) {
            (None, Some(bare)) => self.locate(&bare).await,
            (found, _) => Ok(found),
        }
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
        let Some(location) =
            location.filter(|location| location.subjects.contains(&collection.name))
        else {
            let list = self
                .config
                .generated_name(&format!("list_{}", collection.name));
            return Err(ToolError::new(
                ErrorCode::NotFound,
                format!(
                    "the tab shows no {}; find one with {list}",
                    collection.singular
                ),
            ));
        };
        let reading = self.read(&location.path).await?;
        self.present(
            &reading,
            &Target {
                path: location.path,
                anchor: None,
            },
            None,
            Some(collection),
        )
    }

    fn present(
        &self,
        reading: &Reading,
        target: &Target<'_>,
        offset: Option<&str>,
        wanted: Option<&Collection>,
    ) -> Result<Value, ToolError> {
        let page = &reading.page;
        let mut result = Map::from_iter([
            ("path".into(), target.at(&reading.path).into()),
            ("title".into(), shortened(&page.title, LONGEST_TITLE).into()),
        ]);
        let main_item = page
            .items
            .iter()
            .filter(|item| item.main && offset.is_none())
            .find_map(|item| {
                let mut collections = self.config.collections.iter().filter(|collection| {
                    wanted.is_none_or(|wanted| wanted.name == collection.name)
                });
                Some((
                    item,
                    collections.find(|collection| collection.name == item.collection)?,
                ))
            });
        if let Some((item, collection)) = main_item {
            let mut fields = item.to_json(collection, reading.path.as_str(), true);
            let has_expired = item
                .expires
                .is_some_and(|moment| moment < jiff::Timestamp::now().as_second());
            fields.extend(has_expired.then(|| ("expired".into(), true.into())));
            result.insert("item".into(), fields.into());
        }
        result.extend(paging::part(page, target.anchor, offset)?);
        Ok(result.into())
    }
}
