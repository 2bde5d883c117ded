//! How long a cache may keep what the site answered.
//!
//! A site may tell browsers one thing and its CDN another. We stand in for both, and so does a
//! page's Markdown, so the strictest word counts.

use std::time::{Duration, SystemTime};

use http::{HeaderMap, HeaderName, header};

/// Beside `Cache-Control` itself, the ending of `CDN-Cache-Control` (RFC 9213) and of its variants
/// for one vendor.
const TARGETED_ENDING: &str = "-cache-control";
/// Older headers that tell a CDN the same.
const OTHER_TARGETED: [&str; 2] = ["surrogate-control", "edge-control"];
/// nginx's own lifetime, in seconds.
const X_ACCEL_EXPIRES: HeaderName = HeaderName::from_static("x-accel-expires");
const NOT_TO_STORE: [&str; 3] = ["no-store", "no-store-remote", "bypass-cache"];
const SHARED_AGES: [&str; 3] = ["s-maxage", "cache-maxage", "max-age"];
/// Akamai writes a lifetime as `10m`.
const SECONDS_BY_UNIT: [(char, u32); 4] = [('s', 1), ('m', 60), ('h', 3600), ('d', 86_400)];

/// Zero if the site must be asked each time.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Lifetime {
    shared: Duration,
    /// Never longer than `shared`.
    in_browser: Duration,
}

impl Lifetime {
    pub(super) fn less(self, age: Duration) -> Self {
        Self {
            shared: self.shared.saturating_sub(age),
            in_browser: self.in_browser.saturating_sub(age),
        }
    }

    pub(super) fn is_fresh(self) -> bool {
        !self.shared.is_zero()
    }

    pub(crate) fn to_cache_control(self) -> String {
        let shared = self.shared.as_secs();
        let in_browser = self.in_browser.as_secs();
        if shared == in_browser {
            format!("public, max-age={shared}")
        } else {
            format!("public, max-age={in_browser}, s-maxage={shared}")
        }
    }
}

/// The directives of one header, as names and values. A value may be empty.
struct Directives<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Directives<'a> {
    fn of(headers: &'a HeaderMap, name: &HeaderName) -> Self {
        // Split at `;` too: `Surrogate-Control` names the cache that a directive is for after one.
        let words = values(headers, name).flat_map(|line| line.split([',', ';']));
        let directives = words.map(|word| {
            let (key, value) = word.split_once('=').unwrap_or((word, ""));
            (key.trim(), value.trim())
        });
        Self(directives.collect())
    }

    fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(key, _)| key.eq_ignore_ascii_case(name))
    }

    /// The shortest, if the directive is repeated.
    fn seconds(&self, name: &str) -> Option<Duration> {
        let named = self
            .0
            .iter()
            .filter(|(key, _)| key.eq_ignore_ascii_case(name));
        named.map(|(_, value)| parse_seconds(value)).min()
    }

    fn shared_lifetime(&self) -> Option<Duration> {
        if self.has("no-cache") {
            return Some(Duration::ZERO);
        }
        SHARED_AGES.iter().find_map(|name| self.seconds(name))
    }
}

/// `Cache-Control`, and each header that is meant for a CDN.
fn policies(headers: &HeaderMap) -> impl Iterator<Item = Directives<'_>> {
    let is_policy = |name: &&HeaderName| {
        *name == header::CACHE_CONTROL
            || name.as_str().ends_with(TARGETED_ENDING)
            || OTHER_TARGETED.contains(&name.as_str())
    };
    let names = headers.keys().filter(is_policy);
    names.map(|name| Directives::of(headers, name))
}

pub(crate) fn forbids_storing(headers: &HeaderMap) -> bool {
    policies(headers).any(|policy| NOT_TO_STORE.iter().any(|name| policy.has(name)))
}

/// `None` if the answer is not to be shared at all.
pub(super) fn lifetime(headers: &HeaderMap) -> Option<Lifetime> {
    let is_for_one_visitor = headers.contains_key(header::SET_COOKIE)
        || values(headers, &header::VARY).any(|names| names.contains('*'))
        || policies(headers).any(|policy| policy.has("private"));
    if is_for_one_visitor || forbids_storing(headers) {
        return None;
    }
    let general = Directives::of(headers, &header::CACHE_CONTROL);
    let by_expiry = until_expiry(headers).unwrap_or_default();
    let shared = policies(headers)
        .filter_map(|policy| policy.shared_lifetime())
        .chain(values(headers, &X_ACCEL_EXPIRES).map(parse_seconds))
        .fold(
            general.shared_lifetime().unwrap_or(by_expiry),
            Duration::min,
        );
    let in_browser = general.seconds("max-age").unwrap_or(by_expiry).min(shared);
    let age = values(headers, &header::AGE).next().map(parse_seconds);
    Some(Lifetime { shared, in_browser }.less(age.unwrap_or_default()))
}

fn values<'a>(
    headers: &'a HeaderMap,
    name: &HeaderName,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let lines = headers.get_all(name).into_iter();
    lines.filter_map(|value| value.to_str().ok())
}

/// What is not a number counts as zero, so that doubt makes a page stale.
fn parse_seconds(text: &str) -> Duration {
    // Leave out the grace period in `Surrogate-Control`'s `30+600`.
    let text = text.trim_matches('"').split('+').next().unwrap_or_default();
    let (number, unit_seconds) = SECONDS_BY_UNIT
        .iter()
        .find_map(|&(unit, seconds)| Some((text.strip_suffix(unit)?, seconds)))
        .unwrap_or((text, 1));
    let count: u32 = number.parse().unwrap_or(0);
    Duration::from_secs(count.into()) * unit_seconds
}

fn until_expiry(headers: &HeaderMap) -> Option<Duration> {
    let time = |name: HeaderName| httpdate::parse_http_date(values(headers, &name).next()?).ok();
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
        lifetime(&headers).map(|lifetime| lifetime.shared.as_secs())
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
    fn what_a_cdn_is_told_can_only_shorten_the_lifetime() {
        for (targeted, expected) in [
            (("cdn-cache-control", "max-age=60"), 60),
            (("cdn-cache-control", "max-age=6000"), 600),
            (("netlify-cdn-cache-control", "public, durable"), 600),
            (("vercel-cdn-cache-control", "s-maxage=5"), 5),
            (("x-litespeed-cache-control", "no-cache"), 0),
            (("surrogate-control", "max-age=30+600"), 30),
            (("edge-control", "!no-store, cache-maxage=2m"), 120),
            (("x-accel-expires", "0"), 0),
        ] {
            let lines = [("cache-control", "max-age=600"), targeted];
            assert_eq!(seconds(&lines), Some(expected), "{targeted:?}");
        }
    }

    #[test]
    fn an_answer_for_one_visitor_is_never_shared() {
        for personal in [
            ("set-cookie", "id=1"),
            ("cache-control", "private"),
            ("cache-control", "no-store"),
            ("vary", "*"),
            ("cdn-cache-control", "no-store"),
            ("cloudflare-cdn-cache-control", "private"),
            ("surrogate-control", "content=\"ESI/1.0\", no-store;edge"),
            ("edge-control", "bypass-cache"),
        ] {
            assert_eq!(
                seconds(&[("cache-control", "max-age=60"), personal]),
                None,
                "{personal:?}"
            );
        }
    }
}
