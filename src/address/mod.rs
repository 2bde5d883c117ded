//! Addresses on the site, and every rule for when two of them are the same page.
//!
//! | Question | Answered by |
//! |---|---|
//! | How is this address written, whatever its escapes? | [`SitePath`] |
//! | Are these two the same page? | [`is_same_page`] and [`page_key`] |
//! | Does this link in a page's markup mean that page? | [`names_page`] |
//! | Which addresses may answer with this page? | [`spellings`] and [`pages_behind`] |
//! | Which addresses must be refused with this one? | [`lookalikes`] and [`folder_alias`] |
//! | Would a request for this address change something? | [`acts`] |
//!
//! `web/src/address.ts` has some of these for the tab, and `tests/cases/addresses.json` holds both
//! to one result.

mod acting;
mod lookalike;
mod parameters;
mod path;
mod same_page;
#[cfg(test)]
mod tests;

pub(crate) use acting::{
    Acts, acts, is_action_caption, is_basket_caption, is_sign_in, is_sign_in_host, opens_editor,
};
pub(crate) use lookalike::{folder_alias, lookalikes};
pub(crate) use parameters::{
    has_paging, is_paging, is_session_name, is_token, without_page_number, without_return,
    without_sorting, without_tracking,
};
pub(crate) use path::SitePath;
#[cfg(feature = "cli")]
pub(crate) use same_page::spelling_rank;
pub(crate) use same_page::{
    is_same_page, link_key, names_page, page_ending_pattern, page_key, pages_behind, spellings,
    stem, without_language,
};
