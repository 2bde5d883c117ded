//! Bringing the vectors in line with one version of the index. It blocks between its requests.

use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashSet;
use jiff::Timestamp;

use super::batches::{Batches, LARGEST_BATCH};
use super::writer::{self, DividedPage, Writer};
use super::{Edition, Meaning, MeaningError, chance, chunks};
use crate::address::SitePath;
use crate::digest::digest;
use crate::index::Index;
use crate::index::analysis::primary_language;

/// Pages are gathered until they have this many chunks, so that most batches are full.
const CHUNKS_AT_ONCE: usize = 8 * LARGEST_BATCH;
/// Each save waits for the disk, and a crash loses only what came since the last.
const SAVE_EVERY: Duration = Duration::from_secs(2);

struct Pass<'a> {
    meaning: &'a Meaning,
    edition: &'a Edition,
    writer: Writer,
    batches: Batches<'a>,
    saved_at: Instant,
    has_unchecked_vectors: bool,
}

/// Embeds the pages of `edition` that are new or changed, and forgets those that it lacks.
pub(super) async fn run(meaning: &Meaning, edition: &Edition) -> Result<(), MeaningError> {
    let lock = writer::lock(&meaning.folder)?;
    // Ask anew each time, so that no vector of another model is stored under this one.
    meaning.fingerprint.forget();
    meaning.queries.forget();
    let fingerprint = meaning.await_fingerprint().await?;
    let mut pass = Pass {
        meaning,
        edition,
        writer: Writer::open(&meaning.folder, lock, &meaning.config.model, fingerprint)?,
        batches: Batches::new(meaning),
        saved_at: Instant::now(),
        has_unchecked_vectors: false,
    };
    let outcome = pass.embed_edition().await;
    // Keep what was embedded before the endpoint failed or the index changed.
    if let Err(MeaningError::Endpoint(_) | MeaningError::Outdated) = outcome {
        pass.writer.save()?;
    }
    outcome
}

/// The index in service, as long as it is the edition's and its text may be handed out.
fn current_index(meaning: &Meaning, edition: &Edition) -> Result<Arc<Index>, MeaningError> {
    let index = meaning.index.borrow().clone();
    let is_current = |index: &Arc<Index>| {
        index.summary.changed_at() == edition.changed_at && !index.is_suspended()
    };
    index.filter(is_current).ok_or(MeaningError::Outdated)
}

impl<'a> Pass<'a> {
    async fn embed_edition(&mut self) -> Result<(), MeaningError> {
        self.index()?;
        let changed = self.forget_gone_and_list_changed()?;
        // Publish first, so that a cluster without k-NN says so before any vector is paid for.
        self.publish().await?;
        let mut pages = Vec::new();
        let mut chunks = 0;
        for (path, version) in changed {
            let page = self.divide(path, version)?;
            chunks += page.chunks.len();
            pages.push(page);
            if chunks >= CHUNKS_AT_ONCE {
                self.embed_pages(&std::mem::take(&mut pages)).await?;
                chunks = 0;
            }
        }
        self.embed_pages(&pages).await?;
        self.measure_chance().await?;
        self.writer.summary.covers = Some(self.edition.changed_at);
        self.publish().await?;
        self.writer.drop_unused(Timestamp::now())?;
        self.writer.save()
    }

    fn index(&self) -> Result<Arc<Index>, MeaningError> {
        current_index(self.meaning, self.edition)
    }

    /// Gives the pages to embed, each with the version to note for it.
    fn forget_gone_and_list_changed(&mut self) -> Result<Vec<(&'a SitePath, u64)>, MeaningError> {
        let mut embedded = self.writer.pages()?;
        let prefix = &self.meaning.config.document_prefix;
        let mut changed = Vec::new();
        for (path, version) in &self.edition.pages {
            let version = digest((version, prefix, chunks::REVISION));
            if embedded.remove(path) != Some(version) {
                changed.push((path, version));
            }
        }
        for path in embedded.keys() {
            self.writer.remove_page(path)?;
        }
        if !changed.is_empty() {
            self.writer.summary.covers = None;
        }
        Ok(changed)
    }

    /// Reads the page from the index, which has only what the tools may show.
    fn divide(&self, path: &'a SitePath, version: u64) -> Result<DividedPage<'a>, MeaningError> {
        let record = self.index()?.record(path)?.ok_or(MeaningError::Outdated)?;
        let language = record.page.language.as_deref().and_then(primary_language);
        Ok(DividedPage {
            path,
            version,
            language: language.unwrap_or_default(),
            chunks: chunks::of(&record, &self.meaning.config.document_prefix),
        })
    }

    async fn embed_pages(&mut self, pages: &[DividedPage<'_>]) -> Result<(), MeaningError> {
        let chunks = pages.iter().flat_map(|page| &page.chunks);
        self.embed(chunks.map(|chunk| chunk.text.as_str())).await?;
        for page in pages {
            self.writer.put_page(page)?;
        }
        self.publish_if_due().await
    }

    /// Sees to it that each of `texts` has a stored vector.
    async fn embed(&mut self, texts: impl Iterator<Item = &str>) -> Result<(), MeaningError> {
        let mut seen = HashSet::default();
        let mut missing = Vec::new();
        for text in texts {
            if seen.insert(text) && self.writer.vector(text)?.is_none() {
                missing.push(text);
            }
        }
        let mut rest = missing.as_slice();
        while !rest.is_empty() {
            let may_send = || current_index(self.meaning, self.edition).map(drop);
            let model = &self.writer.summary.model;
            let vectors = self.batches.next(rest, model, may_send).await?;
            for (text, vector) in rest.iter().zip(&vectors) {
                self.writer.put_vector(text, vector)?;
            }
            self.has_unchecked_vectors = true;
            rest = &rest[vectors.len().max(1)..];
            self.publish_if_due().await?;
        }
        Ok(())
    }

    async fn measure_chance(&mut self) -> Result<(), MeaningError> {
        let decoys = chance::DECOYS.map(|decoy| self.meaning.query_text(decoy));
        self.embed(decoys.iter().map(String::as_str)).await?;
        self.publish().await?;
        self.meaning.backend.look()?;
        let mut best = Vec::new();
        for decoy in &decoys {
            let vector = self.writer.vector(decoy)?.unwrap_or_default();
            let neighbours = self.meaning.backend.nearest(&vector, None)?;
            best.push(neighbours.first().map_or(0.0, |nearest| nearest.similarity));
        }
        self.writer.summary.chance_similarity = Some(chance::similarity(best));
        Ok(())
    }

    async fn publish_if_due(&mut self) -> Result<(), MeaningError> {
        if self.saved_at.elapsed() < SAVE_EVERY {
            return Ok(());
        }
        self.publish().await
    }

    async fn publish(&mut self) -> Result<(), MeaningError> {
        // Keep new vectors only if the model is still the one that they are filed under.
        if self.has_unchecked_vectors {
            self.meaning
                .check_model_anew(&self.writer.summary.model)
                .await?;
            self.has_unchecked_vectors = false;
        }
        self.meaning.backend.publish(&mut self.writer)?;
        self.meaning
            .embedded_pages
            .send_replace(self.writer.summary.pages);
        self.saved_at = Instant::now();
        Ok(())
    }
}
