//! Telling when a page has finished what it does on its own.

use std::collections::HashMap;
use std::time::Duration;

use tokio::time::Instant;

use super::connection::{Event, text};

/// Long enough for one step of a page's start-up to set off the next.
const QUIET: Duration = Duration::from_millis(300);

#[derive(Debug, Clone)]
pub(super) struct Activity {
    top_frame: String,
    /// A request that is open for longer is taken for a stream or a long poll.
    patience: Duration,
    /// Whether the top frame is waiting for a document, or parsing it.
    is_loading: bool,
    requests: HashMap<String, Instant>,
    follows_requests: bool,
    last: Instant,
}

impl Activity {
    pub(super) fn new(top_frame: String, patience: Duration) -> Self {
        Self {
            top_frame,
            patience,
            is_loading: false,
            requests: HashMap::new(),
            follows_requests: true,
            last: Instant::now(),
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
            "Network.loadingFinished" | "Network.loadingFailed"
                if self.requests.remove(&text(&params["requestId"])).is_some() => {}
            _ => return,
        }
        self.touch();
    }

    /// Says whether that is a change. A page is followed to the end of its loading in any case.
    pub(super) fn follow_requests(&mut self, is_wanted: bool) -> bool {
        if !is_wanted && (self.is_loading || !self.requests.is_empty()) {
            return false;
        }
        std::mem::replace(&mut self.follows_requests, is_wanted) != is_wanted
    }

    pub(super) fn touch(&mut self) {
        self.last = Instant::now();
    }

    pub(super) fn is_loading(&self) -> bool {
        self.is_loading
    }

    /// When the page counts as settled if nothing more happens; `None` while it is loading.
    pub(super) fn settles_at(&self) -> Option<Instant> {
        let ends = self
            .requests
            .values()
            .map(|&started| started + self.patience);
        (!self.is_loading()).then(|| ends.fold(self.last + QUIET, Instant::max))
    }
}

/// The end of another site's frame is not reported to this tab, so frames are not waited for.
fn can_bring_content(kind: Option<&str>, is_top: bool) -> bool {
    matches!(kind, Some("Script" | "Fetch" | "XHR")) || (is_top && kind == Some("Document"))
}
