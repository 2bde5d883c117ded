//! Dates and times of day.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::Offset;
use regex::{Captures, Regex};

use super::text::{is_among, words};
use crate::page::items::Moment;

/// In English, German, French and Spanish.
const MONTHS: [&str; 12] = [
    "january jan januar janvier janv enero ene",
    "february feb februar février févr febrero",
    "march mar märz mär mars marzo",
    "april apr avril avr abril abr",
    "may mai mayo",
    "june jun juni juin junio",
    "july jul juli juillet juil julio",
    "august aug août agosto ago",
    "september sep sept septembre septiembre",
    "october oct oktober okt octobre octubre",
    "november nov novembre noviembre",
    "december dec dezember dez décembre déc diciembre dic",
];

const UNIX_SECONDS_DIGITS: usize = 10;
const UNIX_MILLISECONDS_DIGITS: usize = 13;
const MAX_OFFSET_HOURS: i8 = 14;

/// A time of day in lower case: `19:30:00.5+02:00`, `7:30 p.m.`, `7pm utc`.
static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)
        (?<hour>[0-9]{1,2})
        (?:
            :(?<minute>[0-9]{2})
            (?: :(?<second>[0-9]{2}) (?:[.,][0-9]+)? )?
            \x20? (?: (?<half>[ap])\.?m\.? )?
        |
            \x20? (?<half_after_hour>[ap])\.?m\.?
        )
        \x20? (?<utc>z|utc|gmt)? \x20?
        (?:
            (?<sign>[+-]) (?<offset_hours>[0-9]{1,2}) :? (?<offset_minutes>[0-9]{2})?
            (?<half_after_offset>\x20?[ap]m)?
        )?";
    Regex::new(pattern).expect("the pattern is valid")
});

/// A match of [`CLOCK`], and the text on either side of it.
struct Clock<'t> {
    parts: Captures<'t>,
    before: &'t str,
    after: &'t str,
}

impl<'t> Clock<'t> {
    fn find(text: &'t str) -> Option<Self> {
        let parts = CLOCK.captures(text)?;
        let whole = parts.get(0)?;
        Some(Self {
            before: &text[..whole.start()],
            after: &text[whole.end()..],
            parts,
        })
    }

    fn part(&self, name: &str) -> Option<&'t str> {
        self.parts.name(name).map(|part| part.as_str())
    }

    /// Zero for a part that is not given.
    fn number(&self, name: &str) -> i8 {
        self.part(name)
            .and_then(|digits| digits.parse().ok())
            .unwrap_or(0)
    }

    /// `a` or `p`, on a clock of twelve hours.
    fn half(&self) -> Option<&'t str> {
        self.part("half").or(self.part("half_after_hour"))
    }

    fn hour(&self) -> i8 {
        match (self.half(), self.number("hour")) {
            (Some("a"), 12) => 0,
            (Some("p"), hour @ ..12) => hour + 12,
            (_, hour) => hour,
        }
    }

    /// Whether a second time follows, as in `7:00-9:00 pm` and `7:00 to 9:00 pm`.
    fn starts_a_range(&self) -> bool {
        let ends_with_half = ["am", "pm", "a.m.", "p.m."]
            .iter()
            .any(|half| self.after.ends_with(half));
        self.part("half_after_offset").is_some() || (self.half().is_none() && ends_with_half)
    }

    fn offset_seconds(&self) -> Option<i32> {
        let Some(sign) = self.part("sign") else {
            return self.part("utc").is_some().then_some(0);
        };
        let hours = self.number("offset_hours");
        let minutes = self.number("offset_minutes");
        let has_fraction = self.after.starts_with('.');
        if hours > MAX_OFFSET_HOURS || minutes >= 60 || has_fraction {
            return None;
        }
        let seconds = (i32::from(hours) * 60 + i32::from(minutes)) * 60;
        Some(if sign == "-" { -seconds } else { seconds })
    }

    fn on(&self, day: Date) -> Moment {
        let time_at = |second| Time::new(self.hour(), self.number("minute"), second, 0).ok();
        if !self.starts_a_range() {
            return Moment {
                day,
                time: time_at(self.number("second")),
                offset_seconds: self.offset_seconds(),
            };
        }
        // The end of a range is no offset, and its start is in doubt without its own `am` or `pm`.
        let time = if self.half().is_some() {
            time_at(0)
        } else {
            None
        };
        Moment {
            day,
            time,
            offset_seconds: None,
        }
    }
}

