//! Numbers as people write them, in any convention.

use std::ops::Range;

use super::text::is_among;
use crate::page::items::graph::Term;
use crate::page::items::value::MAX_NUMBER;

// By the decimal mark that they use. A region overrules its language, as in `de-CH`.
const COMMA_LANGUAGES: &str = "af az be bg bs ca cs da de el es et eu fi fr gl hr hu id is it ka \
                               kk lt lv mk nb nl nn no pl pt ro ru sk sl sq sr sv tr uk vi";
const POINT_LANGUAGES: &str = "en ja zh ko th he hi ms tl fil ga cy mt ta bn ur sw";
const POINT_REGIONS: &str = "ch li mx us pr do gt hn ni pa sv pe";

/// Ratings are brought to this scale, and taken to be on it unless they name another.
const BEST_RATING: f64 = 5.0;
const OUT_OF: [&str; 6] = ["/", " of ", " von ", " sur ", " de ", " su "];

/// What a lone separator before three digits means, as in `1.234` and `1,234`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum LoneSeparator {
    Groups,
    Decimal,
    /// This mark is the decimal one, and the other groups.
    DecimalIs(char),
    /// This mark groups, and the other cannot be told.
    GroupsIs(char),
    Unknown,
}

impl LoneSeparator {
    /// `None` if that cannot be told.
    fn is_decimal(self, mark: char) -> Option<bool> {
        match self {
            Self::Groups => Some(false),
            Self::Decimal => Some(true),
            Self::DecimalIs(decimal) => Some(mark == decimal),
            Self::GroupsIs(grouping) if mark == grouping => Some(false),
            Self::GroupsIs(_) | Self::Unknown => None,
        }
    }
}

pub(super) fn decimal_mark(language: Option<&str>) -> Option<char> {
    let tag = language?.to_ascii_lowercase();
    let mut subtags = tag.split(['-', '_']);
    let primary = subtags.next()?;
    if is_among(primary, POINT_LANGUAGES) || subtags.any(|region| is_among(region, POINT_REGIONS)) {
        Some('.')
    } else {
        is_among(primary, COMMA_LANGUAGES).then_some(',')
    }
}

/// Where `text` has numbers, their separators included.
pub(super) fn spans(text: &str) -> Vec<Range<usize>> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut spans = Vec::new();
    let mut end = 0;
    while let Some(skipped) = text[end..].find(|c: char| c.is_ascii_digit()) {
        let mut start = end + skipped;
        end = start + digits(&text[start..]);
        // Take in the point of `.99` and `$.99`, but not that of `ca.99`.
        let before_point = text[..start].strip_suffix('.');
        if before_point.is_some_and(|before| before.is_empty() || before.ends_with(['$', '£'])) {
            start -= 1;
        }
        while let Some(mark) = text[end..].chars().next() {
            let following = digits(&text[end + mark.len_utf8()..]);
            let joins = match mark {
                '.' | ',' => following > 0,
                ' ' | '\'' | '’' => following == 3 && !text[start..end].contains(['.', ',']),
                _ => false,
            };
            if !joins {
                break;
            }
            end += mark.len_utf8() + following;
        }
        spans.push(start..end);
    }
    spans
}

/// Reads one of [`spans`]. `None` if it is malformed or can be read in two ways.
pub(super) fn parse(written: &str, lone: LoneSeparator) -> Option<f64> {
    let (whole, fraction) = split_at_decimal_mark(written, lone)?;
    let groups: Vec<&str> = whole.split(|c: char| !c.is_ascii_digit()).collect();
    if !is_well_grouped(&groups) {
        return None;
    }
    let number: f64 = format!("0{}.{fraction}0", groups.concat()).parse().ok()?;
    (number < MAX_NUMBER).then_some(number)
}

/// The whole part and the fraction, which may be empty. `None` if the mark cannot be told.
fn split_at_decimal_mark(written: &str, lone: LoneSeparator) -> Option<(&str, &str)> {
    let Some(at) = written.rfind(['.', ',']) else {
        return Some((written, ""));
    };
    let mark = char::from(written.as_bytes()[at]);
    let before = &written[..at];
    let after = &written[at + 1..];
    let could_group = after.len() == 3
        && (1..=3).contains(&before.len())
        && !before.starts_with('0')
        && before.bytes().all(|byte| byte.is_ascii_digit());
    let is_decimal = if could_group {
        lone.is_decimal(mark)?
    } else {
        !before.contains(mark)
    };
    Some(if is_decimal {
        (before, after)
    } else {
        (written, "")
    })
}

/// Groups in the middle may have two digits, as in India's `1,23,456`.
fn is_well_grouped(groups: &[&str]) -> bool {
    let [first, middle @ .., last] = groups else {
        return true;
    };
    first.len() <= 3 && last.len() == 3 && middle.iter().all(|group| matches!(group.len(), 2 | 3))
}

/// The only number in `text`.
pub(super) fn single(text: &str, lone: LoneSeparator) -> Option<f64> {
    let [span] = spans(text).try_into().ok()?;
    let is_negative = matches!(&text[..span.start], "-" | "−");
    let number = parse(&text[span], lone)?;
    Some(if is_negative { -number } else { number })
}

/// The only number in a value that is written for machines, in which a separator is decimal.
pub(super) fn of_term(term: Term<'_>) -> Option<f64> {
    single(&term.label()?, LoneSeparator::Decimal)
}

/// A rating such as `4,5`, `9/10` or `90%`, out of 5 and to two decimals. `best` is the top of the
/// scale, if it is stated apart.
pub(super) fn rating(text: &str, best: Option<f64>) -> Option<f64> {
    let numbers: Option<Vec<f64>> = spans(text)
        .into_iter()
        .map(|span| parse(&text[span], LoneSeparator::Decimal))
        .collect();
    let (value, best) = match numbers?[..] {
        [value] if text.contains('%') => (value, 100.0),
        [value] => (value, best.unwrap_or(BEST_RATING)),
        [value, best] if OUT_OF.iter().any(|word| text.contains(word)) => (value, best),
        _ => return None,
    };
    if value > best || best <= 0.0 || text.starts_with('-') {
        return None;
    }
    let hundredths = value / best * (BEST_RATING * 100.0);
    Some(hundredths.round() / 100.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_amount_is_read_back_in_any_convention() {
        let mut rng = fastrand::Rng::with_seed(6);
        for _ in 0..3_000 {
            let limit = 10_u64.pow(rng.u32(1..10));
            let whole = rng.u64(..limit);
            let cents = rng.u8(..100);
            let (group, point) = rng
                .choice([(",", '.'), (".", ','), (" ", ','), ("'", '.'), ("", '.')])
                .unwrap();
            let digits = whole.to_string();
            let groups: Vec<_> = digits
                .as_bytes()
                .rchunks(3)
                .rev()
                .map(|group| str::from_utf8(group).unwrap())
                .collect();
            let written = groups.join(group);
            let with_cents = format!("€ {written}{point}{cents:02}");
            assert_eq!(
                single(&with_cents, LoneSeparator::Unknown),
                format!("{whole}.{cents:02}").parse().ok(),
                "{with_cents}"
            );
            assert_eq!(
                single(&written, LoneSeparator::DecimalIs(point)),
                Some(whole as f64),
                "{written}"
            );
            assert!(
                single(&written, LoneSeparator::Unknown).is_none_or(|read| read == whole as f64),
                "{written}"
            );
        }
    }
}
