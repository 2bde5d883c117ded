//! One spelling for each address on the site.

use serde::{Deserialize, Serialize};
use url::Url;

/// A percent-encoded path and query, without dot segments or an anchor.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct SitePath(String);

impl SitePath {
    /// Reads a path that starts with one slash, encoded or not. Anything that a browser could
    /// take for another host is refused.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        if !text.starts_with('/')
            || text.starts_with("//")
            || text.contains(|c: char| c == '\\' || c.is_control())
        {
            return None;
        }
        Self::of(&Url::parse(&format!("http://site{text}")).ok()?)
    }

    /// The path and query of `url`, whatever its host.
    pub(crate) fn of(url: &Url) -> Option<Self> {
        let mut path = normalise_escapes(url.path());
        if let Some(query) = url.query().filter(|query| !query.is_empty()) {
            path.push('?');
            path.push_str(&normalise_escapes(query));
        }
        (path.starts_with('/') && !path.starts_with("//")).then_some(Self(path))
    }

    /// For a text that [`Self::as_str`] gave.
    pub(crate) fn from_stored(text: String) -> Self {
        Self(text)
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn without_query(&self) -> &str {
        self.0.split('?').next().unwrap_or_default()
    }

    pub(crate) fn query(&self) -> Option<&str> {
        self.0.split_once('?').map(|(_, query)| query)
    }
}

impl std::fmt::Display for SitePath {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// RFC 3986, 6.2.2: unreserved characters are written plainly, and other escapes in upper case.
fn normalise_escapes(text: &str) -> String {
    let mut parts = text.split('%');
    let mut normal = String::from(parts.next().unwrap_or_default());
    for after_percent in parts {
        let Some(byte) = leading_hex_byte(after_percent) else {
            normal.push_str("%25");
            normal.push_str(after_percent);
            continue;
        };
        let is_unreserved = byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
        if is_unreserved {
            normal.push(char::from(byte));
        } else {
            normal.push_str(percent_encoding::percent_encode_byte(byte));
        }
        normal.push_str(&after_percent[2..]);
    }
    normal
}

fn leading_hex_byte(text: &str) -> Option<u8> {
    let digits = text.get(..2)?;
    // Check the digits first, since `from_str_radix` takes a sign too.
    if !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return None;
    }
    u8::from_str_radix(digits, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_address_are_equal() {
        for text in [
            "/café/a",
            "/caf%c3%a9/%61",
            "/x/%2e%2e/café/./a?",
            "/café/a#top",
        ] {
            assert_eq!(
                SitePath::parse(text).unwrap().as_str(),
                "/caf%C3%A9/a",
                "{text}"
            );
        }
    }

    #[test]
    fn other_hosts_are_refused() {
        for text in [
            "//host",
            "/\\host",
            "javascript:x",
            "http://host/",
            "/\t/host",
            "/.//host",
            "/a/..//host",
            "",
        ] {
            assert_eq!(SitePath::parse(text), None, "{text}");
        }
    }

    #[test]
    fn a_parsed_path_is_stable_and_stays_on_the_site() {
        let mut rng = fastrand::Rng::with_seed(2);
        let pieces = [
            "/", ".", "..", "%2e", "%2F", "%", "%25", "2", "e", "é", "?", "#", " ", "@", ":",
        ];
        let site = Url::parse("https://site.example").unwrap();
        for _ in 0..5000 {
            let text: String = ["/"]
                .into_iter()
                .chain((0..rng.usize(..8)).map(|_| rng.choice(pieces).unwrap()))
                .collect();
            let Some(path) = SitePath::parse(&text) else {
                continue;
            };
            assert_eq!(
                SitePath::parse(path.as_str()).as_ref(),
                Some(&path),
                "{text}"
            );
            assert_eq!(
                site.join(path.as_str()).unwrap().origin(),
                site.origin(),
                "{text}"
            );
        }
    }
}
