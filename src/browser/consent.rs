//! Answering the dialog of a page that sitetools serves, where no person is there to do so.

use serde::Deserialize;
use serde_json::json;

use super::BrowserError;
use super::connection::Target;

/// Makes the page answer `confirmation_required` instead of showing its dialog to nobody.
pub(crate) const NOBODY_TO_ASK: &str =
    r#"addEventListener("sitetools:confirm", (event) => event.preventDefault())"#;

/// Waits for the dialog, and gives a [`Dialog`].
const NEXT_DIALOG: &str = r#"new Promise((resolve) => {
    const look = () => {
        const root = document.querySelector("[data-sitetools-dialog]")?.shadowRoot;
        const allow = root?.querySelector("dialog[open] button[value=allow]");
        if (!allow) return;
        observer.disconnect();
        allow.scrollIntoView({ block: "nearest", behavior: "instant" });
        const { x, y, width, height } = allow.getBoundingClientRect();
        const row = (term) => `${term.textContent}: ${term.nextSibling.textContent}`;
        const rows = [...root.querySelectorAll("dt")].map(row);
        resolve({ x: x + width / 2, y: y + height / 2, rows });
    };
    const observer = new MutationObserver(look);
    observer.observe(document.documentElement, { childList: true });
    look();
})"#;

#[derive(Deserialize)]
struct Dialog {
    // The middle of its Allow button.
    x: f64,
    y: f64,
    rows: Vec<String>,
}

/// Clicks Allow in the next dialog, and gives the rows that it showed. The click comes from the
/// browser's input, since the page takes none from a script.
pub(super) async fn allow_next(target: &Target) -> Result<Vec<String>, BrowserError> {
    let shown = target.evaluate(NEXT_DIALOG).await?;
    let Dialog { x, y, rows } = Dialog::deserialize(shown).map_err(|_| BrowserError::Closed)?;
    for event in ["mousePressed", "mouseReleased"] {
        let input = json!({"type": event, "x": x, "y": y, "button": "left", "clickCount": 1});
        target.session.post("Input.dispatchMouseEvent", input);
    }
    Ok(rows)
}
