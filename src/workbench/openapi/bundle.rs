//! A document together with the files that its `$ref`s name.

use std::collections::{HashMap, HashSet};

use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::Url;

pub(super) struct Bundle {
    /// Where the document itself is.
    pub(super) address: Url,
    pub(super) root: Value,
    /// The other files, or why each could not be read. Every `$ref` in them is absolute.
    others: HashMap<Url, Result<Value, String>>,
    seen: HashSet<Url>,
    wanted: Vec<Url>,
}

impl Bundle {
    pub(super) fn new(mut address: Url, mut root: Value) -> Self {
        address.set_fragment(None);
        let mut bundle = Self {
            root: Value::Null,
            others: HashMap::new(),
            seen: HashSet::from([address.clone()]),
            wanted: Vec::new(),
            address: address.clone(),
        };
        bundle.anchor_references(&address, &mut root);
        bundle.root = root;
        bundle
    }

    pub(super) fn next_wanted(&mut self) -> Option<Url> {
        self.wanted.pop()
    }

    pub(super) fn files(&self) -> usize {
        self.seen.len()
    }

    pub(super) fn add(&mut self, url: Url, mut content: Result<Value, String>) {
        if let Ok(data) = &mut content {
            self.anchor_references(&url, data);
        }
        self.others.insert(url, content);
    }

    /// Makes each `$ref` in `data` mean the same from anywhere, and notes the files to read.
    fn anchor_references(&mut self, file: &Url, data: &mut Value) {
        match data {
            Value::Array(items) => {
                for item in items {
                    self.anchor_references(file, item);
                }
            }
            Value::Object(table) => {
                for (key, item) in table {
                    match item {
                        Value::String(reference) if key == "$ref" => self.anchor(file, reference),
                        _ => self.anchor_references(file, item),
                    }
                }
            }
            _ => {}
        }
    }

    fn anchor(&mut self, file: &Url, reference: &mut String) {
        if reference.starts_with('#') && *file == self.address {
            return;
        }
        let Ok(mut target) = file.join(reference) else {
            return;
        };
        *reference = target.to_string();
        target.set_fragment(None);
        if self.may_read(&target) && self.seen.insert(target.clone()) {
            self.wanted.push(target);
        }
    }

    /// Only what is in the document's folder or below: a document must not make us ask other
    /// hosts, or copy the owner's other files into a configuration.
    fn may_read(&self, file: &Url) -> bool {
        let Ok(folder) = self.address.join(".") else {
            return false;
        };
        let path = percent_decode_str(file.path()).decode_utf8_lossy();
        let climbs = path.split(['/', '\\']).any(|segment| segment == "..");
        file.as_str().starts_with(folder.as_str()) && !climbs
    }

    /// What `reference` points at, or a sentence on why that is not known.
    pub(super) fn look_up(&self, reference: &str) -> Result<&Value, String> {
        let (file, pointer) = reference.split_once('#').unwrap_or((reference, ""));
        let content = if file.is_empty() {
            Ok(&self.root)
        } else {
            self.file(file)
        };
        let pointer = percent_decode_str(pointer).decode_utf8_lossy();
        let found = content.and_then(|content| {
            let target = content.pointer(&pointer);
            target.ok_or_else(|| "points at nothing".to_owned())
        });
        found.map_err(|cause| format!("the $ref {} {cause}", self.as_written(reference)))
    }

    fn file(&self, address: &str) -> Result<&Value, String> {
        let url = Url::parse(address).map_err(|_| "is not an address")?;
        match self.others.get(&url) {
            Some(Ok(content)) => Ok(content),
            Some(Err(cause)) => Err(format!("cannot be read: {cause}")),
            None if url == self.address => Ok(&self.root),
            None if url.host() == self.address.host() => {
                Err("is outside the document's folder, and is not read".into())
            }
            None => Err("is on another host, and is not fetched".into()),
        }
    }

    /// Relative to the document, so that no remark shows where the owner keeps it.
    fn as_written(&self, reference: &str) -> String {
        let relative = Url::parse(reference)
            .ok()
            .and_then(|url| self.address.make_relative(&url));
        super::text::quoted(relative.as_deref().unwrap_or(reference))
    }
}
