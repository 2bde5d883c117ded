//! The full lists of the addresses that are left out, of which a report has only a few.
//!
//! They are files of their own: the summary goes to every replica, and a crawl locks the store.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::index::Report;
use crate::replace_file::replace_file;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    by_reason: BTreeMap<String, Vec<String>>,
}

/// The two lists are apart, since a push renews only the second.
#[derive(Clone, Copy)]
pub(super) enum List {
    /// What the last published crawl did not ask the site for.
    Unasked,
    /// What has a record, and is no page of the index.
    Fetched,
}

impl List {
    fn file(self, folder: &Path) -> PathBuf {
        folder.join(match self {
            Self::Unasked => "left-out-unasked.json",
            Self::Fetched => "left-out-fetched.json",
        })
    }

    /// Moves the addresses out of `report` into the file. A failure is only logged, since the index
    /// is whole without them.
    pub(super) fn keep(self, folder: &Path, report: &mut Report) {
        let stored = Stored {
            format: FORMAT,
            by_reason: std::mem::take(&mut report.all_skipped),
        };
        if let Err(error) = write(&self.file(folder), &stored) {
            tracing::warn!(%error, "the list of pages that are left out cannot be written");
        }
    }
}

fn write(file: &Path, stored: &Stored) -> io::Result<()> {
    let json = serde_json::to_vec(stored)?;
    let is_unchanged = match fs::read(file) {
        Ok(earlier) => earlier == json,
        Err(error) => error.kind() == ErrorKind::NotFound && stored.by_reason.is_empty(),
    };
    if is_unchanged {
        return Ok(());
    }
    replace_file(file, &json)
}

/// The addresses that are left out for `reason`, in order. There are none until a crawl has written
/// the lists. Blocks.
#[cfg(feature = "cli")]
pub(crate) fn left_out_for(folder: &Path, reason: &str) -> io::Result<Vec<String>> {
    let mut paths = Vec::new();
    for list in [List::Unasked, List::Fetched] {
        let json = match fs::read(list.file(folder)) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            read => read?,
        };
        let mut stored: Stored = serde_json::from_slice(&json)?;
        if stored.format > FORMAT {
            return Err(io::Error::other("a later release has written it"));
        }
        paths.extend(stored.by_reason.remove(reason).unwrap_or_default());
    }
    paths.sort();
    Ok(paths)
}
