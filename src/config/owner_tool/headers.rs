//! The headers that a tool may send.

use http::HeaderName;
use serde::{Deserialize, Serialize};

/// A browser drops these without a word: the Fetch standard's forbidden names, and `User-Agent`,
/// which Chrome treats as one.
const FORBIDDEN: [&str; 22] = [
    "accept-charset",
    "accept-encoding",
    "access-control-request-headers",
    "access-control-request-method",
    "connection",
    "content-length",
    "cookie",
    "cookie2",
    "date",
    "dnt",
    "expect",
    "host",
    "keep-alive",
    "origin",
    "referer",
    "set-cookie",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
    "user-agent",
    "via",
];
const FORBIDDEN_PREFIXES: [&str; 2] = ["proxy-", "sec-"];

pub(super) fn parse_name(name: &str) -> Result<HeaderName, String> {
    name.parse().map_err(|_| {
        format!("{name:?} is not a header's name; use letters, digits and -, as in X-Api-Version")
    })
}

/// The name of a header that a script may set.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct RequestHeader(String);

impl RequestHeader {
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for RequestHeader {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let parsed = parse_name(&name)?;
        let lowercase = parsed.as_str();
        let has_forbidden_prefix = FORBIDDEN_PREFIXES
            .iter()
            .any(|prefix| lowercase.starts_with(prefix));
        if has_forbidden_prefix || FORBIDDEN.contains(&lowercase) {
            return Err(format!(
                "a browser does not let a script set the header {name}; leave it out"
            ));
        }
        Ok(Self(name))
    }
}

/// A header's value. It is ASCII, because browsers and servers read other bytes differently.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct HeaderText(String);

impl HeaderText {
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for HeaderText {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.contains(|c: char| !c.is_ascii() || c.is_ascii_control()) {
            return Err("a header's value must be one line of printable ASCII");
        }
        Ok(Self(text))
    }
}
