//! Deciding who answers a request.

use axum::extract::Request;

use super::{State, fallback, markdown, routes};

#[derive(Clone, Copy)]
pub(crate) enum Responder {
    /// The site, with the script tag added to its pages.
    Site,
    /// The site, unchanged, since the path is outside the base path.
    Outside,
    /// The site, with its page converted to Markdown.
    Markdown,
    /// The site if it has such a file, and otherwise we.
    Fallback,
    /// Our own routes.
    Own,
}

impl Responder {
    pub(super) fn of(request: &Request, state: &State) -> Self {
        if state.is_beside() {
            return Self::Own;
        }
        let Some(route) = state.config.site.base_path.strip(request.uri().path()) else {
            return Self::Outside;
        };
        if routes::is_ours(route, state) {
            Self::Own
        } else if fallback::has_route(route, request) {
            Self::Fallback
        } else if markdown::is_asked_for(request) {
            Self::Markdown
        } else {
            Self::Site
        }
    }
}
