//! A query as a vector, and the pages that are near it. Any failure leaves the search to words.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use foldhash::HashSet;
use quick_cache::sync::Cache;

use super::endpoint::Fault;
use super::{Meaning, MeaningError, chance, chunks, fingerprint, pause};
use crate::index::Index;
use crate::index::vectors::{Neighbour, Spot, Vector, VectorSummary};

const LONGEST_QUERY_BYTES: usize = 500;
const REMEMBERED_QUERIES: usize = 1000;
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// What searches remember between them.
pub(super) struct Queries {
    /// By the model's id and the text.
    vectors: Cache<(i64, String), Vector>,
    /// `Some` since the last failure: when it ends, and how long it is.
    pause: Mutex<Option<(Instant, Duration)>>,
}

impl Default for Queries {
    fn default() -> Self {
        Self {
            vectors: Cache::new(REMEMBERED_QUERIES),
            pause: Mutex::default(),
        }
    }
}

impl Queries {
    /// For when the model may have changed, since it is not checked for each query.
    pub(super) fn forget(&self) {
        self.vectors.clear();
    }

    fn pause(&self) -> MutexGuard<'_, Option<(Instant, Duration)>> {
        self.pause.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// After a pause one search tries again, and the others go on without waiting for it.
    fn take_turn(&self) -> bool {
        let mut pause = self.pause();
        let Some((ends_at, length)) = pause.as_mut() else {
            return true;
        };
        let is_over = *ends_at <= Instant::now();
        if is_over {
            *ends_at = Instant::now() + *length;
        }
        is_over
    }
}

/// A query that has its vector.
pub(crate) struct QueryVector {
    meaning: Arc<Meaning>,
    vector: Vector,
    chance_similarity: f32,
}

/// A page that is near a query, by the nearest of its chunks.
#[derive(Debug, Clone)]
pub(crate) struct NearPage {
    pub(crate) spot: Spot,
    /// 0 is what an unrelated query reaches by chance, and 1 is the same text.
    pub(crate) closeness: f64,
}

impl Meaning {
    /// `None` if words alone must answer.
    pub(crate) async fn ask(self: &Arc<Self>, query: &str, index: &Index) -> Option<QueryVector> {
        let summary = self.summary_of_our_model()?;
        // It is measured last, so words answer until all pages have been embedded once.
        let chance_similarity = summary.chance_similarity?;
        if index.is_suspended() || !query.chars().any(char::is_alphanumeric) {
            return None;
        }
        let key = (summary.model.id, self.query_text(query));
        let vector = match self.queries.vectors.get(&key) {
            Some(vector) => vector,
            None => self.vector_in_time(key, summary.clone()).await?,
        };
        // A model may give one vector to all that it does not understand, as to our fixed sentence.
        if fingerprint::is_of(&summary.model, &self.config.model, &vector) {
            return None;
        }
        Some(QueryVector {
            meaning: self.clone(),
            vector,
            chance_similarity,
        })
    }

    pub(super) fn query_text(&self, query: &str) -> String {
        let query = chunks::opening(query.trim(), LONGEST_QUERY_BYTES);
        format!("{}{query}", self.config.query_prefix)
    }

    async fn vector_in_time(
        self: &Arc<Self>,
        key: (i64, String),
        summary: Arc<VectorSummary>,
    ) -> Option<Vector> {
        if !self.queries.take_turn() {
            return None;
        }
        // Let the request outlive the search: a server that has to load its model first may give
        // that up when the client leaves, and would then never answer in time.
        let meaning = self.clone();
        let request = tokio::spawn(async move { meaning.embed_query(key, &summary).await });
        let deadline = self.config.query_timeout.0;
        let outcome = match tokio::time::timeout(deadline, request).await {
            Ok(finished) => finished.ok()?,
            Err(_) => Err(self.endpoint.too_slow(deadline).into()),
        };
        match outcome {
            Ok(vector) => {
                *self.queries.pause() = None;
                self.problems.of_searching.clear();
                return Some(vector);
            }
            // Do not pause for a query that is refused, or one visitor could stop it for all.
            Err(MeaningError::Endpoint(failure)) if failure.kind == Fault::Refused => {
                tracing::debug!("a query is answered by words: {failure}");
                self.fingerprint.forget();
            }
            Err(error) => self.pause_searches(&error),
        }
        None
    }

    async fn embed_query(
        &self,
        key: (i64, String),
        summary: &VectorSummary,
    ) -> Result<Vector, MeaningError> {
        let timeout = self.config.timeout.0;
        let (taken, vector) = tokio::join!(
            self.fingerprint.recent(&self.endpoint, timeout),
            self.endpoint.embed_one(&key.1, timeout),
        );
        let taken = taken?;
        let vector = vector?;
        let is_same_model = fingerprint::is_of(&summary.model, &self.config.model, &taken);
        if !is_same_model || vector.numbers().len() != summary.dimensions() {
            self.fingerprint.forget();
            self.queries.forget();
            self.ask_for_pass();
            return Err(MeaningError::OtherModel);
        }
        self.queries.vectors.insert(key, vector.clone());
        Ok(vector)
    }

    fn pause_searches(&self, error: &MeaningError) {
        self.problems.of_searching.report(error);
        let mut pause = self.queries.pause();
        let last = pause.map_or(Duration::ZERO, |(_, length)| length);
        let length = pause::after(error, last, LONGEST_PAUSE);
        *pause = Some((Instant::now() + length, length));
    }
}

impl QueryVector {
    /// Nearest first. A page may have left the index since it was embedded. Blocks.
    pub(crate) fn near_pages(&self, language: Option<&str>) -> Vec<NearPage> {
        let found = self.meaning.backend.nearest(&self.vector, language);
        let neighbours = found.unwrap_or_else(|error| {
            self.meaning.pause_searches(&error);
            Vec::new()
        });
        let mut seen = HashSet::default();
        let mut pages = Vec::new();
        for Neighbour { spot, similarity } in neighbours {
            if seen.insert(spot.path.clone()) {
                let closeness = chance::closeness(similarity, self.chance_similarity);
                pages.push(NearPage { spot, closeness });
            }
        }
        pages
    }
}
