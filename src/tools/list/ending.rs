//! `ends_after`: what is not over at some time. It asks only for numbers that every index has.
//!
//! `web/src/static/ending.ts` does the same for a static build. Both are tested against
//! `tests/cases/filters.json`.

use super::conditions::{DateLimit, has_value};
use crate::config::Field;
use crate::index::entry::SECONDS_PER_DAY;
use crate::index::{Condition, keys};

/// An item with no `end` ends when it starts, which is in the field `start`.
pub(super) fn is_not_before(end: &Field, start: &str, limit: DateLimit) -> Condition {
    let by_start = Condition::All(vec![!has_value(end), lasts_until(start, limit)]);
    Condition::Any(vec![
        lasts_until(&end.name, limit),
        by_start,
        is_yet_to_start(&end.name, start, limit),
    ])
}

/// What has not started is not over, even if the site has given it an earlier end.
fn is_yet_to_start(end: &str, start: &str, limit: DateLimit) -> Condition {
    match limit {
        DateLimit::Day(day) => range(start.into(), day, None),
        DateLimit::Instant { second, day } => {
            // Trust a time of ending over a start with none: east of UTC, an event may be over
            // before the midnight that its start is indexed as.
            let has_better_end = Condition::All(vec![
                !Condition::Key(keys::timed(start)),
                Condition::Key(keys::timed(end)),
                range(end.into(), day, None),
            ]);
            Condition::All(vec![
                range(keys::instant(start), second, None),
                !has_better_end,
            ])
        }
    }
}

/// The items of which neither field says when they end.
pub(super) fn is_unknown(end: &Field, start: &str) -> Condition {
    let has_start = Condition::Key(keys::has(start));
    let is_open_ended = Condition::Key(keys::OPEN_ENDED.into());
    Condition::All(vec![
        !has_value(end),
        Condition::Any(vec![!has_start, is_open_ended]),
    ])
}

fn lasts_until(field: &str, limit: DateLimit) -> Condition {
    match limit {
        DateLimit::Day(day) => range(field.into(), day, None),
        // A date without a time has no zone, so it is compared with the day that the call writes.
        // It is indexed as its midnight in UTC, which the first condition finds for all later days.
        DateLimit::Instant { second, day } => Condition::Any(vec![
            range(keys::instant(field), second, None),
            is_whole_day(field, day),
            is_whole_day(field, day + 1.0),
        ]),
    }
}

/// Tests the instant too, since an index of an earlier release has no key for a time of day.
fn is_whole_day(field: &str, day: f64) -> Condition {
    let midnight = day * SECONDS_PER_DAY as f64;
    Condition::All(vec![
        range(field.into(), day, Some(day)),
        range(keys::instant(field), midnight, Some(midnight)),
        !Condition::Key(keys::timed(field)),
    ])
}

fn range(number: String, min: f64, max: Option<f64>) -> Condition {
    let min = Some(min);
    Condition::Range { number, min, max }
}
