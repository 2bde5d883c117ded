//! An OpenAPI document of a version that we read, and following its `$ref`s.

use serde_json::Value;
use url::Url;

use super::bundle::Bundle;
use super::text::quoted;

/// A longer chain of `$ref`s is taken for a circle.
const LONGEST_CHAIN: usize = 32;

#[derive(Debug, thiserror::Error)]
pub(super) enum DocumentError {
    #[error("it is not an OpenAPI document: it has no `openapi` or `swagger` key at its top")]
    NotOpenApi,
    #[error("its version is {0}, and only OpenAPI 2.0, 3.0 and 3.1 are read")]
    Version(String),
    #[error("it has no `paths`, so there are no operations to make tools of")]
    NoPaths,
}

pub(crate) struct Document {
    bundle: Bundle,
    /// Version 2.0, which has bodies, servers and lists in other places.
    pub(super) is_swagger: bool,
}

impl Document {
    pub(super) fn new(bundle: Bundle) -> Result<Self, DocumentError> {
        let root = &bundle.root;
        let stated = ["openapi", "swagger", "swaggerVersion"]
            .iter()
            .find_map(|key| root.get(key))
            .ok_or(DocumentError::NotOpenApi)?;
        // Accept a number, which is what YAML makes of an unquoted 2.0.
        let version = match stated {
            Value::String(text) => text.trim().to_owned(),
            other => other.to_string(),
        };
        let is_swagger = match version.split('.').next() {
            Some("2") => true,
            Some("3") => false,
            _ => return Err(DocumentError::Version(quoted(&version))),
        };
        if !root["paths"].is_object() {
            return Err(DocumentError::NoPaths);
        }
        Ok(Self { bundle, is_swagger })
    }

    pub(super) fn root(&self) -> &Value {
        &self.bundle.root
    }

    /// Where the document was fetched from, unless it is a file.
    pub(super) fn web_address(&self) -> Option<&Url> {
        Some(&self.bundle.address).filter(|address| address.scheme() != "file")
    }

    pub(super) fn look_up(&self, reference: &str) -> Result<&Value, String> {
        self.bundle.look_up(reference)
    }

    /// Follows the `$ref`s of a parameter, body, response or path item.
    pub(super) fn resolve<'a>(&'a self, mut item: &'a Value) -> Result<Resolved<'a>, String> {
        let mut layers = vec![item];
        while let Some(reference) = item["$ref"].as_str() {
            if layers.len() > LONGEST_CHAIN {
                return Err(format!("the $ref {} leads in a circle", quoted(reference)));
            }
            item = self.look_up(reference)?;
            layers.push(item);
        }
        Ok(Resolved(layers))
    }
}

/// An object and those that it refers to. A key beside a `$ref` beats the same key behind it.
#[derive(Clone)]
pub(super) struct Resolved<'a>(Vec<&'a Value>);

impl<'a> Resolved<'a> {
    /// Null for a missing key.
    pub(super) fn get(&self, key: &str) -> &'a Value {
        let found = self.0.iter().find_map(|layer| layer.get(key));
        found.unwrap_or(&Value::Null)
    }

    /// Empty for a key that is missing or is no text.
    pub(super) fn text(&self, key: &str) -> &'a str {
        self.get(key).as_str().unwrap_or_default()
    }

    /// The object at the end of the chain.
    pub(super) fn target(&self) -> &'a Value {
        self.0.last().copied().unwrap_or(&Value::Null)
    }
}

/// The entries of an object. Anything else has none.
pub(super) fn entries(table: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let pairs = table.as_object().into_iter().flatten();
    pairs.map(|(key, value)| (key.as_str(), value))
}

/// Some documents quote their booleans.
pub(super) fn is_true(flag: &Value) -> bool {
    *flag == true || *flag == "true"
}

/// A media type without its parameters, in lower case.
pub(super) fn essence(media_type: &str) -> String {
    let (essence, _) = media_type.split_once(';').unwrap_or((media_type, ""));
    essence.trim().to_ascii_lowercase()
}

/// Whether JSON is, or is among, what a media type names.
pub(super) fn allows_json(media_type: &str) -> bool {
    let essence = essence(media_type);
    essence.ends_with("/json") || essence.ends_with("+json") || essence.ends_with("/*")
}
