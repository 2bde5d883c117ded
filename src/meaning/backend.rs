//! Where the nearest chunks are looked for: in memory, or in the cluster that has the index.

use std::path::PathBuf;

use foldhash::HashSet;

use super::MeaningError;
use super::chunks::MOST_CHUNKS_OF_A_PAGE;
use super::memory::Memory;
use super::writer::Writer;
use crate::index::ClusterVectors;
use crate::index::vectors::{Neighbour, Vector, VectorSummary};

/// Enough chunks for the pages that a ranking takes, though one page may have many.
const MOST_NEIGHBOURS: usize = 200;
const FEWEST_PAGES: usize = 5;

/// Calls block.
pub(super) enum Backend {
    Memory(Box<Memory>, PathBuf),
    Cluster(ClusterVectors),
}

impl Backend {
    /// Takes up what any process has published.
    pub(super) fn look(&self) -> Result<Option<VectorSummary>, MeaningError> {
        match self {
            Self::Memory(memory, folder) => memory.follow(folder),
            Self::Cluster(cluster) => Ok(cluster.summary()?),
        }
    }

    /// Saves what the `writer` has, and lets every process find it.
    pub(super) fn publish(&self, writer: &mut Writer) -> Result<(), MeaningError> {
        match self {
            Self::Memory(..) => writer.save(),
            Self::Cluster(cluster) => send_changes(writer, cluster),
        }
    }

    /// Nearest first. A page that names no language may be in any, so it is never left out.
    pub(super) fn nearest(
        &self,
        vector: &Vector,
        language: Option<&str>,
    ) -> Result<Vec<Neighbour>, MeaningError> {
        if vector.is_blank() {
            return Ok(Vec::new());
        }
        let languages = language.map(|code| [code, ""]);
        let languages = languages.as_ref().map(<[_; 2]>::as_slice);
        let find = |most: usize| match self {
            Self::Memory(memory, _) => Ok(memory.nearest(vector, languages, most)),
            Self::Cluster(cluster) => cluster.nearest(vector, languages, most),
        };
        let neighbours = find(MOST_NEIGHBOURS)?;
        let pages: HashSet<_> = neighbours.iter().map(|near| &near.spot.path).collect();
        // Look past a long page, such as a changelog, whose chunks crowd out the others.
        if neighbours.len() == MOST_NEIGHBOURS && pages.len() < FEWEST_PAGES {
            return Ok(find(MOST_NEIGHBOURS + MOST_CHUNKS_OF_A_PAGE)?);
        }
        Ok(neighbours)
    }
}

/// The file and the cluster cannot change in one step. So a chunk is noted before it is sent and
/// forgotten after it is deleted, and the cluster's summary says how far it has come.
fn send_changes(writer: &mut Writer, cluster: &ClusterVectors) -> Result<(), MeaningError> {
    let held = cluster
        .summary()?
        .filter(|held| held.leads_to(&writer.summary));
    let mut last = held.as_ref().map_or(0, |held| held.last_chunk);
    writer.execute(
        "INSERT OR IGNORE INTO sent SELECT id FROM chunks WHERE id > ?",
        [last.cast_signed()],
    )?;
    writer.save()?;
    if held.is_none() {
        cluster.create(&VectorSummary::empty(writer.summary.model.clone()))?;
    }

    const GONE: &str = "FROM sent WHERE chunk NOT IN (SELECT id FROM chunks)";
    let gone = writer.store.ids(&format!("SELECT chunk {GONE}"))?;
    if !gone.is_empty() {
        cluster.change(&gone, &[])?;
        writer.execute(&format!("DELETE {GONE}"), [])?;
        writer.save()?;
    }
    loop {
        let chunks = writer.store.chunks_after(last)?;
        let Some(newest) = chunks.last() else {
            return Ok(cluster.restate(&writer.summary)?);
        };
        last = newest.id;
        cluster.change(&[], &chunks)?;
    }
}
