//! All requests to the site.

mod client;
mod pace;
mod render;
pub(super) mod robots;
pub(super) mod sitemap;
mod visit;
mod visits;

pub(crate) use render::{RENDERED_TYPE, Renderer};
#[cfg(feature = "cli")]
pub(crate) use render::{RenderError, Rendered, Rendering};
pub(super) use visit::{Loader, Visited};
pub(super) use visits::{Progress, Visits};
