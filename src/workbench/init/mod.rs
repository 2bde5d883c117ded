//! Proposing a configuration from what a crawl found.

mod routes;
mod survey;
mod write;

pub(crate) use survey::Survey;
pub(crate) use write::configuration;