/// `None` unless `text` names one day beyond doubt.
pub(super) fn moment(text: &str) -> Option<Moment> {
    let text = text.to_lowercase();
    match (text.len(), text.parse::<i64>()) {
        (UNIX_SECONDS_DIGITS, Ok(seconds)) => return of_unix_time(seconds),
        (UNIX_MILLISECONDS_DIGITS, Ok(milliseconds)) => return of_unix_time(milliseconds / 1000),
        _ => {}
    }
    let Some(clock) = Clock::find(&text) else {
        return Some(Moment {
            day: day(&text)?,
            time: None,
            offset_seconds: None,
        });
    };
    // The year may follow the time, as in `Fri Mar 15 10:00:00 UTC 2024`.
    let day = day(clock.before).or_else(|| day(&format!("{} {}", clock.before, clock.after)))?;
    Some(clock.on(day))
}

fn of_unix_time(seconds: i64) -> Option<Moment> {
    let utc = Offset::UTC.to_datetime(Timestamp::from_second(seconds).ok()?);
    Some(Moment {
        day: utc.date(),
        time: Some(utc.time()),
        offset_seconds: Some(0),
    })
}

fn day(text: &str) -> Option<Date> {
    let numbers: Vec<&str> = text
        .split(|c: char| !c.is_ascii_digit())
        .filter(|digits| !digits.is_empty())
        .collect();
    let (year, month, day): (&str, i8, &str) = match (named_month(text), numbers.as_slice()) {
        (Some(month), &[day, year] | &[year, day]) if year.len() == 4 && day.len() <= 2 => {
            (year, month, day)
        }
        (None, &[digits]) if digits.len() == 8 => {
            (&digits[..4], digits[4..6].parse().ok()?, &digits[6..])
        }
        (None, &[year, month, day]) if year.len() == 4 => (year, month.parse().ok()?, day),
        (None, &[first, second, year]) if year.len() == 4 => {
            let (month, day) = month_and_day(first, second, text)?;
            (year, month, day)
        }
        _ => return None,
    };
    Date::new(year.parse().ok()?, month, day.parse().ok()?).ok()
}

/// The last month that `text` names, from 1.
fn named_month(text: &str) -> Option<i8> {
    let mut words: Vec<&str> = words(text).filter(|word| word.len() > 2).collect();
    // Skip `mar.` before another word: there it is Tuesday in French, Spanish and Italian.
    if words.len() > 1 && (text.starts_with("mar.") || text.starts_with("mar,")) {
        words.remove(0);
    }
    let month_of = |word: &&str| MONTHS.iter().position(|names| is_among(word, names));
    let position = words.iter().rev().find_map(month_of)?;
    Some(position as i8 + 1)
}

/// Tells the month from the day in the two numbers before a year. `None` for `01/02/2024`.
fn month_and_day<'t>(first: &'t str, second: &'t str, text: &str) -> Option<(i8, &'t str)> {
    let first_number: i8 = first.parse().ok()?;
    let second_number: i8 = second.parse().ok()?;
    // Those who write dates with dots put the day first.
    let has_dots = text.contains(&format!("{first}."));
    if second_number > 12 {
        Some((first_number, second))
    } else if first_number > 12 || first_number == second_number || has_dots {
        Some((second_number, first))
    } else {
        None
    }
}

/// Whether `text` is what an unset date prints as: year 0, 1 or 9999, the start of 1900, or the
/// start of Unix time in any zone.
pub(super) fn is_placeholder(text: &str) -> bool {
    text == "0"
        || text.starts_with("0000")
        || text.starts_with("-0001")
        || moment(text).is_some_and(|Moment { day, .. }| {
            matches!(
                (day.year(), day.month(), day.day()),
                (..=1 | 9999, ..) | (1900 | 1970, 1, 1) | (1969, 12, 31)
            )
        })
}

pub(super) fn first_second(moment: &Moment) -> Option<i64> {
    second(moment, Time::MIN)
}

pub(in crate::page::items) fn last_second(moment: &Moment) -> Option<i64> {
    second(moment, Time::MAX)
}

/// The Unix time of `moment`, at `otherwise` if it is a whole day. Without an offset it is in UTC.
fn second(moment: &Moment, otherwise: Time) -> Option<i64> {
    let offset = Offset::from_seconds(moment.offset_seconds.unwrap_or(0)).ok()?;
    let local = moment.day.to_datetime(moment.time.unwrap_or(otherwise));
    Some(offset.to_timestamp(local).ok()?.as_second())
}
