//! Answering the dialog of a page that sitetools serves, where no person is there to do so.

use serde::Deserialize;
use serde_json::json;

use super::BrowserError;
use super::connection::Target;

/// Makes the page answer `confirmation_required` instead of showing its dialog to nobody.
pub(crate) const NOBODY_TO_ASK: &str =
    r#"addEventListener("sitetools:confirm", (event) => event.preventDefault())"#;

/// Defines `sitetoolsDialog`, apart from the page's own variables.
const WATCH: &str = include_str!("consent.js");

/// What the dialog shows. All of it is the page's text.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Question {
    pub(crate) origin: String,
    pub(crate) title: String,
    pub(crate) paragraphs: Vec<String>,
    /// Each is `name: value`.
    pub(crate) rows: Vec<String>,
    /// Exactly what will be sent, or empty.
    pub(crate) request: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Verdict {
    Allow,
    Decline,
}

#[derive(Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

/// The first dialog that opens from now on. One that is open already belongs to another call.
pub(super) struct NextDialog<'a>(&'a Target);

impl<'a> NextDialog<'a> {
    pub(super) async fn watch(target: &'a Target) -> Result<Self, BrowserError> {
        target.evaluate(WATCH).await?;
        Ok(Self(target))
    }

    /// Returns once it is open, and so never if the page is left before that.
    pub(super) async fn question(&self) -> Question {
        let shown = self.0.evaluate("sitetoolsDialog.question").await;
        match shown.map(Question::deserialize) {
            Ok(Ok(question)) => question,
            _ => std::future::pending().await,
        }
    }

    /// Clicks the button once it is enabled, and says whether the dialog was still there. The click
    /// comes from the browser's input, since the page takes none from a script.
    pub(super) async fn answer(&self, verdict: Verdict) -> bool {
        let script = match verdict {
            Verdict::Allow => "sitetoolsDialog.middleOf('allow')",
            Verdict::Decline => "sitetoolsDialog.middleOf('decline')",
        };
        let middle = self.0.evaluate(script).await;
        let Ok(Ok(Point { x, y })) = middle.map(Point::deserialize) else {
            return false;
        };
        for event in ["mousePressed", "mouseReleased"] {
            let input = json!({"type": event, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.0.session.post("Input.dispatchMouseEvent", input);
        }
        true
    }
}
