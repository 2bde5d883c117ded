//! The chunks in memory, for the built-in index. They follow the stored ones.
//!
//! `turbovec` compares a query with every chunk, at four bits a number. That needs no graph, so
//! there is none to build at the start, to store for replicas, or to mend after a push.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::Path;
use std::sync::{Mutex, PoisonError, RwLock, RwLockWriteGuard};

use foldhash::{HashMap, HashSet};
use turbovec::IdMapIndex;

use super::MeaningError;
use super::store::Store;
use crate::index::vectors::{Chunk, ChunkId, Neighbour, Spot, Vector, VectorSummary};

const BITS_PER_NUMBER: usize = 4;
/// `turbovec` takes only multiples of this, so other vectors are filled up with zeros.
const DIMENSIONS_STEP: usize = 8;

#[derive(Default)]
pub(super) struct Memory {
    /// What the chunks go with. Whoever changes them holds this.
    followed: Mutex<Option<VectorSummary>>,
    chunks: RwLock<Chunks>,
}

#[derive(Default)]
struct Chunks {
    /// Apart, so that a search in one language is as good as one in all.
    by_language: BTreeMap<String, IdMapIndex>,
    spots: HashMap<ChunkId, Spot>,
}

impl Memory {
    /// Takes up what has changed in the site's `folder`. Blocks.
    pub(super) fn follow(&self, folder: &Path) -> Result<Option<VectorSummary>, MeaningError> {
        let mut followed = self.followed.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(store) = Store::open_to_read(folder)? else {
            return Ok(followed.clone());
        };
        let Some(summary) = store.summary()? else {
            return Ok(followed.clone());
        };
        let before = followed.take().filter(|before| before.leads_to(&summary));
        match before {
            Some(before) if before.revision == summary.revision => {}
            Some(before) => {
                let stored = store.ids("SELECT id FROM chunks")?;
                self.write().retain(&stored.into_iter().collect());
                self.add_after(before.last_chunk, &store, summary.dimensions())?;
            }
            None => {
                *self.write() = Chunks::default();
                self.add_after(0, &store, summary.dimensions())?;
            }
        }
        *followed = Some(summary);
        Ok(followed.clone())
    }

    /// Adds a few at a time, so that searches go on meanwhile.
    fn add_after(
        &self,
        mut last: ChunkId,
        store: &Store,
        dimensions: usize,
    ) -> Result<(), MeaningError> {
        loop {
            let chunks = store.chunks_after(last)?;
            let Some(newest) = chunks.last() else {
                return Ok(());
            };
            last = newest.id;
            for run in chunks.chunk_by(|a, b| a.language == b.language) {
                self.write().add(run, dimensions)?;
            }
        }
    }

    fn write(&self) -> RwLockWriteGuard<'_, Chunks> {
        self.chunks.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// The nearest chunks in any of `languages`, or in all if that is `None`.
    pub(super) fn nearest(
        &self,
        vector: &Vector,
        languages: Option<&[&str]>,
        most: usize,
    ) -> Vec<Neighbour> {
        let chunks = self.chunks.read().unwrap_or_else(PoisonError::into_inner);
        let query: Vec<f32> = filled_up(vector).collect();
        let mut neighbours = Vec::new();
        for (language, index) in &chunks.by_language {
            let is_wanted = languages.is_none_or(|wanted| wanted.contains(&language.as_str()));
            // The lengths differ for a moment after a change of model.
            if !is_wanted || index.dim_opt() != Some(query.len()) {
                continue;
            }
            let (similarities, ids) = index.search(&query, most);
            for (similarity, id) in similarities.into_iter().zip(ids) {
                let spot = chunks.spots[&id].clone();
                neighbours.push(Neighbour { spot, similarity });
            }
        }
        neighbours.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        neighbours.truncate(most);
        neighbours
    }
}

impl Chunks {
    fn retain(&mut self, kept: &HashSet<ChunkId>) {
        for (id, _) in self.spots.extract_if(|id, _| !kept.contains(id)) {
            for index in self.by_language.values_mut() {
                index.remove(id);
            }
        }
    }

    /// `chunks` are all in one language.
    fn add(&mut self, chunks: &[Chunk], dimensions: usize) -> Result<(), MeaningError> {
        let damaged = |error: &dyn std::error::Error| MeaningError::Damaged(error.to_string());
        let language = &chunks[0].language;
        let dimensions = dimensions.next_multiple_of(DIMENSIONS_STEP);
        let index = match self.by_language.entry(language.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let empty = IdMapIndex::new(dimensions, BITS_PER_NUMBER);
                new.insert(empty.map_err(|error| damaged(&error))?)
            }
        };
        let ids: Vec<ChunkId> = chunks.iter().map(|chunk| chunk.id).collect();
        let mut numbers = Vec::with_capacity(chunks.len() * dimensions);
        for chunk in chunks {
            numbers.extend(filled_up(&chunk.vector));
        }
        index
            .add_with_ids(&numbers, &ids)
            .map_err(|error| damaged(&error))?;
        for chunk in chunks {
            self.spots.insert(chunk.id, chunk.spot.clone());
        }
        Ok(())
    }
}

fn filled_up(vector: &Vector) -> impl Iterator<Item = f32> {
    let numbers = vector.numbers();
    let missing = numbers.len().next_multiple_of(DIMENSIONS_STEP) - numbers.len();
    numbers
        .iter()
        .copied()
        .chain(std::iter::repeat_n(0.0, missing))
}
