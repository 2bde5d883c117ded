//! Telling when a page has finished what it does on its own.

use std::collections::HashMap;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::Instant;

use super::connection::{Event, text};

/// Long enough for one step of a page's start-up to set off the next.
const QUIET: Duration = Duration::from_millis(300);

#[derive(Debug, Clone)]
pub(super) struct Activity {
    top_frame: String,
    /// A request that is open for longer is taken for a stream or a long poll.
    longest_request: Duration,
    /// Whether the top frame is waiting for a document, or parsing it.
    is_loading: bool,
    requests: HashMap<String, Instant>,
    follows_requests: bool,
    last_event: Instant,
}

impl Activity {
    pub(super) fn new(top_frame: String, longest_request: Duration) -> Self {
        Self {
            top_frame,
            longest_request,
            is_loading: false,
            requests: HashMap::new(),
            follows_requests: true,
            last_event: Instant::now(),
        }
    }

    pub(super) fn note(&mut self, event: &Event) {
        let params = &event.params;
        let is_top = params["frameId"] == self.top_frame;
        match event.method.as_str() {
            "Page.frameStartedLoading" if is_top => self.is_loading = true,
            "Page.frameNavigated" if params["frame"]["id"] == self.top_frame => {
                self.is_loading = true;
                self.requests.clear();
            }
            "Page.frameStoppedLoading" if is_top => self.is_loading = false,
            "Page.domContentEventFired" => self.is_loading = false,
            "Page.loadEventFired" | "Page.navigatedWithinDocument" => {}
            "Network.requestWillBeSent"
                if self.follows_requests && can_bring_content(params["type"].as_str(), is_top) =>
            {
                self.requests
                    .insert(text(&params["requestId"]), Instant::now());
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                let was_followed = self.requests.remove(&text(&params["requestId"])).is_some();
                if !was_followed {
                    return;
                }
            }
            _ => return,
        }
        self.touch();
    }

    /// Starts or stops following requests, and says whether that changed anything. It does not stop
    /// while the page is busy, since the end of an open request would then never be seen.
    pub(super) fn follow_requests(&mut self, is_wanted: bool) -> bool {
        let is_busy = self.is_loading || !self.requests.is_empty();
        if self.follows_requests == is_wanted || (is_busy && !is_wanted) {
            return false;
        }
        self.follows_requests = is_wanted;
        true
    }

    /// Starts the quiet time anew.
    pub(super) fn touch(&mut self) {
        self.last_event = Instant::now();
    }

    pub(super) fn is_loading(&self) -> bool {
        self.is_loading
    }

    /// When the page counts as settled if nothing more happens; `None` while it is loading.
    pub(super) fn settles_at(&self) -> Option<Instant> {
        if self.is_loading {
            return None;
        }
        let request_ends = self
            .requests
            .values()
            .map(|&started| started + self.longest_request);
        Some(request_ends.fold(self.last_event + QUIET, Instant::max))
    }
}

/// The parameters of `Network.enable`. The browser keeps no bodies, since we read none.
pub(super) fn network_options() -> Value {
    json!({"maxTotalBufferSize": 0, "maxResourceBufferSize": 0})
}

/// A frame's document does not count: this tab is not told when one of another site has loaded.
fn can_bring_content(kind: Option<&str>, is_top: bool) -> bool {
    matches!(kind, Some("Script" | "Fetch" | "XHR")) || (is_top && kind == Some("Document"))
}
