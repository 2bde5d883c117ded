//! Auditing a page's tools by reading their definitions and running those that only read.

mod calls;
pub(super) mod definition;
mod finding;
mod forms;
pub(super) mod intent;
mod page;
mod sample;
mod shop;
mod tag;

use serde::Serialize;

use crate::browser::{BrowserError, Tab};
use crate::page::forms::wording::words;
pub(crate) use finding::{Finding, Level};

#[derive(Debug, Serialize)]
pub(crate) struct Report {
    pub(crate) url: String,
    pub(crate) passed: bool,
    /// The address in our script tag, if the page has one.
    pub(crate) tag: Option<String>,
    pub(crate) tools: Vec<Trial>,
    pub(crate) findings: Vec<Finding>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Trial {
    pub(crate) name: String,
    pub(crate) calls: usize,
    /// Whether a call with valid arguments succeeded.
    pub(crate) answered: bool,
}

pub(crate) async fn check(tab: &Tab) -> Result<Report, BrowserError> {
    let tools = tab.tools_of_all_frames().await?;
    let url = tab.url();
    let mut findings = page::examine(tab, &tools).await?;
    for (position, tool) in tools.iter().enumerate() {
        findings.extend(definition::examine(tool, &tools[..position]));
        if let Some(finding) = forms::examine(tab, tool).await? {
            findings.push(finding);
        }
    }
    let mut trials = Vec::new();
    for tool in &tools {
        let mut trial = Trial {
            name: tool.name.clone(),
            calls: 0,
            answered: false,
        };
        if tool.only_reads() {
            calls::examine(tab, tool, &url, &mut trial, &mut findings).await?;
        }
        trials.push(trial);
    }
    findings.extend(shop::examine(tab, &tools, &mut trials).await?);
    let (tag, about_tag) = tag::examine(tab, !tools.is_empty()).await?;
    // Put these first: they are the cause of any others.
    findings.splice(..0, about_tag);
    findings.sort_by_key(|finding| finding.rule.level);
    let passed = findings
        .iter()
        .all(|finding| finding.rule.level != Level::Error);
    Ok(Report {
        url,
        passed,
        tag,
        tools: trials,
        findings,
    })
}
