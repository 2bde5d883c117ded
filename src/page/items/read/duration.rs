//! Durations, in minutes.

use std::ops::Range;

use super::number::{self, LoneSeparator};
use super::text::leading_word;

const MINUTE: f64 = 1.0;
const SECOND: f64 = MINUTE / 60.0;
const HOUR: f64 = 60.0 * MINUTE;
const DAY: f64 = 24.0 * HOUR;
const WEEK: f64 = 7.0 * DAY;

/// `PT1H30M`, `1 hr 30 mins`, `01:30:00` or a bare number. Ranges and fractions are not read.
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
    if let [hours, minutes, seconds] = numbers[..]
        && text.matches(':').count() == 2
    {
        return Some(hours * HOUR + minutes + (seconds / 60.0).round());
    }
    let mut total = 0.0;
    let mut previous_unit = None;
    for (span, number) in spans.iter().zip(numbers) {
        // Take a last number without a unit for minutes, as in `90` and `1h30`.
        let is_bare_minutes =
            span.end == text.len() && (spans.len() == 1 || previous_unit == Some(HOUR));
        let unit = if number == 0.0 {
            // Zero of anything is nothing, even of the years and months in `P0Y0M0DT1H`.
            0.0
        } else if is_bare_minutes {
            MINUTE
        } else {
            unit_after(&text, span)?
        };
        total += number * unit;
        previous_unit = Some(unit);
    }
    Some((total * 100.0).round() / 100.0)
}

/// The length of the unit that follows a number.
fn unit_after(text: &str, number: &Range<usize>) -> Option<f64> {
    let mut unit = leading_word(&text[number.end..]);
    let is_in_iso_date_part = is_iso(text) && !text[..number.start].contains('t');
    if is_in_iso_date_part {
        unit = unit.trim_end_matches('t');
    }
    match unit {
        // Refuse months: they have no fixed length, and `P30M` is more often a slip for minutes.
        "m" if is_in_iso_date_part => None,
        "w" | "week" | "weeks" => Some(WEEK),
        "d" | "day" | "days" => Some(DAY),
        "h" | "hr" | "hrs" | "hur" | "hour" | "hours" | "std" | "stunde" | "stunden" | "heure"
        | "heures" | "hora" | "horas" => Some(HOUR),
        "m" | "mn" => Some(MINUTE),
        "s" | "sec" | "secs" | "second" | "seconds" => Some(SECOND),
        other => other.starts_with("min").then_some(MINUTE),
    }
}

fn is_iso(text: &str) -> bool {
    text.strip_prefix('p')
        .is_some_and(|rest| rest.starts_with(|c: char| c == 't' || c.is_ascii_digit()))
}
