//! What a log says in brief: use, failures and speed by tool, and what agents looked for in vain.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Map, Value};

use super::read::{self, Line, ReadError};
use super::{Entry, SUCCESS, Source};

#[derive(Debug, Default, Serialize)]
pub(crate) struct Summary {
    pub(crate) calls: usize,
    pub(crate) failures: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) first: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) last: Option<Timestamp>,
    /// Most called first.
    pub(crate) tools: Vec<ToolSummary>,
    /// Most repeated first.
    pub(crate) found_nothing: Vec<EmptySearch>,
    pub(crate) damaged_lines: usize,
    pub(crate) newer_lines: usize,
}

/// Anyone can report a call as a page, so those are never mixed into the server's own figures.
#[derive(Debug, Serialize)]
pub(crate) struct ToolSummary {
    pub(crate) tool: String,
    pub(crate) source: Source,
    pub(crate) calls: usize,
    pub(crate) failures: usize,
    pub(crate) errors: BTreeMap<String, usize>,
    pub(crate) median_ms: f64,
    pub(crate) p95_ms: f64,
    pub(crate) median_bytes: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct EmptySearch {
    pub(crate) tool: String,
    pub(crate) arguments: Value,
    pub(crate) calls: usize,
    /// The agent got near matches instead.
    pub(crate) relaxed: bool,
}

#[derive(Default)]
struct Tally {
    errors: BTreeMap<String, usize>,
    ms: Vec<f64>,
    bytes: Vec<usize>,
}

impl Summary {
    pub(crate) fn read(folder: &Path, since: Timestamp) -> Result<Self, ReadError> {
        let mut summary = Self::default();
        let mut tallies: BTreeMap<(String, Source), Tally> = BTreeMap::new();
        let mut searches: BTreeMap<String, EmptySearch> = BTreeMap::new();
        read::each_line(folder, |line| match line {
            Line::Damaged => summary.damaged_lines += 1,
            Line::Newer => summary.newer_lines += 1,
            Line::Call(entry) if entry.at < since => {}
            Line::Call(entry) => {
                summary.first = Some(summary.first.map_or(entry.at, |first| first.min(entry.at)));
                summary.last = summary.last.max(Some(entry.at));
                if let Some(search) = EmptySearch::of(&entry) {
                    let key = format!("{} {}", search.tool, search.arguments).to_lowercase();
                    searches.entry(key).or_insert(search).calls += 1;
                }
                let tally = tallies.entry((entry.tool, entry.source)).or_default();
                tally.ms.push(entry.ms);
                tally.bytes.push(entry.bytes);
                if entry.outcome != SUCCESS {
                    *tally.errors.entry(entry.outcome).or_default() += 1;
                }
            }
        })?;
        summary.tools = tallies
            .into_iter()
            .map(|((tool, source), tally)| tally.summed(tool, source))
            .collect();
        summary.tools.sort_by_key(|tool| Reverse(tool.calls));
        summary.calls = summary.tools.iter().map(|tool| tool.calls).sum();
        summary.failures = summary.tools.iter().map(|tool| tool.failures).sum();
        summary.found_nothing = searches.into_values().collect();
        summary
            .found_nothing
            .sort_by_key(|search| Reverse(search.calls));
        Ok(summary)
    }
}

impl EmptySearch {
    fn of(entry: &Entry) -> Option<Self> {
        if entry.total != Some(0) && !entry.relaxed {
            return None;
        }
        let shapes_only_the_answer = |name: &str| ["limit", "offset", "sort"].contains(&name);
        let asked = entry
            .arguments
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(name, _)| !shapes_only_the_answer(name));
        let mut arguments: Map<String, Value> = asked
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect();
        arguments.sort_keys();
        Some(Self {
            tool: entry.tool.clone(),
            arguments: arguments.into(),
            calls: 0,
            relaxed: entry.relaxed,
        })
    }
}

impl Tally {
    fn summed(mut self, tool: String, source: Source) -> ToolSummary {
        self.ms.sort_by(f64::total_cmp);
        self.bytes.sort_unstable();
        let calls = self.ms.len();
        let rank = |percent: usize| (calls * percent).div_ceil(100) - 1;
        ToolSummary {
            tool,
            source,
            calls,
            failures: self.errors.values().sum(),
            errors: self.errors,
            median_ms: self.ms[rank(50)],
            p95_ms: self.ms[rank(95)],
            median_bytes: self.bytes[rank(50)],
        }
    }
}
