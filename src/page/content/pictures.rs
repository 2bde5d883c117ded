//! On a page with many images, omits those that illustrate nothing in the text.
//!
//! Their descriptions, such as "Blue mug, view 3", would cost more than all else on the page.

use super::{Content, MAX_SEARCHED_SIBLINGS};

/// Fewer images cost little, so none is judged.
const MIN_IMAGES_TO_JUDGE: u32 = 6;
/// With less text than this, the images are what the page is about.
const MIN_LENGTH_BESIDE_IMAGES: u32 = 200;

pub(super) fn omit(content: &mut Content<'_>) {
    let page = content.page();
    if page.images < MIN_IMAGES_TO_JUDGE || page.text < MIN_LENGTH_BESIDE_IMAGES {
        return;
    }
    content.omit(|content, node| content.tree[node].tag() == "img" && is_decoration(content, node));
}

/// The text beside an image is looked for this many levels up.
const MAX_WRAPPER_LEVELS: usize = 12;
/// This many images with no text between them are a gallery, or the logos of partners.
const MIN_IMAGES_IN_STRIP: u32 = 3;

fn is_decoration(content: &Content<'_>, image: usize) -> bool {
    let tree = content.tree;
    for outer in tree.ancestors(image).take(MAX_WRAPPER_LEVELS) {
        let around = &content.measures[outer];
        // Keep any image in a cell: it may be the cell's value.
        if matches!(tree[outer].tag(), "td" | "th") {
            return false;
        }
        if around.text > 0 {
            return !is_running_text(content, outer) || is_undescribed(content, image);
        }
        if around.images >= MIN_IMAGES_IN_STRIP && tree[outer].tag() != "p" {
            return true;
        }
    }
    true
}

/// A step, a paragraph, a figure with its caption, or an element with paragraphs of prose. Any other
/// element is a card or a banner, whose text says what its image shows.
fn is_running_text(content: &Content<'_>, element: usize) -> bool {
    let tree = content.tree;
    let is_prose = |child: usize| tree[child].tag() == "p" && content.measures[child].prose > 0;
    let is_step = tree[tree[element].parent].tag() == "ol" && content.measures[element].links == 0;
    is_step
        || matches!(tree[element].tag(), "p" | "figure")
        || tree
            .children(element)
            .take(MAX_SEARCHED_SIBLINGS)
            .any(is_prose)
}

const UNDESCRIPTIVE_WORDS: [&str; 9] = [
    "logo",
    "icon",
    "thumbnail",
    "avatar",
    "jpg",
    "jpeg",
    "png",
    "webp",
    "svg",
];

/// Whether the description only names a file, or says that the image is a logo or the like.
fn is_undescribed(content: &Content<'_>, image: usize) -> bool {
    let description = content.tree[image].attr("alt").unwrap_or_default();
    let is_slug = !description.contains(' ') && description.contains(['-', '_']);
    let mut words = description.split(|c: char| !c.is_alphanumeric());
    is_slug
        || words.any(|word| {
            UNDESCRIPTIVE_WORDS
                .iter()
                .any(|other| word.eq_ignore_ascii_case(other))
        })
}
