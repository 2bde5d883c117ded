//! The embedded demo: Waypost, a job board with a blog, made from invented data.
//!
//! It is an ordinary site that knows nothing of sitetools.

mod board;
mod contact;
mod crawlers;
mod pages;
mod posts;
mod saved;
mod schema;
#[cfg(test)]
mod tests;
mod view;

use std::sync::Arc;

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::routing::{MethodRouter, get, post};

use view::View;

/// The configuration that gives the demo its own tools, written for the base path `/`.
pub(crate) const CONFIG: &str = include_str!("sitetools.toml");

/// The site, with every route and link under `base_path`.
pub(crate) fn router(base_path: &str) -> Router {
    let base = base_path.trim_end_matches('/');
    // Read in the middle of a crawl, the data would be strewn over memory that could otherwise be given back.
    std::sync::LazyLock::force(&board::JOBS);
    let routes = [
        ("/", get(pages::home)),
        ("/jobs", get(pages::listing)),
        ("/jobs/page/{page}", get(pages::listing)),
        ("/jobs/{slug}", get(pages::job)),
        ("/jobs/{kind}/{slug}", get(pages::listing)),
        ("/jobs/{kind}/{slug}/page/{page}", get(pages::listing)),
        ("/companies", get(pages::companies)),
        ("/blog", get(pages::blog)),
        ("/blog/{slug}", get(pages::post)),
        ("/search", get(pages::search)),
        ("/contact", get(contact::form).post(contact::send)),
        ("/contact/sent", get(contact::sent)),
        ("/saved", get(saved::page).post(saved::change)),
        ("/api/saved", get(saved::list)),
        ("/api/saved/{slug}", post(saved::add).delete(saved::remove)),
        ("/404.html", get(pages::not_found_file)),
        ("/robots.txt", get(crawlers::robots)),
        ("/sitemap.xml", get(crawlers::sitemap)),
        (
            "/style.css",
            asset("text/css; charset=utf-8", include_str!("assets/style.css")),
        ),
        (
            "/favicon.svg",
            asset("image/svg+xml", include_str!("assets/favicon.svg")),
        ),
    ];
    routes
        .into_iter()
        .fold(Router::new(), |router, (path, handler)| {
            router.route(&format!("{base}{path}"), handler)
        })
        .fallback(pages::not_found)
        .with_state(Arc::new(View::new(base)))
}

/// Every path that a static copy of the site needs, under `base_path`.
#[cfg(test)]
fn static_paths(base_path: &str) -> Vec<String> {
    let base = base_path.trim_end_matches('/');
    let unlisted = [
        "/search",
        "/saved",
        "/contact/sent",
        "/404.html",
        "/robots.txt",
        "/sitemap.xml",
        "/style.css",
        "/favicon.svg",
    ];
    let listed = crawlers::public_pages().into_iter().map(|(path, _)| path);
    listed
        .chain(unlisted.map(String::from))
        .map(|path| format!("{base}{path}"))
        .collect()
}

fn asset(content_type: &'static str, body: &'static str) -> MethodRouter<Arc<View>> {
    get(async move || {
        (
            [(CONTENT_TYPE, content_type), (CACHE_CONTROL, view::PUBLIC)],
            body,
        )
    })
}
