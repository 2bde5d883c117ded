//! Proposing a configuration from what a crawl found.

mod learned;
mod routes;
mod survey;
pub(super) mod syntax;
mod write;

pub(crate) use survey::Survey;
pub(crate) use write::{Proposal, configuration};
