//! Whether the page has our script tag, and what keeps that from working.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::finding::{self, Finding};
use crate::browser::{BrowserError, Tab};

const PROBE: &str = include_str!("tag.js");
/// The values of `type` under which a browser runs a classic script.
const CLASSIC_TYPES: [&str; 3] = ["", "text/javascript", "application/javascript"];

/// What `tag.js` gives.
#[derive(Default, Deserialize)]
struct Probe {
    tag: Option<Tag>,
    place: Option<Place>,
}

#[derive(Deserialize)]
struct Tag {
    address: String,
    folder: String,
    page_origin: String,
    /// The script has run and asked for its tools, as far as the browser remembers.
    has_asked: bool,
    /// The addresses in any tags for other servers.
    others: Vec<String>,
    #[serde(rename = "type")]
    kind: String,
    is_async: bool,
    is_anonymous: bool,
    reply: Reply,
    violations: Vec<Violation>,
}

/// Where the tag's address stands in a page that did not load it.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Place {
    Held,
    Frame,
    Text,
    Markup,
}

/// What came of asking for `tools.json` from the page.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply {
    Tools {
        /// The tag is meant to run before the page's own scripts.
        is_early: bool,
    },
    /// Anything else, with its status.
    Other(u16),
    Refused,
    Silent,
    Unreachable,
}

#[derive(Deserialize)]
struct Violation {
    directive: String,
    policy: String,
}

/// The tag's address if the page has one, and the findings. Call this after the tools have been
/// tried: a policy may admit the tag, and block the parts that the first call loads.
pub(super) async fn examine(
    tab: &Tab,
    has_tools: bool,
) -> Result<(Option<String>, Vec<Finding>), BrowserError> {
    let probe: Probe = serde_json::from_value(tab.evaluate(PROBE).await?).unwrap_or_default();
    if let Some(tag) = probe.tag {
        let mut findings = obstacles(&tag, has_tools);
        findings.extend(missing_attributes(&tag));
        for other in &tag.others {
            let message = format!("the page has a second tag, with {other}");
            findings.push(finding::TAG_TWICE.on_page(message));
        }
        return Ok((Some(tag.address), findings));
    }
    // Blame no mention of the tag on a page that has other tools: it may just write about us.
    let findings = match probe.place {
        Some(place) if !has_tools => vec![misplaced(&place)],
        _ => Vec::new(),
    };
    Ok((None, findings))
}

fn misplaced(place: &Place) -> Finding {
    finding::TAG_INERT.on_page(match place {
        Place::Held => "the tag has lost its src, as an optimiser or a consent manager does to it",
        Place::Frame => "the tag is in a frame, and not in the page itself",
        Place::Text => "the tag is shown as text, so an editor has escaped it",
        Place::Markup => "the tag is in a comment, a template or a script that has not added it",
    })
}

fn obstacles(tag: &Tag, has_tools: bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    let is_classic = CLASSIC_TYPES.contains(&tag.kind.trim().to_lowercase().as_str());
    if !tag.has_asked && !is_classic {
        let message = format!("the tag has type={:?}, and needs none", tag.kind);
        findings.push(finding::TAG_INERT.on_page(message));
    }
    let blocks: BTreeSet<String> = tag
        .violations
        .iter()
        .map(|violation| violation.describe(&tag.folder))
        .collect();
    for message in blocks {
        findings.push(finding::TAG_POLICY.on_page(message));
    }
    // Blame the server only if the policy has let our request go to it.
    if !tag.violations.iter().any(Violation::is_of_requests) {
        findings.extend(fault_of_server(tag));
    }
    if findings.is_empty() && !tag.has_asked && !has_tools {
        let message = format!("{} can be fetched, but did not run", tag.address);
        findings.push(finding::TAG_INERT.on_page(message));
    }
    findings
}

impl Violation {
    fn is_of_requests(&self) -> bool {
        self.directive == "connect-src"
    }

    fn describe(&self, folder: &str) -> String {
        if self.is_of_requests() {
            format!("the page's policy blocks our requests; add {folder} to connect-src")
        } else if self.policy.contains("'strict-dynamic'") {
            "the page's policy has 'strict-dynamic'; give the tag the page's nonce".into()
        } else {
            let directive = if self.policy.contains("script-src-elem") {
                "script-src-elem"
            } else {
                "script-src"
            };
            format!("the page's policy blocks our scripts; add {folder} to {directive}")
        }
    }
}

fn fault_of_server(tag: &Tag) -> Option<Finding> {
    let folder = &tag.folder;
    let page = &tag.page_origin;
    let is_mixed_content = page.starts_with("https:") && folder.starts_with("http:");
    let message = match tag.reply {
        Reply::Tools { .. } => return None,
        Reply::Refused => {
            let message = format!("{folder} answers, but not to the pages of {page}");
            return Some(finding::TAG_ORIGIN.on_page(message));
        }
        Reply::Other(status) => format!("{folder}tools.json answers {status}, with no tools"),
        Reply::Silent => format!("{folder} does not answer in time"),
        Reply::Unreachable if is_mixed_content => {
            format!("browsers block {folder} on an https:// page")
        }
        Reply::Unreachable => format!("{folder} cannot be reached, or its certificate is refused"),
    };
    Some(finding::TAG_SERVER.on_page(message))
}

/// A tag on the page's own origin needs neither: that server has the page and its cookies anyway.
fn missing_attributes(tag: &Tag) -> Vec<Finding> {
    let mut findings = Vec::new();
    if tag.folder.starts_with(&format!("{}/", tag.page_origin)) {
        return findings;
    }
    let is_early = matches!(tag.reply, Reply::Tools { is_early: true });
    if !tag.is_async && !is_early {
        let message = "without `async`, the page's own scripts wait for a slow sitetools";
        findings.push(finding::TAG_ATTRIBUTES.on_page(message));
    }
    if !tag.is_anonymous {
        let message = if is_early {
            "without `crossorigin`, the early polyfill cannot load its part for forms"
        } else {
            "without `crossorigin`, cookies for the whole domain go with the script"
        };
        findings.push(finding::TAG_ATTRIBUTES.on_page(message));
    }
    findings
}
