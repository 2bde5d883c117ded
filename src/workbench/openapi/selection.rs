//! Listing the operations, and finding those that the owner names.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::document::Document;
use super::operation::{Operation, Operations, operations};
use super::request::Request;
use super::text::{listed, quoted, squeezed};
use crate::workbench::init::syntax::one_line;

/// For all operations together. Each has a budget, but a small document can repeat a costly one
/// thousands of times.
const CHECKING_TIME: Duration = Duration::from_secs(5);
const MOST_SUGGESTIONS: usize = 3;
const LEAST_LIKENESS: f64 = 0.5;
/// Of more wrong names than this, the rest are only counted.
const MOST_MISTAKES: usize = 10;

pub(crate) struct Listing {
    pub(crate) operations: Vec<Row>,
    /// How many are known to be possible as tools.
    pub(crate) usable: usize,
    pub(crate) remarks: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Row {
    pub(crate) name: String,
    pub(crate) method: String,
    pub(crate) path: String,
    pub(crate) summary: String,
    /// Why it cannot be a tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) unsupported: Option<String>,
}

pub(crate) fn list(document: &Document) -> Listing {
    let Operations { all, unread_paths } = operations(document);
    let mut listing = Listing {
        operations: Vec::new(),
        usable: 0,
        remarks: unread_paths,
    };
    let deadline = Instant::now() + CHECKING_TIME;
    let mut unchecked = 0;
    for operation in &all {
        let mut unsupported = None;
        if Instant::now() > deadline {
            unchecked += 1;
        } else if let Err(reason) = Request::of(document, operation, None) {
            unsupported = Some(reason);
        } else {
            listing.usable += 1;
        }
        listing.operations.push(Row {
            name: operation.name.clone(),
            method: operation.method.clone(),
            path: one_line(operation.path),
            summary: operation.summary(),
            unsupported,
        });
    }
    if unchecked > 0 {
        listing.remarks.push(format!(
            "The last {unchecked} operations were not checked, since the document is so large. \
             They are when you name them."
        ));
    }
    listing
}

#[derive(Debug, thiserror::Error)]
#[error("{}\nNothing was written. Without --operations, init lists the names.", .0.join("\n"))]
pub(crate) struct WrongNames(Vec<String>);

/// The operations that the owner has named, in that order.
pub(crate) struct Choice<'a> {
    pub(super) document: &'a Document,
    pub(super) operations: Vec<Operation<'a>>,
    /// Positions in `operations`.
    pub(super) chosen: Vec<usize>,
}

impl<'a> Choice<'a> {
    pub(crate) fn new(document: &'a Document, names: &[String]) -> Result<Self, WrongNames> {
        let operations = operations(document).all;
        let finder = Finder::new(&operations);
        let mut chosen = Vec::new();
        let mut seen = HashSet::new();
        let mut wrong = Vec::new();
        for name in names.iter().map(|name| name.trim()) {
            match finder.find(name) {
                _ if name.is_empty() => {}
                [position] => {
                    if seen.insert(*position) {
                        chosen.push(*position);
                    }
                }
                found => wrong.push((name, found)),
            }
        }
        let shown = wrong.iter().take(MOST_MISTAKES);
        let mut mistakes: Vec<String> = shown
            .map(|(name, found)| mistake(name, found, &operations))
            .collect();
        if wrong.len() > MOST_MISTAKES {
            mistakes.push(format!("and {} more", wrong.len() - MOST_MISTAKES));
        }
        if chosen.is_empty() && mistakes.is_empty() {
            mistakes.push("--operations names no operation".into());
        }
        if !mistakes.is_empty() {
            return Err(WrongNames(mistakes));
        }
        Ok(Self {
            document,
            operations,
            chosen,
        })
    }
}

/// The positions of operations, by each way of naming them.
struct Finder {
    exact: HashMap<String, Vec<usize>>,
    loose: HashMap<String, Vec<usize>>,
}

impl Finder {
    fn new(operations: &[Operation]) -> Self {
        let mut exact: HashMap<_, Vec<_>> = HashMap::new();
        let mut loose: HashMap<_, Vec<_>> = HashMap::new();
        for (position, operation) in operations.iter().enumerate() {
            let route = format!("{} {}", operation.method, operation.path);
            let mut spellings = HashSet::from([operation.name.clone(), route]);
            spellings.extend(operation.id.clone());
            for spelling in spellings {
                let positions = loose.entry(loosely(&spelling)).or_default();
                if positions.last() != Some(&position) {
                    positions.push(position);
                }
                exact.entry(spelling).or_default().push(position);
            }
        }
        Self { exact, loose }
    }

    fn find(&self, name: &str) -> &[usize] {
        let found = self.exact.get(name).or(self.loose.get(&loosely(name)));
        found.map_or(&[], Vec::as_slice)
    }
}

/// Without regard to letter case or the amount of space.
fn loosely(name: &str) -> String {
    let parts: Vec<&str> = name.split_whitespace().collect();
    parts.join(" ").to_lowercase()
}

fn mistake(name: &str, found: &[usize], operations: &[Operation]) -> String {
    let name = quoted(name);
    if !found.is_empty() {
        let names: Vec<&str> = found.iter().map(|at| &*operations[*at].name).collect();
        return format!(
            "{name} means several operations; name one of {}",
            listed(&names)
        );
    }
    match nearest(&name, operations).as_slice() {
        [] => format!("no operation is named {name}"),
        near => format!(
            "no operation is named {name}; did you mean {}?",
            near.join(" or ")
        ),
    }
}

fn nearest<'a>(name: &str, operations: &'a [Operation]) -> Vec<&'a str> {
    let wanted = squeezed(name);
    let likeness = |known: &str| strsim::sorensen_dice(&wanted, &squeezed(known));
    let mut ranked: Vec<(f64, &str)> = operations
        .iter()
        .map(|known| {
            let best = likeness(&known.name).max(likeness(&known.route()));
            (best, known.name.as_str())
        })
        .filter(|(likeness, _)| *likeness >= LEAST_LIKENESS)
        .collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = ranked.into_iter().take(MOST_SUGGESTIONS);
    best.map(|(_, name)| name).collect()
}
