//! Makes an existing website operable by AI agents through WebMCP, with no change to the site.
//!
//! The `sitetools` command serves a folder or proxies an origin. This library does the same inside
//! an axum application: wrap the router in [`SiteTools`], and add functions of your own as
//! [`Tool`]s. With `default-features = false` it leaves out the command and all that drives a
//! browser.

mod address;
mod blocking;
mod config;
mod digest;
mod json;
#[cfg(feature = "cli")]
mod open_files;
mod page;
mod replace_file;
mod site;
mod sqlite;

mod index;
mod ingest;
mod meaning;
mod tools;

mod publish;
mod server;

mod library;

#[cfg(test)]
mod shared_cases;

#[cfg(feature = "cli")]
mod browser;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod demo;
#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "cli")]
mod workbench;

pub use library::{Error, SiteTools, Tool};
pub use tools::ToolError;

// Only for `main.rs`, and no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;
