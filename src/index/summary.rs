//! What is stored beside an index's documents. Replicas know the site from this alone.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Catalog, IndexError, Shop};
use crate::config::Learned;
use crate::page::learn::GroupReport;

/// The form of [`Summary`], of the stored rows, and of the terms and keys. Format 1 lacks the
/// fields that have defaults here, and its documents have no ids, so it can be read but not
/// changed. Neither can format 2, whose pages have no wording.
pub(super) const FORMAT: u32 = 3;
const FIRST_FORMAT_WITH_WORDING: u32 = 3;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub(super) format: u32,
    pub(super) generation: String,
    /// The generation that was filled from nothing, and has since been changed into this one.
    #[serde(default)]
    pub(crate) lineage: Option<String>,
    /// Counts the changes within a lineage.
    #[serde(default)]
    pub(crate) revision: u64,
    /// `Config::index_settings` at the time.
    pub(crate) settings: String,
    /// When the last crawl that was published began.
    pub(crate) crawled_at: Timestamp,
    /// When the last one without a problem began, if that was an earlier one.
    #[serde(default)]
    pub(crate) well_crawled_at: Option<Timestamp>,
    /// When the documents last changed, by a crawl or otherwise.
    #[serde(default)]
    pub(crate) changed_at: Option<Timestamp>,
    /// The rules that the pages were read with, beside the owner's.
    #[serde(default)]
    pub(crate) learned: Learned,
    pub(crate) catalog: Catalog,
    pub(crate) report: Report,
    /// What went wrong in the last crawl.
    #[serde(default)]
    pub(crate) incident: Option<Incident>,
}

impl Summary {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, IndexError> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        match serde_json::from_slice::<Versioned>(bytes)?.format {
            ..=FORMAT => Ok(serde_json::from_slice(bytes)?),
            newer => Err(IndexError::NewerFormat(newer)),
        }
    }

    pub(crate) fn has_wording(&self) -> bool {
        self.format >= FIRST_FORMAT_WITH_WORDING
    }

    pub(crate) fn is_same_version(&self, other: &Self) -> bool {
        self.generation == other.generation && self.revision == other.revision
    }

    #[cfg(feature = "cli")]
    pub(crate) fn well_crawled_at(&self) -> Timestamp {
        self.well_crawled_at.unwrap_or(self.crawled_at)
    }

    pub(crate) fn changed_at(&self) -> Timestamp {
        self.changed_at.unwrap_or(self.crawled_at)
    }
}

/// What a crawl found.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Report {
    pub(crate) site_name: Option<String>,
    pub(crate) site_description: Option<String>,
    /// By reason, the pages that were left out.
    pub(crate) skipped: BTreeMap<String, Skipped>,
    /// Their addresses in full, until `ingest` has moved them to a file.
    #[serde(skip)]
    pub(crate) all_skipped: BTreeMap<String, Vec<String>>,
    pub(crate) warnings: Vec<String>,
    /// Warnings beyond those that are kept.
    pub(crate) more_warnings: usize,
    /// What was learned, largest group first.
    #[serde(default)]
    pub(crate) groups: Vec<GroupReport>,
    #[serde(default)]
    pub(crate) shop: Option<Shop>,
    /// The signatures of the small forms that the template repeats.
    #[serde(default)]
    pub(crate) repeated_forms: Vec<String>,
    /// The selectors of `[[form]]` tables that find a form on no page.
    #[serde(default)]
    pub(crate) unmatched_selectors: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Skipped {
    pub(crate) count: usize,
    pub(crate) examples: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Incident {
    /// The cause and the remedy. `ready` shows it to anyone, so it names no host or file.
    pub(crate) problem: String,
    /// The pages that are in the index though the last crawl did not get them.
    pub(crate) held_back: usize,
    /// The site shows its pages only to those who sign in, so their text is not handed out.
    pub(crate) is_wall: bool,
}
