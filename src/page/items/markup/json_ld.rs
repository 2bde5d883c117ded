//! `<script type="application/ld+json">` blocks.

use dom_query::NodeRef;
use serde_json::{Map, Value as Json};
use url::Url;

use super::mend;
use crate::page::items::graph::{Graph, MarkupKind, Placement, Stored, local_name};

/// From here on, a float does not hold every whole number.
const FIRST_INEXACT_FLOAT: u64 = 1 << 53;
/// Objects with one of these keys only wrap their value.
const WRAPPER_KEYS: [&str; 3] = ["@value", "@list", "@set"];

pub(super) fn read(
    scripts: &[NodeRef<'_>],
    base: &Url,
    graph: &mut Graph,
    warnings: &mut Vec<String>,
) {
    for (position, script) in scripts
        .iter()
        .filter(|script| is_json_ld(script))
        .enumerate()
    {
        match mend::parse(&script.text()) {
            Ok(json) => Block { graph, base }.add(json, None, "", Placement::Standalone),
            Err(error) => warnings.push(format!(
                "JSON-LD block {} is not valid JSON and could not be mended, so it was \
                 skipped: {error}",
                position + 1
            )),
        }
    }
}

pub(in crate::page::items) fn is_json_ld(script: &NodeRef<'_>) -> bool {
    let kind = script.attr_or("type", "").trim().to_ascii_lowercase();
    kind.starts_with("application/ld+json")
}

struct Block<'a> {
    graph: &'a mut Graph,
    base: &'a Url,
}

impl Block<'_> {
    /// The JSON parser's depth limit bounds this recursion.
    fn add(&mut self, json: Json, holder: Option<usize>, key: &str, placement: Placement) {
        let value = match json {
            Json::Null => None,
            Json::Bool(value) => Some(Stored::Text(value.to_string())),
            Json::Number(number) => match number.as_u64() {
                // Keep a long article number as text, since it would lose digits as a float.
                Some(whole) if whole >= FIRST_INEXACT_FLOAT => {
                    Some(Stored::Text(whole.to_string()))
                }
                _ => number.as_f64().map(Stored::Number),
            },
            Json::String(text) => Some(Stored::Text(text)),
            Json::Array(values) => {
                for value in values {
                    self.add(value, holder, key, placement);
                }
                return;
            }
            Json::Object(mut object) => {
                if let Some(wrapped) = WRAPPER_KEYS.iter().find_map(|key| object.remove(*key)) {
                    self.add(wrapped, holder, key, placement);
                    return;
                }
                if self.graph.is_full() {
                    return;
                }
                Some(Stored::Node(self.add_node(object, holder, placement)))
            }
        };
        if let (Some(holder), Some(value)) = (holder, value) {
            self.graph.push(holder, key, value);
        }
    }

    fn add_node(
        &mut self,
        object: Map<String, Json>,
        holder: Option<usize>,
        placement: Placement,
    ) -> usize {
        let node = self.graph.add(MarkupKind::JsonLd, placement, holder);
        for (key, value) in object {
            match (local_name(&key).as_str(), value) {
                ("@context", _) => {}
                ("@graph", members) => self.add(members, None, "", placement),
                ("@type" | "type", Json::String(name)) => self.graph.add_type(node, &name),
                ("@type" | "type", Json::Array(names)) => {
                    for name in names.iter().filter_map(Json::as_str) {
                        self.graph.add_type(node, name);
                    }
                }
                ("@id", Json::String(id)) if !id.trim().is_empty() => {
                    self.graph
                        .set_id(node, self.base.join(&id).map_or(id, String::from));
                }
                (key, value) => self.add(value, Some(node), key, placement.under(key)),
            }
        }
        node
    }
}
