//! Finding the main content of a page whose owner has not said where it is.
//!
//! Two things are read from the page first:
//!
//! - its kind, which is a discussion, a product, a vacancy or other: [`PageKind`];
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
//! | 5 | [`container`] | What is outside the element with nearly all the text | Weight, kind |
//! | 6 | [`trim`] | Unmarked menus, other products, forms | Links, images, kind |
//! | 7 | [`copies`] | Second copies of a block | Text |
//!
//! The rules speak of text, linked text and prose, which [`super::measure`] defines. A threshold
//! named `_LENGTH` is in bytes other than white space. One named `_SHARE` is a fraction:
//! `_LINK_SHARE` and `_PROSE_SHARE` of the element's own text, `_PAGE_SHARE` of the page's text.

use url::Url;

use super::kind::PageKind;
use super::{
    Content, clutter, container, copies, declutter, main_element, overlays, suggestions, trim,
};

pub(super) fn omit_surroundings(content: &mut Content<'_>, url: &Url) {
    let kind = PageKind::of(content.tree, url);
    let clutter = clutter::by_node(content);

    overlays::omit(content, &clutter);
    main_element::narrow(content);
    declutter::omit(content, &clutter, kind);
    suggestions::omit(content, kind);
    container::narrow(content, kind);
    trim::omit(content, kind);
    copies::omit(content);
}
