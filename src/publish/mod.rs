//! What we add to a site: the script tag, its assets, discovery files.

mod assets;
mod csp;
pub(crate) mod discovery;
mod injector;
#[cfg(test)]
mod injector_tests;
mod tag;
mod tokens;

pub(crate) use assets::Assets;
pub(crate) use injector::{Injector, Outcome, Pieces};
pub(crate) use tag::{Script, Tag};
