//! The call log: one line of JSON for each call.

mod file;
#[cfg(feature = "cli")]
mod read;
mod redact;
#[cfg(feature = "cli")]
mod summary;

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::budget::{characters, shortened};
use super::error::ToolError;
use crate::config::ToolName;
pub(crate) use file::CallLog;
#[cfg(feature = "cli")]
pub(crate) use {
    read::{exists_in, latest},
    summary::Summary,
};

const FORMAT: u32 = 1;
const SUCCESS: &str = "ok";
const LONGEST_OUTCOME: usize = 40;
const LONGEST_TOOL_NAME: usize = 128;
/// A page reports its own timing, so it is believed only up to an hour.
const LONGEST_REPORTED_MS: f64 = 3_600_000.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) version: u32,
    pub(crate) at: Timestamp,
    pub(crate) tool: String,
    pub(crate) source: Source,
    /// `ok`, or the error's code.
    pub(crate) outcome: String,
    pub(crate) ms: f64,
    /// The size of the result as JSON.
    pub(crate) bytes: usize,
    /// How many rows a search or list found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) total: Option<u64>,
    /// The search found something only by dropping or respelling words.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) relaxed: bool,
    pub(crate) arguments: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Source {
    Server,
    /// Reported by a page, and so by anyone.
    Page,
}

impl Entry {
    pub(super) fn of_call(
        tool: &str,
        arguments: Value,
        result: &Result<Value, ToolError>,
        took: Duration,
    ) -> Self {
        let failure;
        let (answer, outcome) = match result {
            Ok(answer) => (answer, SUCCESS),
            Err(error) => {
                failure = error.to_json();
                (&failure, failure["code"].as_str().unwrap_or_default())
            }
        };
        Self {
            version: FORMAT,
            at: Timestamp::now(),
            tool: shortened(tool, LONGEST_TOOL_NAME),
            source: Source::Server,
            outcome: outcome.into(),
            ms: took.as_micros() as f64 / 1000.0,
            bytes: characters(&answer.to_string()),
            total: answer["total"].as_u64(),
            relaxed: answer["relaxed"] == true,
            arguments,
        }
    }

    pub(super) fn of_report(report: Value) -> Result<Self, ToolError> {
        #[derive(Deserialize)]
        struct Report {
            tool: ToolName,
            outcome: String,
            #[serde(default)]
            ms: f64,
            #[serde(default)]
            bytes: u32,
            #[serde(default)]
            arguments: Value,
        }
        // Take any short word as an outcome, since a site's tools have error codes of their own.
        let is_outcome = |outcome: &str| {
            (1..=LONGEST_OUTCOME).contains(&outcome.len())
                && outcome
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
        };
        let report = serde_json::from_value::<Report>(report)
            .ok()
            .filter(|report| is_outcome(&report.outcome));
        let report = report.ok_or_else(|| {
            ToolError::invalid_argument(
                "a report is {tool, outcome, ms, bytes, arguments}, \
                 with \"ok\" or an error code as its outcome",
            )
        })?;
        Ok(Self {
            version: FORMAT,
            at: Timestamp::now(),
            tool: report.tool.as_str().into(),
            source: Source::Page,
            outcome: report.outcome,
            ms: report.ms.clamp(0.0, LONGEST_REPORTED_MS),
            bytes: report.bytes as usize,
            total: None,
            relaxed: false,
            arguments: report.arguments,
        })
    }
}
