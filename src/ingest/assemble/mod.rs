//! From records to the pages and items of the index. No I/O.
//!
//! The result depends only on the records and the rules, and not on the order in which the records
//! came. So an index that was changed step by step equals one that is made from nothing.
//!
//! Each push assembles the whole site, so the maps here use `foldhash`, which is quicker than the
//! standard library's hasher.
//!
//! | Step | Module |
//! |---|---|
//! | Choose the records that are pages, and the addresses that lead to each | [`pages`] |
//! | Count each item once, under its own page | [`items`], with [`repeats`] and [`twins`] |
//! | Give each item what other pages say of it | [`joins`] |
//! | Tell whether the site is a shop | [`shop`] |
//! | Tell which forms every page has, and which none has | [`forms`] |
//! | Name the documents, so that they can be compared with those of the index | [`documents`] |

mod documents;
mod forms;
mod items;
mod joins;
mod pages;
mod repeats;
mod shop;
#[cfg(test)]
mod tests;
mod twins;
mod warned;

pub(super) use documents::{PagePlan, plan};
pub(super) use forms::{repeated_forms, unmatched_selectors};
pub(super) use pages::Pages;
pub(super) use shop::find_shop;
