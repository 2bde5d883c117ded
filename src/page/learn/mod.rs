//! Learning a site's templates from its pages. No I/O.
//!
//! | Step | Modules |
//! |---|---|
//! | Sort the pages into groups, by address and frame | [`groups`] |
//! | Study a sample of each group | [`study`] |
//! | … for its titles, its fields and their types | [`title`], [`columns`], [`typing`] |
//! | … for its listings | [`rows`], [`listing`] |
//! | … for what is content | [`layout`], [`repeats`], [`menus`] |
//! | Decide which groups are collections | [`mod@conclude`], [`facts`], [`built_in`] |
//! | Choose their fields, and name them | [`fields`], [`naming`], [`memory`] |
//!
//! The result is written in the terms of the configuration ([`crate::config::Learned`]), so a page
//! is read in the same way whether its rules were learned or the owner pinned them.

mod built_in;
mod closing;
mod column;
mod columns;
mod conclude;
mod facts;
mod fields;
mod groups;
mod layout;
mod listing;
mod memory;
mod menus;
mod naming;
mod place;
mod repeats;
mod report;
mod rows;
mod share;
mod sheet;
mod study;
#[cfg(test)]
mod tests;
mod title;
mod typing;
mod words;

pub(crate) use conclude::conclude;
pub(crate) use groups::{Group, Member, groups};
pub(crate) use memory::Memory;
pub(crate) use report::GroupReport;
pub(crate) use study::{Findings, Specimen, study};
