//! Recognising a model by its vector for one fixed text. A name is not enough: a server may be
//! given other weights under the same one, and the vectors of two models cannot be compared.

use std::time::{Duration, Instant};

use arc_swap::ArcSwapOption;

use super::endpoint::{Endpoint, Failure};
use crate::index::vectors::{Model, Vector};

/// Keep this as it is: stored vectors are told by it.
const TEXT: &str = "Seven quiet lanterns drift past the harbour at dawn.";
/// A cosine of 0.98. Other hardware or rounding moves a vector far less, and other weights more.
const LARGEST_SQUARED_DRIFT: f32 = 0.04;
const TRUSTED_FOR: Duration = Duration::from_secs(60);

/// The endpoint's fingerprint, as it was last taken.
#[derive(Default)]
pub(super) struct Fingerprint(ArcSwapOption<(Instant, Vector)>);

impl Fingerprint {
    /// Asks the endpoint, unless that was done just now.
    pub(super) async fn recent(
        &self,
        endpoint: &Endpoint,
        timeout: Duration,
    ) -> Result<Vector, Failure> {
        if let Some((taken_at, vector)) = self.0.load_full().as_deref()
            && taken_at.elapsed() < TRUSTED_FOR
        {
            return Ok(vector.clone());
        }
        let answer = endpoint.embed_one(TEXT, timeout).await;
        let vector = answer.map_err(Failure::of_any_text)?;
        self.0.store(Some((Instant::now(), vector.clone()).into()));
        Ok(vector)
    }

    pub(super) fn forget(&self) {
        self.0.store(None);
    }
}

pub(super) fn is_of(model: &Model, name: &str, fingerprint: &Vector) -> bool {
    let known = model.fingerprint.numbers();
    let taken = fingerprint.numbers();
    let drift: f32 = known.iter().zip(taken).map(|(a, b)| (a - b).powi(2)).sum();
    model.name == name && known.len() == taken.len() && drift <= LARGEST_SQUARED_DRIFT
}
