//! Embedding many texts within an endpoint's limits, which only its refusals tell.

use std::time::Duration;

use super::endpoint::Fault;
use super::{Meaning, MeaningError, fingerprint};
use crate::index::vectors::{Model, Vector};

/// The least that common servers take, and little enough for one on a CPU to answer soon.
pub(super) const LARGEST_BATCH: usize = 32;
/// A batch that was halved doubles after this many answers, since one text may have been to blame.
const ANSWERS_BEFORE_GROWING: usize = 8;
/// A text that is refused even at this length is not refused for its length.
const SHORTEST_TEXT_BYTES: usize = 64;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// A longer pause ends the attempt, so that `sitetools index` ends too.
const LONGEST_PAUSE: Duration = Duration::from_secs(120);
const TRIES_WHEN_BUSY: u32 = 8;
const TRIES_WHEN_FAILING: u32 = 3;
/// An endpoint that is busy this often in a row is a problem that the owner should see.
const TRIES_BEFORE_TELLING: u32 = 4;

pub(super) struct Batches<'a> {
    meaning: &'a Meaning,
    size: usize,
    answers_in_a_row: usize,
}

impl<'a> Batches<'a> {
    pub(super) fn new(meaning: &'a Meaning) -> Self {
        Self {
            meaning,
            size: LARGEST_BATCH,
            answers_in_a_row: 0,
        }
    }

    /// The vectors of the first few of `texts`. One that the endpoint refuses gets a blank. There
    /// are none if it keeps failing on the first, which may be tried again another time.
    /// `may_send` is asked before each request, since a page may leave the index meanwhile.
    pub(super) async fn next(
        &mut self,
        texts: &[&str],
        model: &Model,
        may_send: impl Fn() -> Result<(), MeaningError>,
    ) -> Result<Vec<Vector>, MeaningError> {
        let meaning = self.meaning;
        let mut batch = texts[..self.size.min(texts.len())].to_vec();
        let mut may_be_an_outage = true;
        loop {
            meaning.check_model(model).await?;
            let request = || async {
                may_send()?;
                Ok(meaning
                    .endpoint
                    .embed(&batch, meaning.config.timeout.0)
                    .await?)
            };
            let failure = match meaning.patiently(request).await {
                Ok(vectors) => return self.accept(vectors, model),
                Err(MeaningError::Endpoint(failure)) => failure,
                Err(other) => return Err(other),
            };
            if matches!(failure.kind, Fault::Busy(_) | Fault::Unusable) {
                return Err(failure.into());
            }
            // Blame the texts only if the endpoint takes another one, and then fails on them again.
            meaning.check_model_anew(model).await?;
            if failure.kind == Fault::Failed && may_be_an_outage {
                may_be_an_outage = false;
                continue;
            }
            self.answers_in_a_row = 0;
            let first = batch[0];
            if batch.len() > 1 {
                self.size = batch.len().div_ceil(2);
                batch.truncate(self.size);
            } else if failure.kind == Fault::TimedOut {
                return Err(failure.into());
            } else if first.len() > SHORTEST_TEXT_BYTES {
                batch[0] = &first[..first.floor_char_boundary(first.len() / 2)];
            } else {
                tracing::warn!("the chunk {first:?} is found by its words only: {failure}");
                if failure.kind == Fault::Failed {
                    return Ok(Vec::new());
                }
                return Ok(vec![Vector::default()]);
            }
        }
    }

    fn accept(&mut self, vectors: Vec<Vector>, model: &Model) -> Result<Vec<Vector>, MeaningError> {
        if vectors[0].numbers().len() != model.fingerprint.numbers().len() {
            return Err(MeaningError::OtherModel);
        }
        self.answers_in_a_row += 1;
        if self.answers_in_a_row == ANSWERS_BEFORE_GROWING {
            self.answers_in_a_row = 0;
            self.size = LARGEST_BATCH.min(self.size * 2);
        }
        Ok(vectors)
    }
}

impl Meaning {
    pub(super) async fn await_fingerprint(&self) -> Result<Vector, MeaningError> {
        let timeout = self.config.timeout.0;
        let request = || async { Ok(self.fingerprint.recent(&self.endpoint, timeout).await?) };
        self.patiently(request).await
    }

    async fn check_model(&self, model: &Model) -> Result<(), MeaningError> {
        let taken = self.await_fingerprint().await?;
        if !fingerprint::is_of(model, &self.config.model, &taken) {
            return Err(MeaningError::OtherModel);
        }
        Ok(())
    }

    pub(super) async fn check_model_anew(&self, model: &Model) -> Result<(), MeaningError> {
        self.fingerprint.forget();
        self.check_model(model).await
    }

    /// Repeats a request while its failure may pass, and pauses as long as the endpoint asks.
    async fn patiently<T, F>(&self, request: impl Fn() -> F) -> Result<T, MeaningError>
    where
        F: Future<Output = Result<T, MeaningError>>,
    {
        let mut tries = 0;
        loop {
            let failure = match request().await {
                Err(MeaningError::Endpoint(failure)) => failure,
                outcome => return outcome,
            };
            let pause = failure.asked_pause().max(FIRST_PAUSE * 2u32.pow(tries));
            tries += 1;
            let most_tries = match failure.kind {
                Fault::Busy(_) => TRIES_WHEN_BUSY,
                Fault::Failed => TRIES_WHEN_FAILING,
                Fault::Refused | Fault::TimedOut | Fault::Unusable => 1,
            };
            if tries >= most_tries || pause > LONGEST_PAUSE {
                return Err(failure.into());
            }
            if tries == TRIES_BEFORE_TELLING {
                self.problems.of_embedding.report(&failure.into());
            }
            tokio::time::sleep(pause).await;
        }
    }
}
