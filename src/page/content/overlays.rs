//! Omits dialogs, other certain clutter, and controls.
//!
//! This step comes first, because a long dialog would pass for the content of a short page.

use super::clutter::Clutter;
use super::{Content, accordions};
use crate::page::constructs::{Construct, is_ligature};

pub(super) fn omit(content: &mut Content<'_>, clutter: &[Clutter]) {
    let is_policy = is_policy_page(content);
    content.omit(|content, node| match clutter[node] {
        Clutter::Certain => !wraps_the_page(content, node),
        Clutter::Overlay => !is_policy && !overlay_is_content(content, node),
        _ => is_control(content, node),
    });
}

/// Keep certain clutter that holds `<main>` or every `<h1>`: it wraps the content, whatever its
/// name. The `<h1>` does not save an element with a `role` where the page has a `<main>` elsewhere,
/// since dialogs have headings too.
fn wraps_the_page(content: &Content<'_>, node: usize) -> bool {
    let own = &content.measures[node];
    let page = content.page();
    if own.mains > 0 {
        return true;
    }
    let has_every_top_heading = own.top_headings > 0 && own.top_headings == page.top_headings;
    let has_role_beside_main = page.mains > 0 && content.tree[node].attr("role").is_some();
    has_every_top_heading && !has_role_beside_main
}

const POLICY_WORDS: [&str; 4] = ["cookie", "consent", "gdpr", "privacy"];

/// Keep overlays on a page headed "Cookie policy" or the like: there, `cookies` names the content.
fn is_policy_page(content: &Content<'_>) -> bool {
    let Some(heading) = content.top_heading() else {
        return false;
    };
    let text = content.text(heading).to_lowercase();
    POLICY_WORDS.iter().any(|word| text.contains(word))
}

/// With less unlinked text than this outside an overlay, the page has nothing else to show.
const MIN_LENGTH_BESIDE_OVERLAY: u32 = 40;

/// Keep an overlay that holds `<main>` or an `<h1>`, or where the page has neither and next to no
/// other text: some sites show their content in something named `modal`.
fn overlay_is_content(content: &Content<'_>, node: usize) -> bool {
    let own = &content.measures[node];
    let page = content.page();
    if own.mains > 0 || own.top_headings > 0 {
        return true;
    }
    let length_beside = page.unlinked().saturating_sub(own.unlinked());
    page.mains == 0 && page.top_headings == 0 && length_beside < MIN_LENGTH_BESIDE_OVERLAY
}

/// Omit buttons, labels and icons: their words are for working the page, not for reading.
fn is_control(content: &Content<'_>, node: usize) -> bool {
    match content.tree[node].tag() {
        "button" => {
            !is_heading_button(content, node)
                && !is_question_button(content, node)
                && !is_title_of_panel(content, node)
        }
        "label" | "legend" => is_field_label(content, node),
        "i" | "span" => is_icon_name(content, node),
        _ => false,
    }
}

/// Keep a button that has a heading or is in one: it is the title of a part that folds away.
fn is_heading_button(content: &Content<'_>, button: usize) -> bool {
    let parent = &content.tree[content.tree[button].parent];
    content.measures[button].headings > 0 || parent.heading_level().is_some()
}

/// A button with more text than this says more than "Show details".
const MAX_COMMAND_LENGTH: u32 = 20;

/// Keep a long button that expands something or ends in "?": it is a question above its answer.
fn is_question_button(content: &Content<'_>, button: usize) -> bool {
    if content.measures[button].text <= MAX_COMMAND_LENGTH {
        return false;
    }
    content.tree[button].attr("aria-expanded").is_some() || content.text(button).ends_with('?')
}

#[rustfmt::skip]
const COMMAND_WORDS: [&str; 12] = [
    "show", "hide", "read", "see", "view", "more", "less", "open", "close", "expand", "collapse",
    "toggle",
];

/// Keep a short button of an accordion above its text, unless it only says to show that text: the
/// text may mean nothing without it, as "No, never" does.
fn is_title_of_panel(content: &Content<'_>, button: usize) -> bool {
    let tree = content.tree;
    let Some(panel) = accordions::block_after(tree, button) else {
        return false;
    };
    if content.measures[panel].unlinked() == 0 {
        return false;
    }
    if accordions::asks_question(tree, button) {
        return true;
    }
    let names_panel = tree[panel]
        .attr("id")
        .is_some_and(|id| tree[button].attr_has("aria-controls", id));
    let opens_panel =
        accordions::is_named(tree, button) || (accordions::expands(&tree[button]) && names_panel);
    if !opens_panel {
        return false;
    }
    let text = content.text(button).to_lowercase();
    let first_word = text
        .split(|c: char| !c.is_alphabetic())
        .find(|word| !word.is_empty());
    first_word.is_some_and(|word| !COMMAND_WORDS.contains(&word))
}

/// The label of a field is shorter than this.
const MAX_LABEL_LENGTH: u32 = 30;

/// Omit a short label with no heading: it names a field, and fields are never content.
fn is_field_label(content: &Content<'_>, label: usize) -> bool {
    let own = &content.measures[label];
    own.text < MAX_LABEL_LENGTH && own.headings == 0 && !is_label_of_task(content, label)
}

/// A checkbox, its text and white space.
const MAX_NODES_TO_CHECKBOX: usize = 3;

/// Its checkbox is directly before it, or the first thing in it.
fn is_label_of_task(content: &Content<'_>, label: usize) -> bool {
    let tree = content.tree;
    let end = tree[label].end.min(label + MAX_NODES_TO_CHECKBOX);
    (label.saturating_sub(MAX_NODES_TO_CHECKBOX)..end)
        .any(|node| tree[node].construct == Some(Construct::Checkbox))
}

/// Omit the text of a Material icon: it is a name such as `arrow_back`, which the font draws.
fn is_icon_name(content: &Content<'_>, node: usize) -> bool {
    let node = &content.tree[node];
    is_ligature(node) && node.construct.is_none()
}
