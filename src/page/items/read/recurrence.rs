//! On which days a `Schedule` falls. Its properties mean what those of iCalendar's `RRULE` do.

use std::collections::HashSet;

use jiff::civil::{Date, Weekday};

use super::text::is_among;
use super::{Unclear, time};
use crate::page::items::graph::{Term, Thing};

/// From Monday on.
const WEEKDAYS: [&str; 7] = [
    "monday mon mo montag lundi lunes",
    "tuesday tue tues tu dienstag mardi martes",
    "wednesday wed we mittwoch mercredi miércoles",
    "thursday thu thur thurs th donnerstag jeudi jueves",
    "friday fri fr freitag vendredi viernes",
    "saturday sat sa samstag samedi sábado",
    "sunday sun su sonntag dimanche domingo",
];
const DAYS_IN_A_WEEK: i8 = 7;
const MONTHS_IN_A_YEAR: i64 = 12;
/// How many values one of the `by…` properties may have.
const MAX_VALUES: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Unit {
    Day,
    Week,
    Month,
    Year,
}

/// Every so many units.
#[derive(Debug, Clone, Copy)]
struct Frequency(i64, Unit);

/// A value of `byDay`.
struct ByDay {
    weekday: Weekday,
    /// Which of the month's, as in `2TU`. Negative ones count from its end.
    ordinal: Option<i8>,
}

pub(super) struct Recurrence {
    frequency: Option<Frequency>,
    weekdays: Vec<ByDay>,
    weeks_of_month: Vec<i8>,
    days_of_month: Vec<i8>,
    months: Vec<i8>,
    exceptions: HashSet<Date>,
}

impl Recurrence {
    /// Fails on any part that is not understood, since the others alone would give wrong days.
    pub(super) fn of(schedule: Thing<'_>) -> Result<Self, Unclear> {
        let integers = |key| each(schedule, key, |text| text.parse::<i8>().ok());
        let exceptions = schedule.all("exceptdate").into_iter();
        Ok(Self {
            frequency: each(schedule, "repeatfrequency", frequency)?.pop(),
            weekdays: each(schedule, "byday", by_day)?,
            weeks_of_month: integers("bymonthweek")?,
            days_of_month: integers("bymonthday")?,
            months: integers("bymonth")?,
            exceptions: exceptions
                .filter_map(|term| Some(time::moment(&term.label()?)?.day))
                .collect(),
        })
    }

    pub(super) fn repeats(&self) -> bool {
        self.frequency.is_some() || self.names_days()
    }

    fn names_days(&self) -> bool {
        !self.weekdays.is_empty() || !self.days_of_month.is_empty()
    }

    /// Whether a schedule that begins on `start` falls on `day`.
    pub(super) fn falls_on(&self, day: Date, start: Date) -> bool {
        let is_weekday = |by: &ByDay| {
            by.weekday == day.weekday() && by.ordinal.is_none_or(|nth| is_in_week(day, nth))
        };
        let from_end = day.day() - day.days_in_month() - 1;
        allows(&self.weekdays, is_weekday)
            && allows(&self.weeks_of_month, |&nth| is_in_week(day, nth))
            && allows(&self.days_of_month, |&nth| {
                nth == day.day() || nth == from_end
            })
            && allows(&self.months, |&month| month == day.month())
            && self.keeps_the_beat(day, start)
    }

    pub(super) fn excepts(&self, day: Date) -> bool {
        self.exceptions.contains(&day)
    }

    /// What the `by…` properties leave open is as on the day of `start`.
    fn keeps_the_beat(&self, day: Date, start: Date) -> bool {
        let Some(Frequency(interval, unit)) = self.frequency else {
            return true;
        };
        let is_same_day = self.names_days() || day.day() == start.day();
        let is_like_start = match unit {
            Unit::Day => true,
            Unit::Week => self.names_days() || day.weekday() == start.weekday(),
            Unit::Month if !self.weeks_of_month.is_empty() => {
                self.names_days() || day.weekday() == start.weekday()
            }
            Unit::Month => is_same_day,
            Unit::Year => is_same_day && (!self.months.is_empty() || day.month() == start.month()),
        };
        is_like_start && units_between(start, day, unit) % interval == 0
    }
}

fn allows<T>(values: &[T], matches: impl Fn(&T) -> bool) -> bool {
    values.is_empty() || values.iter().any(matches)
}

/// Whether `day` is the `nth` of its weekday in its month.
fn is_in_week(day: Date, nth: i8) -> bool {
    let from_start = (day.day() - 1) / DAYS_IN_A_WEEK + 1;
    let from_end = (day.days_in_month() - day.day()) / DAYS_IN_A_WEEK + 1;
    nth == from_start || nth == -from_end
}

/// Counts the borders of the calendar that lie between. A week begins on Monday.
fn units_between(start: Date, day: Date, unit: Unit) -> i64 {
    let days = day.duration_since(start).as_hours() / 24;
    let years = i64::from(day.year() - start.year());
    match unit {
        Unit::Day => days,
        Unit::Week => {
            let since_monday = i64::from(start.weekday().to_monday_zero_offset());
            (days + since_monday) / i64::from(DAYS_IN_A_WEEK)
        }
        Unit::Month => years * MONTHS_IN_A_YEAR + i64::from(day.month() - start.month()),
        Unit::Year => years,
    }
}

/// All values of a property. One text may have several, as `MO,WE` has.
fn each<T>(
    schedule: Thing<'_>,
    key: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Vec<T>, Unclear> {
    let mut values = Vec::new();
    for term in schedule.all(key) {
        let entries = match term {
            Term::Text(text) => text.split(',').map(Term::Text).collect(),
            Term::Number(_) | Term::Thing(_) => vec![term],
        };
        for entry in entries {
            let names = entry.member_names();
            match names.iter().find_map(|name| parse(name)) {
                Some(value) if values.len() < MAX_VALUES => values.push(value),
                _ => return Err(Unclear(entry.label().unwrap_or_else(|| names.concat()))),
            }
        }
    }
    Ok(values)
}

/// `p2w` or `weekly`.
fn frequency(text: &str) -> Option<Frequency> {
    let period = match text {
        "daily" => "p1d",
        "weekly" => "p1w",
        "fortnightly" => "p2w",
        "monthly" => "p1m",
        "yearly" | "annually" => "p1y",
        _ => text,
    };
    let period = period.strip_prefix('p')?;
    let (count, unit) = period.split_at(period.find(char::is_alphabetic)?);
    let count = i64::from(count.parse::<u16>().ok().filter(|count| *count > 0)?);
    let week = i64::from(DAYS_IN_A_WEEK);
    match unit {
        // Take `P7D` for a week, so that `byDay` may name other days than that of the start.
        "d" if count % week == 0 => Some(Frequency(count / week, Unit::Week)),
        "d" => Some(Frequency(count, Unit::Day)),
        "w" => Some(Frequency(count, Unit::Week)),
        "m" => Some(Frequency(count, Unit::Month)),
        "y" => Some(Frequency(count, Unit::Year)),
        _ => None,
    }
}

/// `tuesday`, `tu` or `2tu`.
fn by_day(text: &str) -> Option<ByDay> {
    let (ordinal, name) = text.split_at(text.find(char::is_alphabetic)?);
    let position = WEEKDAYS.iter().position(|names| is_among(name, names))?;
    let ordinal = if ordinal.is_empty() {
        None
    } else {
        Some(ordinal.parse().ok()?)
    };
    Some(ByDay {
        weekday: Weekday::from_monday_zero_offset(position as i8).ok()?,
        ordinal,
    })
}
