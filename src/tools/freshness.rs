//! How long a shared cache may keep what the site answered.

use std::time::{Duration, SystemTime};

use http::{HeaderMap, HeaderName, header};

/// `None` if the answer is not to be shared at all, and zero if the site must be asked each time.
pub(super) fn lifetime(headers: &HeaderMap) -> Option<Duration> {
    let values = |name: HeaderName| {
        headers
            .get_all(name)
            .into_iter()
            .filter_map(|value| value.to_str().ok())
    };
    let directives: Vec<String> = values(header::CACHE_CONTROL)
        .flat_map(|line| line.split(','))
        .map(|word| word.trim().to_ascii_lowercase())
        .collect();
    let directive = |name: &str| {
        directives
            .iter()
            .map(|word| word.split_once('=').unwrap_or((word, "")))
            .find(|(key, _)| *key == name)
            .map(|(_, value)| value)
    };
    let is_personal = headers.contains_key(header::SET_COOKIE)
        || values(header::VARY).any(|names| names.contains('*'));
    if is_personal || directive("no-store").or(directive("private")).is_some() {
        return None;
    }
    if directive("no-cache").is_some() {
        return Some(Duration::ZERO);
    }
    let seconds =
        |text: &str| Duration::from_secs(text.trim_matches('"').parse::<u32>().unwrap_or(0).into());
    let time = |name: HeaderName| httpdate::parse_http_date(values(name).next()?).ok();
    let until_expiry = || {
        time(header::EXPIRES)?
            .duration_since(time(header::DATE).unwrap_or_else(SystemTime::now))
            .ok()
    };
    let lifetime = directive("s-maxage")
        .or(directive("max-age"))
        .map(seconds)
        .or_else(until_expiry)
        .unwrap_or_default();
    Some(lifetime.saturating_sub(values(header::AGE).next().map(seconds).unwrap_or_default()))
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
