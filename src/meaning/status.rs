//! Telling the owner how far embedding has come, and what is wrong.

use arc_swap::ArcSwapOption;
use serde_json::{Value, json};

use super::{Meaning, MeaningError};
use crate::index::Index;

#[derive(Default)]
pub(super) struct Problems {
    pub(super) of_embedding: Problem,
    pub(super) of_looking: Problem,
    pub(super) of_searching: Problem,
}

/// The failure that one kind of work is in, if any.
#[derive(Default)]
pub(super) struct Problem(ArcSwapOption<String>);

impl Problem {
    /// Logs the error only if it is news, and says whether it was.
    pub(super) fn report(&self, error: &MeaningError) -> bool {
        let in_public = error.in_public();
        let before = self.0.swap(Some(in_public.clone().into()));
        let is_news = before.as_deref() != Some(&in_public);
        if is_news {
            tracing::warn!("search by meaning has a problem, and words answer meanwhile: {error}");
        }
        is_news
    }

    pub(super) fn clear(&self) {
        self.0.store(None);
    }
}

impl Meaning {
    /// For `ready`. It names no host or file.
    pub(crate) fn status(&self, index: &Index) -> Value {
        let summary = self.summary_of_our_model();
        let covers = summary.as_ref().and_then(|summary| summary.covers);
        let mut status = json!({
            "ready": covers == Some(index.summary.changed_at()),
            "pages": summary.map_or(0, |summary| summary.pages),
        });
        let Problems {
            of_embedding,
            of_looking,
            of_searching,
        } = &self.problems;
        let problems = [of_embedding, of_looking, of_searching];
        if let Some(problem) = problems.iter().find_map(|problem| problem.0.load_full()) {
            status["problem"] = problem.as_str().into();
        }
        status
    }
}
