//! Letting the reads of one page that come together share one request to the site.
//!
//! They take turns. A read takes the answer of an earlier turn only if that turn started after the
//! read came, so it is as fresh as an answer of its own would be. However many reads come while the
//! site is being asked, one more request serves them all.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

use super::{Reading, ToolError};
use crate::address::SitePath;

/// After this long a read asks the site itself, so that one hung request holds up no others.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

type Queue = tokio::sync::Mutex<LastTurn>;

#[derive(Default)]
enum LastTurn {
    #[default]
    None,
    Shared {
        started: Instant,
        reading: Arc<Reading>,
    },
    /// It failed, or its answer was for one visitor. Taking turns would then only delay the rest.
    NotShared,
}

/// A page has a queue only while it is being read.
#[derive(Default)]
pub(super) struct Turns(Mutex<HashMap<SitePath, Weak<Queue>>>);

impl Turns {
    /// The result of `read`, or that of another read of `path`.
    pub(super) async fn share(
        &self,
        path: &SitePath,
        read: impl Future<Output = Result<Arc<Reading>, ToolError>>,
    ) -> Result<Arc<Reading>, ToolError> {
        let came = Instant::now();
        let queue = self.queue(path);
        let Ok(mut last) = tokio::time::timeout(LONGEST_WAIT, queue.clone().lock_owned()).await
        else {
            drop(queue);
            return read.await;
        };
        match &*last {
            LastTurn::Shared { started, reading } if *started > came => return Ok(reading.clone()),
            LastTurn::NotShared => {
                drop(last);
                drop(queue);
                return read.await;
            }
            // Let go of an older answer first: it holds room that this read may need.
            LastTurn::Shared { .. } | LastTurn::None => *last = LastTurn::None,
        }
        let started = Instant::now();
        let result = read.await;
        *last = match &result {
            Ok(reading) if reading.fresh_for.is_some() => LastTurn::Shared {
                started,
                reading: reading.clone(),
            },
            Ok(_) | Err(_) => LastTurn::NotShared,
        };
        result
    }

    fn queue(&self, path: &SitePath) -> Arc<Queue> {
        let mut queues = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(queue) = queues.get(path).and_then(Weak::upgrade) {
            return queue;
        }
        queues.retain(|_, queue| queue.strong_count() > 0);
        let queue = Arc::default();
        queues.insert(path.clone(), Arc::downgrade(&queue));
        queue
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use futures_util::future::join_all;

    use super::*;
    use crate::tools::Lifetime;

    /// For each of five reads that come together, the number of the request that answered it.
    async fn answers(fresh_for: Option<Lifetime>) -> Vec<String> {
        let turns = Turns::default();
        let path = SitePath::parse("/a").unwrap();
        let requests = AtomicUsize::new(0);
        let read = async || {
            let number = requests.fetch_add(1, Ordering::Relaxed);
            tokio::task::yield_now().await;
            Ok(Arc::new(Reading {
                path: SitePath::parse(&format!("/{number}")).unwrap(),
                page: Arc::default(),
                joined: Default::default(),
                elsewhere: Default::default(),
                fresh_for,
                _share: None,
            }))
        };
        let readings = join_all((0..5).map(|_| turns.share(&path, read()))).await;
        let paths = readings
            .into_iter()
            .map(|reading| reading.unwrap().path.to_string());
        paths.collect()
    }

    #[tokio::test]
    async fn reads_that_wait_share_the_next_request() {
        let answers = answers(Some(Lifetime::default())).await;
        assert_eq!(answers, ["/0", "/1", "/1", "/1", "/1"]);
    }

    #[tokio::test]
    async fn an_answer_for_one_visitor_goes_to_one_read() {
        assert_eq!(answers(None).await, ["/0", "/1", "/2", "/3", "/4"]);
    }
}
