//! The built binary, as its users run it.

mod support;

mod beside;
mod build;
mod collections;
mod crawl;
mod discovery;
mod events;
mod forms;
mod indexing;
mod init;
mod log;
mod meaning;
mod openapi;
mod patterns;
mod products;
mod proxy;
mod public_tools;
mod reading;
mod releases;
mod search;
mod start_up;
mod state;
mod strain;
mod watch;
