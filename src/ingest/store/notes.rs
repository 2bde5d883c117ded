//! What is known of the site as a whole.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::address::SitePath;
use crate::index::{Incident, Report};
use crate::ingest::learning::Lessons;
use crate::ingest::rules::RobotsFile;
use crate::ingest::settings::Settings;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::ingest) struct Notes {
    /// When the last published crawl began. Until there is one, the records are not a whole site.
    pub(in crate::ingest) crawled_at: Option<Timestamp>,
    /// When the last one without a problem began, if that was an earlier one.
    pub(in crate::ingest) well_crawled_at: Option<Timestamp>,
    /// When the crawl that staged records began.
    pub(in crate::ingest) began_at: Option<Timestamp>,
    pub(in crate::ingest) incident: Option<Incident>,
    /// The addresses that the last published crawl did not ask for, and its own warnings.
    pub(in crate::ingest) report: Report,
    /// `None` until it has been asked for.
    pub(in crate::ingest) robots: Option<RobotsFile>,
    /// The hosts that the sitemaps name.
    pub(in crate::ingest) hosts: BTreeSet<String>,
    /// The sitemaps that have listed pages.
    pub(in crate::ingest) sitemaps: BTreeSet<SitePath>,

    pub(in crate::ingest) lessons: Lessons,
    /// Those that the records go with.
    pub(in crate::ingest) settings: Settings,
    /// A crawl would find what the records lack, so one is due.
    pub(in crate::ingest) needs_crawl: bool,
    /// The owner has changed where a crawl may go, so it is no loss if it finds fewer pages.
    pub(in crate::ingest) expects_other_pages: bool,
    /// The records were taken from the index, which knows more addresses than they do.
    pub(in crate::ingest) is_inherited: bool,
    /// The records were taken from an index, and no crawl has come by them all since.
    pub(in crate::ingest) has_pages_of_unknown_source: bool,
    /// The Unix time at which the next page ceases to be available.
    pub(in crate::ingest) next_expiry: Option<i64>,
}
