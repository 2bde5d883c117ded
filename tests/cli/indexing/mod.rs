//! How the index follows a site: what a crawl reaches, what a change costs, and what trouble does.

pub(crate) mod board;

mod damage;
mod incidents;
mod learning;
mod pushes;
mod reach;
mod refreshes;
mod robots;
mod settings;
