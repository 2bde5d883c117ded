//! Single values that are checked while they are read, so that errors point at their line.

use std::time::Duration;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use url::Url;

use crate::address::SitePath;

/// Reads an enum's variant in any letter case.
pub(super) fn any_case<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    let lowercase = String::deserialize(deserializer)?.to_lowercase();
    T::deserialize(serde::de::value::StringDeserializer::new(lowercase))
}

pub(super) fn identifier<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    checked_identifier(String::deserialize(deserializer)?).map_err(D::Error::custom)
}

pub(super) fn checked_identifier(name: String) -> Result<String, String> {
    if name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    {
        Ok(name)
    } else {
        Err(format!(
            "{name:?} must start with a letter and hold only ASCII letters, digits and _"
        ))
    }
}

pub(super) fn web_address<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Url>, D::Error> {
    let text = String::deserialize(deserializer)?;
    match Url::parse(&text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(Some(url)),
        // Do not repeat a text with an `@`, since it may hold a password.
        _ if text.contains('@') => Err(D::Error::custom(
            "this is not a full address; \
             leave any user name and password out of it (index.username, index.password)",
        )),
        _ => Err(D::Error::custom(format!(
            "{text:?} is not a full address; write it as \"https://example.com\""
        ))),
    }
}

/// An address that is only a scheme, a host and perhaps a port.
pub(super) fn web_origin<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Url>, D::Error> {
    let address = web_address(deserializer)?;
    if let Some(url) = &address {
        let origin = url.origin().ascii_serialization();
        if url.as_str().trim_end_matches('/') != origin {
            return Err(D::Error::custom(format!(
                "only a scheme, a host and a port belong here; write it as {origin:?}"
            )));
        }
    }
    Ok(address)
}

fn parse_site_path<E: serde::de::Error>(text: &str, example: &str) -> Result<SitePath, E> {
    SitePath::parse(text).ok_or_else(|| {
        E::custom(format!(
            "{text:?} is not a path on this site; write it as {example:?}"
        ))
    })
}

pub(super) fn site_path<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<SitePath>, D::Error> {
    parse_site_path(&String::deserialize(deserializer)?, "/cart").map(Some)
}

pub(super) fn site_paths<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<SitePath>, D::Error> {
    let texts = Vec::<String>::deserialize(deserializer)?;
    texts
        .iter()
        .map(|text| parse_site_path(text, "/issues"))
        .collect()
}

/// An empty one is none, as when a deployment's secret is not set.
pub(super) fn bearer_token<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<String>, D::Error> {
    let text = String::deserialize(deserializer)?;
    let token = text.trim();
    if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(D::Error::custom(
            "a token may hold only ASCII letters, digits and punctuation",
        ));
    }
    if token.is_empty() {
        return Ok(None);
    }
    Ok(Some(token.into()))
}

pub(super) fn index_name<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<String>, D::Error> {
    let name = String::deserialize(deserializer)?.to_lowercase();
    let is_legal = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    if name.starts_with(|c: char| c.is_ascii_alphanumeric()) && name.chars().all(is_legal) {
        return Ok(Some(name));
    }
    Err(D::Error::custom(format!(
        "{name:?} must start with a letter or digit, and hold only those, - and _"
    )))
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "u32")]
pub(super) struct FormatVersion;

impl TryFrom<u32> for FormatVersion {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            1 => Ok(Self),
            _ => Err(format!(
                "this sitetools reads configuration version 1, not {version}; upgrade sitetools"
            )),
        }
    }
}

/// The folder that the site lives under, with a slash at both ends.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct BasePath(String);

impl BasePath {
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// The path of `route`, which has no leading slash.
    pub(crate) fn join(&self, route: &str) -> String {
        format!("{}{route}", self.0)
    }

    /// `path` below the base, whether it was written with the base or without.
    pub(crate) fn place(&self, path: &SitePath) -> SitePath {
        if self.strip(path.without_query()).is_some() {
            return path.clone();
        }
        let below = self.join(path.as_str().trim_start_matches('/'));
        SitePath::parse(&below).unwrap_or_else(|| path.clone())
    }

    /// The path of the home page.
    pub(crate) fn home(&self) -> SitePath {
        SitePath::parse(&self.0).expect("a base path is a path")
    }

    /// What follows the base in `path`, without a leading slash.
    pub(crate) fn strip<'a>(&self, path: &'a str) -> Option<&'a str> {
        if path == self.0.trim_end_matches('/') {
            return Some("");
        }
        path.strip_prefix(&self.0)
    }
}

impl Default for BasePath {
    fn default() -> Self {
        Self("/".into())
    }
}

impl TryFrom<String> for BasePath {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut path = String::from("/");
        for segment in text.split('/').filter(|segment| !segment.is_empty()) {
            let plain = |c: char| c.is_ascii_alphanumeric() || "-._~%".contains(c);
            if matches!(segment, "." | "..") || !segment.chars().all(plain) {
                return Err(format!(
                    "{text:?} is not a base path; write it as \"/docs/\", \
                     percent-encoding anything but letters, digits and -._~"
                ));
            }
            path.push_str(segment);
            path.push('/');
        }
        Ok(Self(path))
    }
}

/// A CSS selector. It is parsed once, since one may be run for each field of each row of a page.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Selector {
    text: String,
    matcher: dom_query::Matcher,
}

impl Selector {
    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    pub(crate) fn matcher(&self) -> &dom_query::Matcher {
        &self.matcher
    }
}

impl PartialEq for Selector {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl From<Selector> for String {
    fn from(selector: Selector) -> Self {
        selector.text
    }
}

impl TryFrom<String> for Selector {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match dom_query::Matcher::new(&text) {
            Ok(matcher) => Ok(Self { text, matcher }),
            Err(_) => Err(format!("{text:?} is not a CSS selector")),
        }
    }
}

/// A length of time such as `90s`, `1h 30m` or `1d`. `off` is zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Interval(pub(crate) Duration);

impl Interval {
    pub(crate) const fn from_secs(seconds: u64) -> Self {
        Self(Duration::from_secs(seconds))
    }
}

impl TryFrom<String> for Interval {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let lowercase = text.trim().to_lowercase();
        if matches!(lowercase.as_str(), "off" | "0") {
            return Ok(Self(Duration::ZERO));
        }
        lowercase
            .parse::<jiff::Span>()
            .and_then(|span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()))
            .and_then(Duration::try_from)
            .map(Self)
            .map_err(|_| {
                format!(
                    "{text:?} is not a length of time; \
                     write it as \"30s\", \"15m\", \"1h\" or \"1d\""
                )
            })
    }
}
