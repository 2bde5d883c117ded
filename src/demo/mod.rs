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
    // Load the data now. Loaded during a crawl, it would be scattered over the crawl's memory,
    // which could then not be given back.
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
    let mut router = Router::new();
    for (path, handler) in routes {
        router = router.route(&format!("{base}{path}"), handler);
    }
    router
        .fallback(pages::not_found)
        .with_state(Arc::new(View::new(base)))
}

fn asset(content_type: &'static str, body: &'static str) -> MethodRouter<Arc<View>> {
    let headers = [(CONTENT_TYPE, content_type), (CACHE_CONTROL, view::PUBLIC)];
    get(async move || (headers, body))
}
