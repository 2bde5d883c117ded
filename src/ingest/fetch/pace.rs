//! The time from one request of a crawl to the next.

use std::time::Duration;

use crate::ingest::rules::Rules;

/// However often a site answers 429, it is asked this often.
const SLOWEST: Duration = Duration::from_secs(8);
/// Each answer takes this share off a delay that was raised, so that it halves in about 70.
const RECOVERY_DIVISOR: u32 = 100;

pub(super) struct Pace {
    least: Duration,
    delay: Duration,
    gives_way: bool,
}

impl Pace {
    pub(super) fn new(rules: &Rules) -> Self {
        Self {
            least: rules.delay(),
            delay: rules.delay(),
            gives_way: rules.config.crawls_gently(),
        }
    }

    pub(super) fn delay(&self) -> Duration {
        self.delay
    }

    /// A gentle crawl halves its rate, since it would else meet the site's limit again and again.
    pub(super) fn note_throttled(&mut self) {
        if self.gives_way {
            self.delay = (self.delay * 2).min(SLOWEST).max(self.least);
        }
    }

    pub(super) fn note_answered(&mut self) {
        self.delay = self.least.max(self.delay - self.delay / RECOVERY_DIVISOR);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gentle_crawl_gives_way_and_recovers() {
        let least = Duration::from_millis(250);
        let mut pace = Pace {
            least,
            delay: least,
            gives_way: true,
        };
        pace.note_throttled();
        assert_eq!(pace.delay(), least * 2);
        (0..20).for_each(|_| pace.note_throttled());
        assert_eq!(pace.delay(), SLOWEST);
        (0..1000).for_each(|_| pace.note_answered());
        assert_eq!(pace.delay(), least);
    }
}
