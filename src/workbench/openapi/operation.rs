//! The operations of a document, each with a name that the owner can pass.

use std::collections::HashMap;

use serde_json::Value;

use super::document::{Document, Resolved, entries};
use super::text::{self, is_writable, words};
use super::unique::UniqueNames;
use crate::workbench::check::definition::LONGEST_DESCRIPTION;

const METHODS: [&str; 9] = [
    "get", "post", "put", "patch", "delete", "head", "options", "trace", "query",
];
const LONGEST_SUMMARY: usize = 100;
const LONGEST_ID: usize = 200;

pub(super) struct Operation<'a> {
    /// What `--operations` takes. No other operation has it.
    pub(super) name: String,
    pub(super) id: Option<String>,
    /// In capitals.
    pub(super) method: String,
    pub(super) path: &'a str,
    pub(super) fields: &'a Value,
    pub(super) path_item: Resolved<'a>,
}

impl Operation<'_> {
    pub(super) fn is_get(&self) -> bool {
        self.method == "GET"
    }

    /// `GET /pets/{id}`.
    pub(super) fn route(&self) -> String {
        format!("{} {}", self.method, text::quoted(self.path))
    }

    pub(super) fn summary(&self) -> String {
        let summary = self.plain("summary", LONGEST_SUMMARY);
        if summary.is_empty() {
            return self.plain("description", LONGEST_SUMMARY);
        }
        summary
    }

    /// The summary, and as much of the description as fits. Never empty.
    pub(super) fn description(&self) -> String {
        let summary = self.plain("summary", LONGEST_DESCRIPTION);
        let details = self.plain("description", LONGEST_DESCRIPTION);
        let opening = summary.trim_end_matches('.').to_lowercase();
        if summary.is_empty() && details.is_empty() {
            return format!("Send {} to this site's API.", self.route());
        }
        if details.to_lowercase().starts_with(&opening) && !details.is_empty() {
            return details;
        }
        text::cut(&text::sentences(&summary, &details), LONGEST_DESCRIPTION)
    }

    fn plain(&self, key: &str, longest: usize) -> String {
        let own = self.fields[key].as_str();
        text::plain(own.unwrap_or(self.path_item.text(key)), longest)
    }

    /// `get pets by id` for `GET /pets/{id}`.
    pub(super) fn route_words(&self) -> Vec<String> {
        let mut all = vec![self.method.to_lowercase()];
        let segments: Vec<&str> = self.path.split_terminator('/').collect();
        for (position, segment) in segments.iter().enumerate() {
            if segment.starts_with('{') && position + 1 == segments.len() {
                all.push("by".into());
            }
            all.extend(words(segment));
        }
        all
    }
}

pub(super) struct Operations<'a> {
    pub(super) all: Vec<Operation<'a>>,
    /// A sentence for each path whose operations cannot be read.
    pub(super) unread_paths: Vec<String>,
}

pub(super) fn operations(document: &Document) -> Operations<'_> {
    let mut all = Vec::new();
    let mut unread_paths = Vec::new();
    for (path, item) in entries(&document.root()["paths"]) {
        if path.starts_with("x-") {
            continue;
        }
        let path_item = match document.resolve(item) {
            Ok(path_item) => path_item,
            Err(cause) => {
                unread_paths.push(format!("{} is left out: {cause}", text::quoted(path)));
                continue;
            }
        };
        for method in METHODS {
            let fields = path_item.get(method);
            if fields.is_object() {
                all.push(Operation {
                    name: String::new(),
                    id: id_of(fields),
                    method: method.to_uppercase(),
                    path,
                    fields,
                    path_item: path_item.clone(),
                });
            }
        }
    }
    give_names(&mut all);
    Operations { all, unread_paths }
}

fn id_of(fields: &Value) -> Option<String> {
    match &fields["operationId"] {
        Value::String(id) if (1..=LONGEST_ID).contains(&id.trim().len()) => Some(id.trim().into()),
        Value::Number(id) => Some(id.to_string()),
        _ => None,
    }
}

/// An operation goes by its id if that is its alone and can be typed in a list, and otherwise by
/// its method and path.
fn give_names(operations: &mut [Operation]) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for id in operations
        .iter()
        .filter_map(|operation| operation.id.clone())
    {
        *uses.entry(id).or_default() += 1;
    }
    let mut names = UniqueNames::besides(uses.keys().cloned());
    for operation in operations {
        operation.name = match &operation.id {
            Some(id) if uses[id] == 1 && is_writable(id) && !id.contains(',') => id.clone(),
            _ => names.claim(&operation.route_words().join("_")),
        };
    }
}
