//! Finding the main content of a page whose owner has not said where it is.
//!
//! Two things are read from the page first:
//!
//! - its kind, such as a discussion, a product or an article: [`PageKind`];
//! - which elements have the tag, role or name of clutter, such as `<nav>`: [`clutter`].
//!
//! These steps then run in order, each on what the ones before it left. Each step is a module that
//! opens with its decision, and has one function for each rule, below that rule's thresholds.
//!
//! | | Step | Omits | Goes by |
//! |---|---|---|---|
//! | 1 | [`overlays`] | Dialogs, cookie banners, breadcrumbs, buttons | Clutter, tags |
//! | 2 | [`main_element`] | What is outside `<main>` | Its share of the prose |
//! | 3 | [`declutter`] | Headers, footers, menus, sidebars, comments | Clutter, kind |
//! | 4 | [`suggestions`] | "Related articles" and the like | Headings, kind |
//! | 5a | [`inserts`] | Teasers, galleries and pointers, if there is a [`Story`] | Links, names |
//! | 5b | [`extent`] | What is outside the story | Runs of paragraphs |
//! | 5c | [`container`] | With no story, what is outside nearly all the text | Weight, kind |
//! | 6 | [`trim`] | Unmarked menus, forms | Links, kind |
//! | 7 | [`other_products`] | Cards on a product's page | Links, images, kind |
//! | 8 | [`discussion`] | Quotes of earlier posts, remarks on answers | Text, kind |
//! | 9 | [`commands`] | "View details" on each card | Links |
//! | 10 | [`copies`] | Second copies of a block | Text |
//! | 11 | [`pictures`] | Galleries, logos, the images of cards | What is beside them |
//!
//! The rules speak of text, linked text and prose, which [`super::measure`] defines. A threshold
//! named `_LENGTH` is in bytes other than white space. One named `_SHARE` is a fraction:
//! `_LINK_SHARE` and `_PROSE_SHARE` of the element's own text, `_PAGE_SHARE` of the page's text.

use url::Url;

use super::kind::PageKind;
use super::story::Story;
use super::{
    Content, clutter, commands, container, copies, declutter, discussion, extent, inserts,
    main_element, other_products, overlays, pictures, suggestions, trim,
};

pub(super) fn omit_surroundings(content: &mut Content<'_>, url: &Url) {
    let kind = PageKind::of(content.tree, url);
    let mut clutter = clutter::by_node(content);

    overlays::omit(content, &clutter);
    main_element::narrow(content, &clutter);
    let story = Story::find(content, &clutter, kind, url);
    if let Some(story) = &story {
        story.clear_marks(content, &mut clutter);
    }
    declutter::omit(content, &clutter, kind);
    suggestions::omit(content, kind);
    match &story {
        Some(story) => {
            inserts::omit(content, story, kind, url);
            extent::narrow(content, story);
        }
        None => container::narrow(content, kind),
    }
    tidy(content, kind, url);
}

/// The last steps, which need no more than the content itself.
pub(super) fn tidy(content: &mut Content<'_>, kind: PageKind, url: &Url) {
    trim::omit(content, kind);
    other_products::omit(content, kind, url);
    discussion::omit(content, kind);
    commands::omit(content);
    copies::omit(content);
    pictures::omit(content);
}
