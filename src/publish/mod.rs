//! What we add to a site: the script tag, its assets, discovery files.
//!
//! The injector's fuzz target compiles `assets`, `csp`, `injector`, `tag` and `tokens` on their
//! own, so they may use nothing else of this crate but `config::Polyfill`.

mod assets;
mod csp;
pub(crate) mod discovery;
mod injector;
#[cfg(test)]
mod injector_tests;
mod server_card;
mod tag;
mod tokens;

pub(crate) use assets::{Assets, RUNTIME_NAME, content_etag};
pub(crate) use injector::{Injector, Outcome, Pieces};
pub(crate) use server_card::SERVER_NAME;
pub(crate) use tag::{Script, Tag};
