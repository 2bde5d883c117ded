//! Proposing `[[tool]]` tables from an OpenAPI document.
//!
//! | Step | Done by |
//! |---|---|
//! | Reading the document, and the files that it refers to | `source`, `parse`, `bundle` |
//! | The operations, and those that the owner names | `operation`, `selection` |
//! | The request, or why none can be made | `request`, `path`, `parameters`, `body` |
//! | The rest of a tool | `names`, `text`, `schema`, `result`, `effect`, `security`, `servers` |
//! | TOML | `write` |

mod body;
mod bundle;
mod document;
mod effect;
mod fields;
mod keywords;
mod names;
mod operation;
mod parameters;
mod parse;
mod path;
mod request;
mod result;
mod schema;
mod security;
mod selection;
mod servers;
mod shape;
mod source;
#[cfg(test)]
mod tests;
mod text;
mod tool;
mod unique;
mod write;

pub(crate) use document::Document;
pub(crate) use selection::{Choice, list};
pub(crate) use source::{SourceError, load};
pub(crate) use write::{Tables, tables};
