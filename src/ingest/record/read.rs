//! From what was served to what is stored, under the owner's settings.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use url::Url;

use super::{Answer, Link, Links, Outline, Packed, Served, Skip};
use crate::address::SitePath;
use crate::config::Config;
use crate::digest::digest;
use crate::ingest::RENDERED_TYPE;
use crate::page::{Page, PageError};
use crate::site::Site;

/// The large parts of a record, compressed. They stay on disk until they are needed.
#[derive(Debug, Default)]
pub(in crate::ingest) struct Content {
    /// The [`Page`] as JSON, without its links.
    pub(in crate::ingest) page: Packed,
    pub(in crate::ingest) links: Packed,
    pub(in crate::ingest) served: Packed,
}

impl Content {
    pub(in crate::ingest) fn links(&self) -> Links {
        let lines = self.links.unpack().unwrap_or_default();
        Links(String::from_utf8(lines).unwrap_or_default())
    }
}

pub(in crate::ingest) struct Reading {
    pub(in crate::ingest) answer: Answer,
    pub(in crate::ingest) content: Option<Content>,
}

impl From<Answer> for Reading {
    fn from(answer: Answer) -> Self {
        Self {
            answer,
            content: None,
        }
    }
}

/// Uses the site only for its addresses, and never asks it anything.
#[derive(Clone)]
pub(in crate::ingest) struct Reader {
    pub(in crate::ingest) site: Site,
    pub(in crate::ingest) config: Arc<Config>,
}

impl Reader {
    pub(in crate::ingest) fn read(&self, path: &SitePath, served: &Served) -> Reading {
        // Catch a panic, so that a fault of ours costs only the one page.
        let reading = catch_unwind(AssertUnwindSafe(|| self.read_unguarded(path, served)));
        let mut reading = reading.unwrap_or_else(|_| {
            Answer::Skipped(Skip::Failing, Some("sitetools failed to read it".into())).into()
        });
        // Keep what could not be read too: other limits or a later release may do better.
        reading.content.get_or_insert_default().served = Packed::of(&served.to_bytes());
        reading
    }

    fn read_unguarded(&self, path: &SitePath, served: &Served) -> Reading {
        if served.is_empty() {
            return Answer::Skipped(Skip::Empty, None).into();
        }
        if served.is_binary() {
            return Answer::Skipped(Skip::NotHtml, Some("it is binary data".into())).into();
        }
        let (page, as_served) = match self.parse(path, served) {
            Ok(parsed) => parsed,
            Err(error) => return Answer::Skipped(Skip::OverLimit, Some(error.to_string())).into(),
        };
        if let Some(target) = &page.redirect
            && SitePath::of(target).as_ref() != Some(path)
        {
            return self.redirect(target).into();
        }
        let mut reading = self.take(path, page);
        if let (Answer::Page(outline), Some(as_served)) = (&mut reading.answer, as_served) {
            outline.as_served = as_served;
        }
        reading
    }

    /// The page, and its digest before rendering if it was rendered.
    fn parse(&self, path: &SitePath, served: &Served) -> Result<(Page, Option<u64>), PageError> {
        let url = self.site.url(path);
        let mut page = Page::parse(
            &served.body,
            served.content_type.as_deref(),
            &url,
            &self.config,
        )?;
        let mut as_served = None;
        if let Some(rendered) = &served.rendered {
            as_served = Some(page.digest());
            let is_noindex = page.robots.noindex;
            let html = rendered.html.as_bytes();
            page = Page::parse(html, Some(RENDERED_TYPE), &rendered.url, &self.config)?;
            page.robots.noindex |= is_noindex;
            page.warnings.extend(rendered.warnings.iter().cloned());
        }
        for line in &served.robots {
            page.robots.read_header(line);
        }
        Ok((page, as_served))
    }

    pub(in crate::ingest) fn redirect(&self, target: &Url) -> Answer {
        match Link::of(target, &self.site) {
            Some(link) => Answer::Redirect(link),
            None => Answer::Skipped(Skip::Redirect, None),
        }
    }

    /// For a page that is already parsed.
    pub(in crate::ingest) fn take(&self, path: &SitePath, mut page: Page) -> Reading {
        page.items
            .retain(|item| self.config.collection(&item.collection).is_some());
        let urls = std::mem::take(&mut page.links);
        // A folder has no pages but its files.
        let links = if page.robots.nofollow || self.site.folder().is_some() {
            Links::default()
        } else {
            let twins = page.alternates.iter().map(|(_, url)| url);
            Links::of(urls.iter().chain(twins), &self.site)
        };
        let json = serde_json::to_vec(&page).expect("a page has only string keys");
        let outline = Outline::of(path, &page, digest(&json), &self.site, &self.config);
        Reading {
            answer: Answer::Page(Box::new(outline)),
            content: Some(Content {
                page: Packed::of(&json),
                links: Packed::of(links.0.as_bytes()),
                served: Packed::default(),
            }),
        }
    }
}
