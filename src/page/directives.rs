//! What a page asks of crawlers, in `<meta name="robots">` or in `X-Robots-Tag`.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

const OUR_NAMES: [&str; 3] = ["sitetools", "*", "robots"];
const EXPIRY: &str = "unavailable_after";

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Directives {
    pub(crate) noindex: bool,
    pub(crate) nofollow: bool,
    /// The Unix time from which the page counts as `noindex`.
    pub(crate) unavailable_after: Option<i64>,
}

impl Directives {
    pub(crate) fn forbid_indexing(&self, now: Timestamp) -> bool {
        self.noindex
            || self
                .unavailable_after
                .is_some_and(|end| end <= now.as_second())
    }

    pub(super) fn read_meta(&mut self, content: &str) {
        self.read(content, false);
    }

    /// Takes in one line of `X-Robots-Tag`.
    pub(crate) fn read_header(&mut self, line: &str) {
        self.read(line, true);
    }

    /// The name of a crawler, as in `otherbot: nofollow, noindex`, holds for the rest of the line.
    fn read(&mut self, line: &str, may_name_crawlers: bool) {
        let line = line.to_ascii_lowercase();
        let directives: Vec<&str> = line.split([',', ';']).map(str::trim).collect();
        let mut is_for_us = true;
        for (position, &directive) in directives.iter().enumerate() {
            let mut rule = directive;
            if may_name_crawlers
                && let Some((name, rest)) = directive.split_once(':')
                && names_a_crawler(name.trim())
            {
                is_for_us = OUR_NAMES.contains(&name.trim());
                rule = rest.trim();
            }
            if !is_for_us {
                continue;
            }
            if let Some(value) = rule.strip_prefix(EXPIRY) {
                // Try what follows the next comma too: a date may start with its weekday.
                let after_weekday = directives.get(position + 1).copied().unwrap_or_default();
                let value = value.trim_start_matches([':', ' ']);
                let end = unix_time(value).or_else(|| unix_time(after_weekday));
                self.unavailable_after = end.into_iter().chain(self.unavailable_after).min();
                continue;
            }
            // Join a rule to its value, so that `max-image-preview: none` is not read as `none`.
            for word in rule.replace(": ", ":").split_ascii_whitespace() {
                self.noindex |= matches!(word, "noindex" | "none");
                self.nofollow |= matches!(word, "nofollow" | "none");
            }
        }
    }
}

/// A colon also follows a directive that takes a value, and stands within the time of a date.
fn names_a_crawler(before_colon: &str) -> bool {
    let takes_a_value = before_colon.starts_with("max-") || before_colon == EXPIRY;
    !takes_a_value && !before_colon.contains(' ')
}

/// Reads the forms of ISO 8601, RFC 822 and RFC 850. A time without a zone is in UTC.
fn unix_time(text: &str) -> Option<i64> {
    if let Ok(moment) = text.parse::<Timestamp>() {
        return Some(moment.as_second());
    }
    // RFC 850 writes RFC 822's date with hyphens.
    let spaced = text.replacen('-', " ", 2).replace(" utc", " gmt");
    for written in [text, &spaced] {
        if let Ok(moment) = jiff::fmt::rfc2822::parse(written) {
            return Some(moment.timestamp().as_second());
        }
    }
    let civil = match text.parse::<DateTime>() {
        Ok(civil) => civil,
        Err(_) => Date::strptime("%d %b %Y", &spaced).ok()?.into(),
    };
    Some(TimeZone::UTC.to_timestamp(civil).ok()?.as_second())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn header(line: &str) -> Directives {
        let mut directives = Directives::default();
        directives.read_header(line);
        directives
    }

    #[test]
    fn the_header_binds_unless_it_names_another_crawler() {
        for line in [
            "NoIndex",
            "nofollow, noindex",
            "none",
            "sitetools: noindex",
            "max-snippet: 20, noindex",
            "unavailable_after: Fri, 25 Jun 2010 15:00:00 PST, noindex",
        ] {
            assert!(header(line).noindex, "{line}");
        }
        for line in [
            "otherbot: nofollow, noindex",
            "max-image-preview: none",
            "index",
        ] {
            assert_eq!(header(line), Directives::default(), "{line}");
        }
        assert!(header("noarchive, nofollow").nofollow);
    }

    #[test]
    fn an_end_of_availability_is_read_in_any_usual_spelling() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..100 {
            let moment = Timestamp::from_second(rng.i64(10_000..24_000) * 86_400).unwrap();
            for form in [
                "%Y-%m-%d",
                "%Y-%m-%dT%H:%M:%S",
                "%Y-%m-%dT%H:%M:%S+00:00",
                "%d %b %Y",
                "%d %b %Y %H:%M:%S UTC",
                "%a, %d %b %Y %H:%M:%S GMT",
                "%A, %d-%b-%y %H:%M:%S GMT",
            ] {
                let line = format!("sitetools: unavailable_after: {}", moment.strftime(form));
                assert_eq!(
                    header(&line).unavailable_after,
                    Some(moment.as_second()),
                    "{line}"
                );
            }
        }
    }
}
