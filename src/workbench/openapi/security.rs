//! What an agent is never asked for, and the authentication that a tool cannot give.

use serde_json::Value;

use super::document::{Document, Resolved, entries};
use super::operation::Operation;
use super::schema::{DEEPEST, sendable_properties};
use super::shape::{Kind, Shape, Shapes};
use super::text::{listed, quoted, squeezed};
use crate::json::members;
use crate::page::forms::{FieldNames, is_secret_field};

/// Many documents declare a credential as an ordinary parameter. A bare `token` or `key` is not
/// here, since it as often names a page of results or a record.
#[rustfmt::skip]
const CREDENTIAL_ENDINGS: [&str; 19] = [
    "authorization", "apikey", "apitoken", "appkey", "accesskey", "accesstoken", "authtoken",
    "authkey", "refreshtoken", "bearertoken", "sessiontoken", "privatetoken", "privatekey",
    "secret", "secretkey", "subscriptionkey", "csrftoken", "xsrftoken", "authenticitytoken",
];
/// An `api_key_id` only says which key is meant.
const KEY_ATTRIBUTES: [&str; 6] = ["id", "ids", "name", "type", "label", "description"];
const MOST_SCHEMES: usize = 50;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Withheld {
    Secret,
    Credential,
    File,
}

impl Withheld {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Secret => "a password, card or one-time code",
            Self::Credential => "a key or token",
            Self::File => "a file upload",
        }
    }
}

/// Why the value `name` in the object `parent` is not offered, if it is not.
pub(super) fn withheld<'a>(
    shapes: &Shapes<'a>,
    parent: &str,
    name: &str,
    shape: &Shape<'a>,
) -> Option<Withheld> {
    if shape.is(Kind::File) || shapes.items(shape).is(Kind::File) {
        return Some(Withheld::File);
    }
    // A flag such as `must_change_password` holds no secret.
    if shape.is(Kind::Boolean) {
        return None;
    }
    if names_credential(name) {
        return Some(Withheld::Credential);
    }
    // Judge the name with its parent's too, so that the `number` of a `card` counts.
    let field = FieldNames {
        name: quoted(name),
        id: format!("{} {}", quoted(parent), quoted(name)),
        type_name: "text".into(),
        written_type: quoted(shape.get("format").as_str().unwrap_or_default()),
        autocomplete: String::new(),
    };
    if is_secret_field(&field) {
        return Some(Withheld::Secret);
    }
    None
}

fn names_credential(name: &str) -> bool {
    let name = squeezed(name);
    let describes_key = KEY_ATTRIBUTES.iter().any(|end| name.ends_with(end));
    CREDENTIAL_ENDINGS.iter().any(|end| name.ends_with(end))
        || (name.contains("apikey") && !describes_key)
}

/// The path of a withheld value that the object `name` cannot do without, and what that is.
pub(super) fn required_within<'a>(
    shapes: &Shapes<'a>,
    name: &str,
    shape: &Shape<'a>,
    depth: usize,
) -> Option<(String, Withheld)> {
    if depth >= DEEPEST || !shape.is(Kind::Object) || !shape.get("required").is_array() {
        return None;
    }
    let properties = sendable_properties(shapes, shape);
    let mut required = properties.iter().filter(|property| property.is_required);
    let (path, what) =
        required.find_map(
            |inner| match withheld(shapes, name, inner.name, &inner.shape) {
                Some(what) => Some((inner.name.to_owned(), what)),
                None => required_within(shapes, inner.name, &inner.shape, depth + 1),
            },
        )?;
    Some((format!("{name}.{path}"), what))
}

fn schemes(document: &Document) -> impl Iterator<Item = (&str, Resolved<'_>)> {
    let root = document.root();
    let declared = entries(&root["securityDefinitions"]);
    let declared = declared.chain(entries(&root["components"]["securitySchemes"]));
    let declared = declared.take(MOST_SCHEMES);
    declared.filter_map(|(name, scheme)| Some((name, document.resolve(scheme).ok()?)))
}

/// Whether a security scheme is sent under this name.
pub(super) fn is_scheme_parameter(document: &Document, location: &str, name: &str) -> bool {
    schemes(document).any(|(_, scheme)| {
        scheme.text("in") == location && scheme.text("name").eq_ignore_ascii_case(name)
    })
}

/// A remark, if the operation asks for more than the visitor's cookies.
pub(super) fn remark(document: &Document, operation: &Operation) -> Option<String> {
    let own = operation.fields.get("security");
    let choices = members(own.unwrap_or(&document.root()["security"]));
    let mut needs: Vec<String> = Vec::new();
    for choice in choices.iter().take(MOST_SCHEMES) {
        let missing = missing_for(document, choice);
        if missing.is_empty() {
            return None;
        }
        for need in missing {
            if !needs.contains(&need) {
                needs.push(need);
            }
        }
    }
    if needs.is_empty() {
        return None;
    }
    Some(format!(
        "The document asks for authentication ({}). A tool sends only the visitor's cookies, so \
         check that the API accepts those, or needs none.",
        listed(&needs)
    ))
}

/// What one security requirement asks for that a browser does not send by itself.
fn missing_for(document: &Document, requirement: &Value) -> Vec<String> {
    let describe = |name: &str| {
        let Some((_, scheme)) = schemes(document).find(|(known, _)| *known == name) else {
            return Some(name.to_owned());
        };
        match (scheme.text("type"), scheme.text("in")) {
            ("apiKey", "cookie") => None,
            ("apiKey", location) => Some(format!("{location} {}", scheme.text("name"))),
            ("http", _) => Some(scheme.text("scheme").to_lowercase()),
            (kind, _) => Some(kind.to_owned()),
        }
    };
    let names = entries(requirement).take(MOST_SCHEMES);
    names.filter_map(|(name, _)| describe(name)).collect()
}
