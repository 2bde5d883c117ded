//! What a tab shows, kept up to date from its events.

use std::time::Duration;

use http::{HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;

use super::activity::Activity;
use super::connection::{Event, text};
use super::{Tool, webmcp};

const LONGEST_REQUEST: Duration = Duration::from_secs(5);
const MOST_ISSUES: usize = 200;

#[derive(Debug, Clone)]
pub(super) struct State {
    top_frame: String,
    pub(super) activity: Activity,
    pub(super) document: Document,
    /// The response that the next document is made from.
    arriving: Document,
    tools: Vec<Tool>,
    /// The number of the latest event to have been noted.
    pub(super) last_event: u64,
}

/// The top frame's document.
#[derive(Debug, Clone, Default)]
pub(crate) struct Document {
    pub(crate) url: String,
    pub(crate) status: Option<u64>,
    pub(crate) headers: HeaderMap,
    /// What the browser's own audits have found, as `Audits.InspectorIssue`.
    pub(crate) issues: Vec<Value>,
}

impl State {
    pub(super) fn new(top_frame: String) -> Self {
        let activity = Activity::new(top_frame.clone(), LONGEST_REQUEST);
        Self {
            top_frame,
            activity,
            document: Document::default(),
            arriving: Document::default(),
            tools: Vec::new(),
            last_event: 0,
        }
    }

    /// Sorted by name. Of several with one name, the top frame's comes first.
    pub(super) fn tools(&self) -> &[Tool] {
        &self.tools
    }

    /// The registration that now stands for `tool`.
    pub(super) fn current(&self, tool: &Tool) -> Option<&Tool> {
        self.tools.iter().find(|known| known.stands_for(tool))
    }

    pub(super) fn complete_tools(&mut self, listed: &Value) {
        for tool in &mut self.tools {
            webmcp::complete(tool, listed);
        }
    }

    pub(super) fn note(&mut self, event: &Event) {
        self.last_event = event.number;
        self.activity.note(event);
        let params = &event.params;
        let is_top = params["frameId"] == self.top_frame;
        match event.method.as_str() {
            "WebMCP.toolsAdded" => {
                for tool in webmcp::reported_tools(params, &self.top_frame) {
                    self.tools.retain(|known| !tool.has_place_of(known));
                    self.tools.push(tool);
                }
                self.tools
                    .sort_by(|a, b| (&a.name, a.in_frame).cmp(&(&b.name, b.in_frame)));
                self.activity.touch();
            }
            "WebMCP.toolsRemoved" => {
                for tool in webmcp::reported_tools(params, &self.top_frame) {
                    self.tools
                        .retain(|known| !webmcp::is_same_registration(&tool, known));
                }
                self.activity.touch();
            }
            // Forget a document's tools when it goes: the browser does not report them as removed.
            "Page.frameNavigated" if params["frame"]["id"] == self.top_frame => {
                self.tools.clear();
                self.document = Document {
                    url: address(&params["frame"]),
                    ..std::mem::take(&mut self.arriving)
                };
            }
            "Page.frameNavigated" => self
                .tools
                .retain(|tool| params["frame"]["id"] != tool.frame),
            "Page.frameDetached" => self.tools.retain(|tool| params["frameId"] != tool.frame),
            "Page.navigatedWithinDocument" if is_top => self.document.url = text(&params["url"]),
            "Network.responseReceived" if is_top && params["type"] == "Document" => {
                let response = &params["response"];
                self.arriving.status = response["status"].as_u64();
                self.arriving.headers = headers(&response["headers"]);
            }
            "Audits.issueAdded" if self.document.issues.len() < MOST_ISSUES => {
                self.document.issues.push(params["issue"].clone());
            }
            _ => {}
        }
    }
}

/// The address that a frame was sent to, even if it shows the browser's error page.
pub(super) fn address(frame: &Value) -> String {
    text(frame.get("unreachableUrl").unwrap_or(&frame["url"])) + &text(&frame["urlFragment"])
}

/// Reads the protocol's headers, in which line breaks join the values of a repeated one.
pub(super) fn headers(object: &Value) -> HeaderMap {
    let mut headers = HeaderMap::new();
    for (name, values) in object.as_object().into_iter().flatten() {
        for value in values.as_str().unwrap_or_default().lines() {
            if let Ok(name) = HeaderName::try_from(name)
                && let Ok(value) = HeaderValue::try_from(value)
            {
                headers.append(name, value);
            }
        }
    }
    headers
}
