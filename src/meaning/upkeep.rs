//! Deciding when to embed, and doing so in the background.

use std::sync::Arc;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::writer::Writer;
use super::{Edition, Meaning, MeaningError, pass, pause};
use crate::blocking;

/// How often we look for vectors that another process has published, or for its lock to be free.
const LOOK_EVERY: Duration = Duration::from_secs(1);
const LONGEST_RETRY: Duration = Duration::from_secs(60);

impl Meaning {
    /// Embeds each edition, and takes up what other processes embed. It never ends.
    pub(crate) async fn keep_current(self: &Arc<Self>) {
        tokio::join!(self.embed_each_edition(), self.follow());
    }

    /// Embeds the last edition. It waits for any other process that is embedding.
    #[cfg(feature = "cli")]
    pub(crate) async fn embed_now(self: &Arc<Self>) -> Result<(), MeaningError> {
        let edition = self
            .edition
            .borrow()
            .clone()
            .ok_or(MeaningError::Outdated)?;
        loop {
            match self.embed(edition.clone()).await {
                Err(MeaningError::Busy) => tokio::time::sleep(LOOK_EVERY).await,
                outcome => return outcome,
            }
        }
    }

    async fn follow(self: &Arc<Self>) {
        loop {
            let meaning = self.clone();
            let _ = tokio::task::spawn_blocking(move || meaning.look()).await;
            tokio::select! {
                () = self.has_published.notified() => {}
                () = tokio::time::sleep(LOOK_EVERY) => {}
            }
        }
    }

    fn look(&self) {
        match self.backend.look() {
            Ok(summary) => {
                self.summary.store(summary.map(Arc::new));
                self.problems.of_looking.clear();
            }
            Err(error) => {
                self.summary.store(None);
                let is_news = self.problems.of_looking.report(&error);
                if is_news && matches!(error, MeaningError::Damaged(_)) {
                    self.ask_for_pass();
                }
            }
        }
    }

    async fn embed_each_edition(self: &Arc<Self>) {
        let mut editions = self.edition.subscribe();
        let mut last_pause = Duration::ZERO;
        loop {
            let edition = editions.borrow_and_update().clone();
            let outcome = match edition {
                Some(edition) => self.embed(edition).await,
                None => Ok(()),
            };
            self.has_published.notify_one();
            // A whole pass shows that the endpoint is well again. A replica makes none.
            if outcome.is_ok() && editions.borrow().is_some() {
                self.problems.of_searching.clear();
            }
            match outcome {
                Ok(()) | Err(MeaningError::Outdated) => {
                    self.problems.of_embedding.clear();
                    last_pause = Duration::ZERO;
                    // The sender is ours, so the channel never closes.
                    let _ = editions.changed().await;
                }
                Err(MeaningError::Busy) => tokio::time::sleep(LOOK_EVERY).await,
                Err(error) => {
                    self.problems.of_embedding.report(&error);
                    last_pause = pause::after(&error, last_pause, LONGEST_RETRY);
                    tokio::time::sleep(last_pause).await;
                }
            }
        }
    }

    /// Has the last edition embedded again, if this is the process that embeds.
    pub(super) fn ask_for_pass(&self) {
        self.edition.send_modify(|_| {});
    }

    /// Dropping the future stops the work.
    async fn embed(self: &Arc<Self>, edition: Arc<Edition>) -> Result<(), MeaningError> {
        let meaning = self.clone();
        let work = async move |_: &CancellationToken| meaning.embed_or_start_anew(&edition).await;
        blocking::lead(work)
            .await
            .unwrap_or(Err(MeaningError::Stopped))
    }

    async fn embed_or_start_anew(&self, edition: &Edition) -> Result<(), MeaningError> {
        match pass::run(self, edition).await {
            Err(error @ MeaningError::Damaged(_)) => {
                tracing::warn!("{error}, so all pages are embedded again");
                Writer::remove(&self.folder)?;
            }
            Err(MeaningError::OtherModel) => {}
            outcome => return outcome,
        }
        pass::run(self, edition).await
    }
}
