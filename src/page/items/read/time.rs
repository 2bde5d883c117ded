//! Dates and durations.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::Offset;
use regex::Regex;

use super::number::{self, LoneSeparator};
use super::text::{is_among, leading_word, words};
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

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let clock = r"([0-9]{1,2})(?::([0-9]{2})(?::([0-9]{2})(?:[.,][0-9]+)?)? ?(?:([ap])\.?m\.?)?| ?([ap])\.?m\.?)";
    Regex::new(&format!(
        r"{clock} ?(z|utc|gmt)? ?(?:([+-])([0-9]{{1,2}}):?([0-9]{{2}})?( ?[ap]m)?)?"
    ))
    .expect("the pattern is valid")
});

/// `None` unless `text` names one day beyond doubt.
pub(super) fn moment(text: &str) -> Option<Moment> {
    let text = text.to_lowercase();
    if let (10 | 13, Ok(count)) = (text.len(), text.parse::<i64>()) {
        let seconds = if text.len() == 13 {
            count / 1000
        } else {
            count
        };
        let utc = Offset::UTC.to_datetime(Timestamp::from_second(seconds).ok()?);
        return Some(Moment {
            day: utc.date(),
            time: Some(utc.time()),
            offset_seconds: Some(0),
        });
    }
    let Some(clock) = CLOCK.captures(&text) else {
        return Some(Moment {
            day: day(&text)?,
            time: None,
            offset_seconds: None,
        });
    };
    let whole = clock.get(0)?;
    let (before, after) = (&text[..whole.start()], &text[whole.end()..]);
    let day = day(before).or_else(|| day(&format!("{before} {after}")))?;
    let part = |group: usize| {
        clock
            .get(group)
            .and_then(|digits| digits.as_str().parse::<i8>().ok())
            .unwrap_or(0)
    };
    let half = clock.get(4).or(clock.get(5)).map(|half| half.as_str());
    let hour = match half {
        Some(half) if part(1) <= 12 => part(1) % 12 + if half == "p" { 12 } else { 0 },
        _ => part(1),
    };
    // In `7:00-9:00 pm` the second time is an end, not an offset, and the first is in doubt.
    if clock.get(10).is_some()
        || (half.is_none()
            && ["am", "pm", "a.m.", "p.m."]
                .iter()
                .any(|end| after.ends_with(end)))
    {
        return Some(Moment {
            day,
            time: half.and_then(|_| Time::new(hour, part(2), 0, 0).ok()),
            offset_seconds: None,
        });
    }
    let offset_seconds = match clock
        .get(7)
        .map(|sign| if sign.as_str() == "-" { -1 } else { 1 })
    {
        Some(sign) => (part(8) <= 14 && part(9) < 60 && !after.starts_with('.'))
            .then(|| sign * (i32::from(part(8)) * 60 + i32::from(part(9))) * 60),
        None => clock.get(6).map(|_| 0),
    };
    Some(Moment {
        day,
        time: Time::new(hour, part(2), part(3), 0).ok(),
        offset_seconds,
    })
}

fn day(text: &str) -> Option<Date> {
    let numbers: Vec<&str> = text
        .split(|c: char| !c.is_ascii_digit())
        .filter(|digits| !digits.is_empty())
        .collect();
    let month_of = |word: &str| MONTHS.iter().position(|names| is_among(word, names));
    let words: Vec<&str> = words(text).filter(|word| word.len() > 2).collect();
    // Before another word, `mar.` is Tuesday in French, Spanish and Italian.
    let is_weekday = words.len() > 1 && (text.starts_with("mar.") || text.starts_with("mar,"));
    let named = words
        .into_iter()
        .skip(usize::from(is_weekday))
        .filter_map(month_of)
        .next_back();
    let (year, month, day): (&str, i8, &str) = match (named, numbers.as_slice()) {
        (Some(month), &[day, year] | &[year, day]) if year.len() == 4 && day.len() <= 2 => {
            (year, month as i8 + 1, day)
        }
        (None, &[digits]) if digits.len() == 8 => {
            (&digits[..4], digits[4..6].parse().ok()?, &digits[6..])
        }
        (None, &[year, month, day]) if year.len() == 4 => (year, month.parse().ok()?, day),
        (None, &[first, second, year]) if year.len() == 4 => {
            let (a, b): (i8, i8) = (first.parse().ok()?, second.parse().ok()?);
            // Those who write dates with dots put the day first.
            if b > 12 {
                (year, a, second)
            } else if a > 12 || a == b || text.contains(&format!("{first}.")) {
                (year, b, first)
            } else {
                return None;
            }
        }
        _ => return None,
    };
    Date::new(year.parse().ok()?, month, day.parse().ok()?).ok()
}

/// What an unset date prints as: year 0 or 1, 1900, or the start of Unix time in any zone.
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

pub(super) fn last_second(moment: &Moment) -> Option<i64> {
    second(moment, Time::MAX)
}

/// The Unix time of `moment`, at `otherwise` if it is a whole day. Without an offset it is read as UTC.
fn second(moment: &Moment, otherwise: Time) -> Option<i64> {
    let offset = Offset::from_seconds(moment.offset_seconds.unwrap_or(0)).ok()?;
    Some(
        offset
            .to_timestamp(moment.day.to_datetime(moment.time.unwrap_or(otherwise)))
            .ok()?
            .as_second(),
    )
}

/// `PT1H30M`, `1 hr 30 mins`, `01:30:00` or a bare number, in minutes.
pub(super) fn minutes(text: &str) -> Option<f64> {
    let text = text.to_lowercase();
    let spans = number::spans(&text);
    let numbers: Vec<f64> = spans
        .iter()
        .map(|span| number::parse(&text[span.clone()], LoneSeparator::Unknown))
        .collect::<Option<_>>()?;
    if text.contains(['-', '–', '/', '½', '¼', '¾']) || numbers.is_empty() {
        return None;
    }
    if let ([hours, minutes, seconds], 2) = (numbers.as_slice(), text.matches(':').count()) {
        return Some(hours * 60.0 + minutes + (seconds / 60.0).round());
    }
    let is_iso = text
        .strip_prefix('p')
        .is_some_and(|rest| rest.starts_with(|c: char| c == 't' || c.is_ascii_digit()));
    let (mut total, mut previous) = (0.0, None);
    for (span, number) in spans.iter().zip(numbers) {
        let unit = leading_word(&text[span.end..]);
        let before_time = is_iso && !text[..span.start].contains('t');
        let length = match if before_time {
            unit.trim_end_matches('t')
        } else {
            unit
        } {
            _ if number == 0.0 => 0.0,
            // Months have no fixed length, and `P30M` is more often a slip for minutes.
            "m" if before_time => return None,
            "w" | "week" | "weeks" => 10_080.0,
            "d" | "day" | "days" => 1_440.0,
            "h" | "hr" | "hrs" | "hur" | "hour" | "hours" | "std" | "stunde" | "stunden"
            | "heure" | "heures" | "hora" | "horas" => 60.0,
            "m" | "mn" => 1.0,
            unit if unit.starts_with("min") => 1.0,
            "s" | "sec" | "secs" | "second" | "seconds" => 1.0 / 60.0,
            "" if span.end == text.len() && (spans.len() == 1 || previous == Some(60.0)) => 1.0,
            _ => return None,
        };
        total += number * length;
        previous = Some(length);
    }
    Some((total * 100.0).round() / 100.0)
}
