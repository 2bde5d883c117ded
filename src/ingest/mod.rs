//! From a site to its index, and keeping that current.
//!
//! ```text
//! crawl, push ──► fetch ──► record ──► store ──► learning ──► assemble ──► publish ──► a back end
//!                 (I/O)     (pure)     (disk)    (pure)       (pure)
//! ```
//!
//! A [`Keeper`] does one such job at a time, and an [`Indexer`] decides when.

mod assemble;
mod catch_up;
mod crawl;
mod error;
mod fetch;
mod inbox;
mod incident;
mod indexer;
mod keeper;
mod learning;
mod left_out;
mod parallel;
mod preview;
mod publish;
mod push;
mod record;
mod rules;
#[cfg(test)]
mod samples;
mod settings;
mod store;

use std::sync::Arc;

use crate::index::Index;
pub(crate) use error::CrawlError;
pub(crate) use fetch::{RENDERED_TYPE, Renderer};
#[cfg(feature = "cli")]
pub(crate) use fetch::{RenderError, Rendered, Rendering};
pub(crate) use inbox::Inbox;
pub(crate) use incident::Loss;
pub(crate) use indexer::{Indexer, Schedule};
pub(crate) use keeper::{Keeper, Subject};
#[cfg(feature = "cli")]
pub(crate) use left_out::left_out_for;

pub(crate) enum Event<'a> {
    #[cfg_attr(
        not(feature = "cli"),
        expect(dead_code, reason = "only the command shows progress")
    )]
    Progress {
        visited: usize,
        known: usize,
    },
    /// The index in service has other documents, or an incident has begun or ended.
    Indexed(&'a Index),
    /// The tools answer from more of the pages of a first crawl, which goes on.
    #[cfg_attr(
        not(feature = "cli"),
        expect(dead_code, reason = "only `dev` has previews")
    )]
    Previewed(&'a Index),
    Failed(&'a CrawlError),
}

pub(crate) type Listener = Arc<dyn Fn(Event<'_>) + Send + Sync>;
