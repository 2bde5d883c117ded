//! The schemas of what a `[[tool]]` or a `[[form]]` gives.

use serde_json::{Map, Value, json};

use super::opened;
use super::schema::{list, object, text, untyped};
use crate::config::{Action, DottedPath, FormTool};

pub(in crate::tools) fn of_action(action: &Action) -> Value {
    match action {
        Action::Fetch(fetch) => {
            let selection = fetch.answer.result.as_ref();
            site_answer(selection.map_or(&[], |selection| &selection.fields))
        }
        Action::Navigate { .. } => opened(),
        Action::Module { .. } => untyped("What the site's script returns."),
    }
}

pub(in crate::tools) fn of_form(form: &FormTool) -> Value {
    if form.declarative {
        return untyped("What the browser returns for the form.");
    }
    if form.read_only {
        return site_answer(&[]);
    }
    let mut statuses = vec!["awaiting_user"];
    let mut properties = json!({
        "status": text(),
        "left": list(text()),
        "replaced": list(text()),
        "note": text(),
    });
    if form.confirms() {
        statuses.extend(["sent", "rejected", "unknown"]);
        properties["messages"] = list(text());
        properties["path"] = text();
    }
    properties["status"]["enum"] = statuses.into();
    object(&["status"], properties)
}

/// What is made of the site's answer to a request, of which the owner keeps these `fields`.
///
/// No key has a type, since the site's JSON is passed on as it is and may use any of them.
pub(super) fn site_answer(fields: &[DottedPath]) -> Value {
    let mut properties = json!({
        "items": untyped("The rows, if the answer is a list."),
        "markdown": untyped("The text, if the answer is a page."),
        "text": untyped("Any other answer that is not given as JSON."),
        "truncated": untyped("True if the answer was cut."),
    });
    let kept = outermost_keys(fields);
    if !kept.is_empty() {
        properties["items"]["items"] = json!({"properties": kept});
    }
    // Name them at the top too, since the answer may be one object and not a list.
    for (name, schema) in kept {
        properties[name] = schema;
    }
    object(&[], properties)
}

/// `user` for `user.login`, with the paths that lead through it as its description.
fn outermost_keys(fields: &[DottedPath]) -> Map<String, Value> {
    let key_of = |path: &str| path.split('.').next().unwrap_or(path).to_owned();
    let mut keys = Map::new();
    for field in fields {
        let key = key_of(field.as_str());
        let mut paths: Vec<&str> = fields.iter().map(DottedPath::as_str).collect();
        paths.retain(|path| key_of(path) == key);
        keys.insert(key, untyped(&format!("The site's {}.", paths.join(", "))));
    }
    keys
}
