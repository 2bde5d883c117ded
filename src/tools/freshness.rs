//! How long a shared cache may keep what the site answered.

use std::time::{Duration, SystemTime};

use http::{HeaderMap, HeaderName, header};

/// `None` if the answer is not to be shared at all, and zero if the site must be asked each time.
pub(super) fn lifetime(headers: &HeaderMap) -> Option<Duration> {
    let is_for_one_visitor = headers.contains_key(header::SET_COOKIE)
        || values(headers, header::VARY).any(|names| names.contains('*'))
        || directive(headers, "private").is_some();
    if is_for_one_visitor || directive(headers, "no-store").is_some() {
        return None;
    }
    if directive(headers, "no-cache").is_some() {
        return Some(Duration::ZERO);
    }
    let max_age = directive(headers, "s-maxage").or_else(|| directive(headers, "max-age"));
    let lifetime = match max_age {
        Some(text) => parse_seconds(text),
        None => until_expiry(headers).unwrap_or_default(),
    };
    let age = values(headers, header::AGE).next().map(parse_seconds);
    Some(lifetime.saturating_sub(age.unwrap_or_default()))
}

fn values(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lines = headers.get_all(name).into_iter();
    lines.filter_map(|value| value.to_str().ok())
}

/// The value of a `Cache-Control` directive, which is empty for one that has none.
fn directive<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    values(headers, header::CACHE_CONTROL)
        .flat_map(|line| line.split(','))
        .map(str::trim)
        .map(|word| word.split_once('=').unwrap_or((word, "")))
        .find(|(key, _)| key.eq_ignore_ascii_case(name))
        .map(|(_, value)| value)
}

/// What is not a number counts as zero, so that doubt makes a page stale.
fn parse_seconds(text: &str) -> Duration {
    let seconds: u32 = text.trim_matches('"').parse().unwrap_or(0);
    Duration::from_secs(seconds.into())
}

fn until_expiry(headers: &HeaderMap) -> Option<Duration> {
    let time = |name: HeaderName| httpdate::parse_http_date(values(headers, name).next()?).ok();
    let sent = time(header::DATE).unwrap_or_else(SystemTime::now);
    time(header::EXPIRES)?.duration_since(sent).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(lines: &[(&'static str, &str)]) -> Option<u64> {
        let headers = lines
            .iter()
            .map(|(name, value)| (HeaderName::from_static(name), value.parse().unwrap()))
            .collect();
        lifetime(&headers).map(|lifetime| lifetime.as_secs())
    }

    #[test]
    fn the_sites_headers_set_the_lifetime() {
        assert_eq!(seconds(&[]), Some(0));
        assert_eq!(
            seconds(&[("cache-control", "Max-Age=60"), ("age", "15")]),
            Some(45)
        );
        assert_eq!(
            seconds(&[("cache-control", "max-age=60, s-maxage=5")]),
            Some(5)
        );
        assert_eq!(
            seconds(&[
                ("cache-control", "max-age=60"),
                ("cache-control", "no-cache")
            ]),
            Some(0)
        );
        assert_eq!(
            seconds(&[
                ("date", "Thu, 01 Jan 2026 00:00:00 GMT"),
                ("expires", "Thu, 01 Jan 2026 00:01:00 GMT")
            ]),
            Some(60)
        );
    }

    #[test]
    fn an_answer_for_one_visitor_is_never_shared() {
        for personal in [
            ("set-cookie", "id=1"),
            ("cache-control", "private"),
            ("cache-control", "no-store"),
            ("vary", "*"),
        ] {
            assert_eq!(
                seconds(&[("cache-control", "max-age=60"), personal]),
                None,
                "{personal:?}"
            );
        }
    }
}
