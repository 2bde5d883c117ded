//! Whether two dates with times are those of two performances, or of one that is written two ways.

use std::hash::{Hash, Hasher};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::Scope;
use crate::config::Collection;
use crate::page::items::{Item, Moment, Value};

/// No time zone is further from UTC, so no mistake about the zone moves a time by more.
const MAX_ZONE_SHIFT_MINUTES: i64 = 14 * 60;
const MIDNIGHT: i16 = 0;

/// A [`Moment`] to the minute, in half its size.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Start {
    day: Date,
    minute_of_day: Option<i16>,
    offset_minutes: Option<i16>,
}

impl Start {
    /// When the item takes place: the first of its fields that keeps a time.
    pub(crate) fn of(item: &Item, collection: &Collection) -> Option<Self> {
        let field = collection.fields.iter().find(|field| field.time)?;
        let Value::Date(moment) = item.values.get(&field.name)? else {
            return None;
        };
        Some(Self::at(moment))
    }

    pub(super) fn at(moment: &Moment) -> Self {
        Self {
            day: moment.day,
            minute_of_day: moment
                .time
                .map(|time| i16::from(time.hour()) * 60 + i16::from(time.minute())),
            offset_minutes: moment.offset_seconds.map(|seconds| (seconds / 60) as i16),
        }
    }

    /// Whether `listed`, from another page, is another performance than this one.
    pub(crate) fn is_other_than_listed(self, listed: Self) -> bool {
        self.differs_from(listed, Scope::AcrossPages)
    }

    pub(super) fn differs_from(self, other: Self, scope: Scope) -> bool {
        let is_other_day = self.day != other.day;
        let are_clocks_comparable = self.has_time(scope)
            && other.has_time(scope)
            && self.offset_minutes == other.offset_minutes;
        if are_clocks_comparable {
            return is_other_day || self.minute_of_day != other.minute_of_day;
        }
        match scope {
            Scope::OnePage => is_other_day,
            // Allow for a list that gives the start in another time zone, rightly or not, which
            // can move it to another day.
            Scope::AcrossPages => is_other_day && self.minutes_from(other) > MAX_ZONE_SHIFT_MINUTES,
        }
    }

    fn has_time(self, scope: Scope) -> bool {
        match scope {
            Scope::OnePage => self.minute_of_day.is_some(),
            // Take midnight for no time, since a list that knows only the day prints it so.
            Scope::AcrossPages => self.minute_of_day.is_some_and(|minute| minute != MIDNIGHT),
        }
    }

    /// A missing time is taken as midnight, and a missing offset as UTC.
    fn minutes_from(self, other: Self) -> i64 {
        let utc_minute = |start: Self| {
            i64::from(start.minute_of_day.unwrap_or(MIDNIGHT) - start.offset_minutes.unwrap_or(0))
        };
        let between_days = self.day.duration_since(other.day).as_mins();
        (between_days + utc_minute(self) - utc_minute(other)).abs()
    }
}

/// Leaves out the offset, so that two lists repeat each other even if only one of them gives it.
impl Hash for Start {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.day.hash(hasher);
        self.minute_of_day.hash(hasher);
    }
}
