//! The site's word on when a page last changed.

use std::fs::Metadata;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::digest::digest;

const SECOND: i64 = 1000;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;
/// A day or a time without a zone is over everywhere this long after it began in UTC.
const UNTIL_OVER_EVERYWHERE: i64 = 36 * HOUR;
/// Some file systems count time in steps this long.
const FILE_TIME_STEP: i64 = 2 * SECOND;

#[derive(Debug, Clone, Copy)]
pub(in crate::ingest) struct Stamp {
    pub(in crate::ingest) digest: u64,
    /// Until this Unix time, in milliseconds, the page could change again under the same stamp.
    settled_at: i64,
}

impl Stamp {
    pub(in crate::ingest) fn of_lastmod(text: &str, now: Timestamp) -> Self {
        let settled_at = if let Ok(moment) = text.parse::<Timestamp>() {
            let moment = moment.as_millisecond();
            // Take a round time for one that was cut off there.
            let step = [MINUTE, SECOND].into_iter().find(|step| moment % step == 0);
            moment + step.unwrap_or(0)
        } else if let Ok(civil) = text.parse::<DateTime>()
            && let Ok(moment) = TimeZone::UTC.to_timestamp(civil)
        {
            moment.as_millisecond() + UNTIL_OVER_EVERYWHERE
        } else {
            // Never believe what is no date, or only a month or a year.
            return Self {
                digest: digest(text),
                settled_at: i64::MAX,
            };
        };
        // A date far ahead does not follow the clock, so it is as good as a version number.
        let is_far_ahead = settled_at > now.as_millisecond() + 2 * UNTIL_OVER_EVERYWHERE;
        Self {
            digest: digest(text),
            settled_at: if is_far_ahead { 0 } else { settled_at },
        }
    }

    pub(in crate::ingest) fn of_file(metadata: &Metadata) -> Option<Self> {
        let modified = Timestamp::try_from(metadata.modified().ok()?).ok()?;
        // Use the time of the inode's change too: a build may give every file one fixed date.
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt as _;
            Timestamp::new(metadata.ctime(), metadata.ctime_nsec() as i32).ok()?
        };
        #[cfg(not(unix))]
        let changed = modified;
        Some(Self {
            digest: digest((metadata.len(), modified, changed)),
            settled_at: changed.as_millisecond() + FILE_TIME_STEP,
        })
    }

    /// What to keep with an answer that was asked for at this time.
    pub(in crate::ingest) fn for_answer_at(self, asked_at: i64) -> Option<u64> {
        (asked_at >= self.settled_at).then_some(self.digest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_vouches_for_an_answer_only_once_it_is_over() {
        let now: Timestamp = "2026-03-10T12:00:30.5Z".parse().unwrap();
        for (lastmod, vouches) in [
            ("2026-03-08", true),
            ("2026-03-10", false),
            ("2026-03-10T11:00:00", false),
            ("2026-03-10T12:00Z", false),
            ("2026-03-10T13:00:29+01:00", true),
            ("2026-03-10T12:00:30Z", false),
            ("2026-03-10T12:00:30.25Z", true),
            ("2031-01-01", true),
            ("2026", false),
        ] {
            let kept = Stamp::of_lastmod(lastmod, now).for_answer_at(now.as_millisecond());
            assert_eq!(kept.is_some(), vouches, "{lastmod}");
        }
    }
}
