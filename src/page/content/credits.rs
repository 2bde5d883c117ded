//! Telling the photos that only decorate a story, by the credit in their captions.

use super::names::has_word;
use super::{Content, MAX_SEARCHED_NODES};

const MAX_CAPTION_LENGTH: u32 = 400;

/// A caption, or a picture with its caption, that credits a photographer or an agency. A chart is
/// none, and nor is the author's own picture.
pub(super) fn is_credited_photo(content: &Content<'_>, node: usize) -> bool {
    let tree = content.tree;
    let own = &content.measures[node];
    let is_small = own.text <= MAX_CAPTION_LENGTH && tree.span(node).len() <= MAX_SEARCHED_NODES;
    if !is_small || own.text == 0 || own.headings > 0 {
        return false;
    }
    let is_figure = own.images > 0 && matches!(tree[node].tag(), "figure" | "div");
    let is_caption = tree[node].tag() == "figcaption" || has_word(&tree[node], &["caption"]);
    if !is_figure && !is_caption {
        return false;
    }
    let text = content.text(node).to_lowercase();
    let is_named_credit =
        |inner: usize| has_word(&tree[inner], &["credit", "credits", "copyright"]);
    let is_chart = text.contains("source:");
    !is_chart && (has_credit(&text) || content.present(node).any(is_named_credit))
}

const LABELS: &[&str] = &[
    "©",
    "credit:",
    "photo:",
    "photos:",
    "photo by ",
    "photo/",
    "photograph:",
    "image:",
    "picture:",
    "foto:",
    "ap photo",
];
const AGENCIES: &[&str] = &[
    "getty",
    "reuters",
    "afp",
    "shutterstock",
    "unsplash",
    "alamy",
];

/// `caption` is in lower case.
fn has_credit(caption: &str) -> bool {
    let mut words = caption.split(|c: char| !c.is_alphanumeric());
    LABELS.iter().any(|label| caption.contains(label)) || words.any(|word| AGENCIES.contains(&word))
}
