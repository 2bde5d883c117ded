//! Why an address is left out, and noting that in the report.

use serde::{Deserialize, Serialize};

use crate::address::SitePath;
use crate::index::Report;

const EXAMPLES: usize = 3;
/// For one reason. Filters and calendars can make addresses without end.
const MOST_LISTED: usize = 100_000;
const MOST_WARNINGS: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::ingest) enum Skip {
    Excluded,
    Robots,
    Noindex,
    Guarded,
    Missing,
    Refused,
    Failing,
    NotHtml,
    Redirect,
    Duplicate,
    NeedsJavascript,
    OverLimit,
    Endless,
    CrawlLimit,
    Empty,
    BrokenLink,
    Acts,
    Filtered,
    Unlisted,
}

impl Skip {
    fn reason(self) -> &'static str {
        match self {
            Self::Excluded => "excluded by site.exclude",
            Self::Robots => "disallowed by robots.txt",
            Self::Noindex => "marked noindex",
            Self::Guarded => "not open to anonymous visitors",
            Self::Missing => "not found",
            Self::Refused => "refused by the site",
            Self::Failing => "failing on the site",
            Self::NotHtml => "not HTML",
            Self::Redirect => "redirected",
            Self::Duplicate => "duplicate of another page",
            Self::NeedsJavascript => "empty without JavaScript",
            Self::OverLimit => "past the size or depth limit",
            Self::Endless => "part of an endless series of pages",
            Self::CrawlLimit => "past limits.crawl_pages",
            Self::Empty => "empty",
            Self::BrokenLink => "a symbolic link that leads to no file of the site",
            Self::Acts => "an address that may change something",
            Self::Filtered => "a combination of filters",
            Self::Unlisted => "not in the sitemap, which a sample showed to be complete",
        }
    }

    /// The owner keeps such a page from agents, and with it the item that it is about.
    pub(in crate::ingest) fn is_deliberate(self) -> bool {
        matches!(
            self,
            Self::Excluded | Self::Robots | Self::Noindex | Self::Guarded
        )
    }
}

impl Report {
    pub(in crate::ingest) fn skip(&mut self, path: &SitePath, why: Skip) {
        let skipped = self.skipped.entry(why.reason().into()).or_default();
        skipped.count += 1;
        if skipped.count <= EXAMPLES {
            skipped.examples.push(path.to_string());
        }
        let listed = self.all_skipped.entry(why.reason().into()).or_default();
        if listed.len() < MOST_LISTED {
            listed.push(path.to_string());
        }
    }

    pub(in crate::ingest) fn has_skipped(&self, why: Skip) -> bool {
        self.skipped.contains_key(why.reason())
    }

    pub(in crate::ingest) fn warn(&mut self, warning: String) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(warning);
        } else {
            self.more_warnings += 1;
        }
    }
}
