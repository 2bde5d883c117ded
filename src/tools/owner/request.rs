//! The request of a public tool.
//!
//! `web/src/call/api/request.ts` does the same in the tab. Both are tested against
//! `tests/cases/apis.json`.

use http::header::ACCEPT;
use http::{HeaderMap, HeaderName, HeaderValue};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Map, Value};
use url::form_urlencoded;

use crate::address::SitePath;
use crate::config::{Fetch, HeaderText, Place};
use crate::tools::ToolError;

const ACCEPTED_TYPES: &str = "application/json, text/html;q=0.9, */*;q=0.1";
/// What `encodeURIComponent` escapes.
const COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'!')
    .remove(b'~')
    .remove(b'*')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')');

pub(super) struct Request {
    pub(super) path: SitePath,
    pub(super) headers: HeaderMap,
}

impl Request {
    pub(super) fn new(fetch: &Fetch, mut arguments: Map<String, Value>) -> Result<Self, ToolError> {
        for (argument, value) in &mut arguments {
            if let Some(separator) = fetch.separator(argument)
                && value.is_array()
            {
                *value = texts(value).join(separator).into();
            }
        }
        let address = expand(fetch.path.as_str(), &arguments)?;
        let mut headers = HeaderMap::new();
        headers.insert(ACCEPT, HeaderValue::from_static(ACCEPTED_TYPES));
        for (name, value) in &fetch.headers {
            set_header(&mut headers, name.as_str(), value)?;
        }
        let mut query = form_urlencoded::Serializer::new(String::new());
        for (argument, value) in &arguments {
            if fetch.is_in_path(argument) {
                continue;
            }
            let (place, name) = fetch.destination(argument);
            if place == Place::Header {
                set_header(&mut headers, name, &header_text(argument, value)?)?;
            } else {
                query.extend_pairs(texts(value).iter().map(|text| (name, text)));
            }
        }
        let path = with_query(&address, &query.finish()).ok_or_else(leaves_its_place)?;
        Ok(Self { path, headers })
    }
}

/// One text for each item of a list, or one for any other value.
fn texts(value: &Value) -> Vec<String> {
    let items = match value {
        Value::Array(items) => items.as_slice(),
        single => std::slice::from_ref(single),
    };
    let given = items.iter().filter(|item| !item.is_null());
    given.map(text).collect()
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        // Write `2.0` as `2`: it passes for an integer in a schema, but not at most sites.
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}

fn header_text(argument: &str, value: &Value) -> Result<HeaderText, ToolError> {
    HeaderText::try_from(texts(value).join(",")).map_err(|_| {
        ToolError::invalid_argument(format!("{argument} must be one line of printable ASCII"))
    })
}

fn set_header(headers: &mut HeaderMap, name: &str, value: &HeaderText) -> Result<(), ToolError> {
    let (Ok(name), Ok(value)) = (name.parse::<HeaderName>(), value.as_str().trim().parse()) else {
        return Err(ToolError::unavailable(format!(
            "the header {name} cannot be sent"
        )));
    };
    headers.insert(name, value);
    Ok(())
}

/// Fills a path template so that no value can change its shape.
fn expand(template: &str, arguments: &Map<String, Value>) -> Result<String, ToolError> {
    let template = template.split('#').next().unwrap_or_default();
    let mut pieces = template.split('{');
    let mut address = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, literal) = piece.split_once('}').unwrap_or((piece, ""));
        let value = match arguments.get(name) {
            None => return Err(ToolError::invalid_argument(format!("{name} is required"))),
            Some(Value::Array(_) | Value::Object(_)) => String::new(),
            Some(value) => text(value),
        };
        let is_in_path = !address.contains('?');
        if matches!(&*value, "" | "." | "..") || (is_in_path && has_dot_segment(&value)) {
            return Err(ToolError::invalid_argument(format!(
                "{name} must be a text or number that is not empty and has no . or .. part"
            )));
        }
        address.extend(utf8_percent_encode(&value, COMPONENT));
        address.push_str(literal);
    }
    // Look at the whole too, since two values may make such a part between them.
    if has_dot_segment(address.split('?').next().unwrap_or_default()) {
        return Err(leaves_its_place());
    }
    Ok(address)
}

/// Finds dots behind a double escape, a backslash, a `;` or a space too: some servers undo those.
fn has_dot_segment(path: &str) -> bool {
    let once = percent_decode_str(path).decode_utf8_lossy();
    let twice = percent_decode_str(&once).decode_utf8_lossy();
    twice.split(['/', '\\']).any(|segment| {
        let name = segment.split(';').next().unwrap_or_default();
        matches!(name.trim(), "." | "..")
    })
}

fn with_query(address: &str, query: &str) -> Option<SitePath> {
    if query.is_empty() {
        return SitePath::parse(address);
    }
    let joiner = if address.contains('?') { '&' } else { '?' };
    SitePath::parse(&format!("{address}{joiner}{query}"))
}

fn leaves_its_place() -> ToolError {
    ToolError::invalid_argument("the arguments must not make a path with a . or .. part")
}
