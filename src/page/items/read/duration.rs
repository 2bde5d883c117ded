//! Durations, in minutes.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::number::{self, LoneSeparator};
use super::text::{has_word, leading_word};

const MINUTE: f64 = 1.0;
const SECOND: f64 = MINUTE / 60.0;
const HOUR: f64 = 60.0 * MINUTE;
const DAY: f64 = 24.0 * HOUR;
const WEEK: f64 = 7.0 * DAY;

/// These make a range, or add a fraction in words, so the figures do not add up to the whole.
const DOUBTFUL_WORDS: &str = "to or bis oder à ou tot half halb halbe demi demie media mezza";

/// `PT1H30M`, `1 hr 30 mins`, `1½ hours`, `01:30:00` or a bare number. Ranges are not read.
pub(super) fn minutes(text: &str) -> Option<f64> {
    let text = with_decimals(&without_empty_parts(text.to_lowercase()));
    let spans = number::spans(&text);
    let numbers: Vec<f64> = spans
        .iter()
        .map(|span| number::parse(&text[span.clone()], LoneSeparator::Unknown))
        .collect::<Option<_>>()?;
    let has_fraction = text.contains(|c: char| c.is_numeric() && !c.is_ascii_digit());
    let is_in_doubt = text.contains(['-', '–', '/', '⁄']) || has_word(&text, DOUBTFUL_WORDS);
    if has_fraction || is_in_doubt || numbers.is_empty() {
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

/// `PTH45MS` as `PT45M`: templates print each letter, whether or not it has a figure.
fn without_empty_parts(text: String) -> String {
    let is_of_iso = |c: char| c.is_ascii_digit() || "ymwdths.,".contains(c);
    let Some(parts) = text.strip_prefix('p') else {
        return text;
    };
    if !parts.chars().all(is_of_iso) {
        return text;
    }
    let mut kept = String::from("p");
    for c in parts.chars() {
        let has_figure = kept.ends_with(|last: char| last.is_ascii_digit());
        if has_figure || c == 't' || !c.is_alphabetic() {
            kept.push(c);
        }
    }
    kept
}

/// `1½ h` and `1 1/2 h` as `1.5 h`. What is no plain fraction stays as it is.
fn with_decimals(text: &str) -> String {
    static FRACTION: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?x)
            (?: (?<whole>[0-9]+) (?: \x20?(?<sign>[½¼¾⅓⅔]) | [\x20-](?<figures>[0-9]+[/⁄][0-9]+) )
              | (?<lone>[½¼¾⅓⅔]|[0-9]+[/⁄][0-9]+) )
            \x20? (?<unit>[a-z]+)";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let decimal = |parts: &Captures<'_>| {
        let part = |name| Some(parts.name(name)?.as_str());
        let unit = &parts["unit"];
        // Doubt `2/3 hours`: before a plural, it may be two or three.
        if part("lone").is_some_and(|lone| lone.contains('/')) && unit.ends_with('s') {
            return None;
        }
        let fraction = fraction(part("sign").or(part("figures")).or(part("lone"))?)?;
        let whole: f64 = part("whole").unwrap_or("0").parse().ok()?;
        Some(format!("{:.6} {unit}", whole + fraction))
    };
    let replaced = FRACTION.replace_all(text, |parts: &Captures<'_>| {
        decimal(parts).unwrap_or_else(|| parts[0].into())
    });
    replaced.into_owned()
}

fn fraction(written: &str) -> Option<f64> {
    match written.replace('⁄', "/").as_str() {
        "½" | "1/2" => Some(0.5),
        "¼" | "1/4" => Some(0.25),
        "¾" | "3/4" => Some(0.75),
        "⅓" | "1/3" => Some(1.0 / 3.0),
        "⅔" => Some(2.0 / 3.0),
        _ => None,
    }
}

/// The length of the unit that follows a number.
fn unit_after(text: &str, number: &Range<usize>) -> Option<f64> {
    let mut unit = leading_word(&text[number.end..]);
    let is_in_iso_date_part = is_iso(text) && !text[..number.start].contains(['t', 'h']);
    if is_in_iso_date_part {
        unit = unit.trim_end_matches('t');
    }
    match unit {
        // Refuse months: they have no fixed length, and `P30M` is more often a slip for minutes.
        "m" if is_in_iso_date_part => None,
        "w" | "week" | "weeks" => Some(WEEK),
        "d" | "day" | "days" | "tag" | "tage" | "jour" | "jours" | "día" | "días" => Some(DAY),
        "h" | "hr" | "hrs" | "hur" | "hour" | "hours" | "std" | "stunde" | "stunden" | "heure"
        | "heures" | "hora" | "horas" | "ora" | "ore" | "uur" => Some(HOUR),
        "m" | "mn" => Some(MINUTE),
        "s" | "sec" | "secs" | "second" | "seconds" => Some(SECOND),
        other => other.starts_with("min").then_some(MINUTE),
    }
}

fn is_iso(text: &str) -> bool {
    text.strip_prefix('p')
        .is_some_and(|rest| rest.starts_with(|c: char| c == 't' || c.is_ascii_digit()))
}
