//! The embedded demos, made from invented data: Waypost, a job board with a blog, and a [`shop`].
//!
//! They are ordinary sites that know nothing of sitetools.

mod board;
mod contact;
mod crawlers;
mod pages;
mod posts;
mod saved;
mod schema;
mod shop;
#[cfg(test)]
mod tests;
mod view;

use std::sync::Arc;

use axum::Router;
use axum::http::HeaderMap;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, COOKIE};
use axum::routing::{MethodRouter, any, get, post};

use posts::POSTS;
use view::{View, templates};

#[derive(Clone, Copy)]
pub(crate) enum Demo {
    JobBoard,
    Shop,
}

impl Demo {
    /// The name that its state is kept under.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::JobBoard => "demo",
            Self::Shop => "demo-shop",
        }
    }

    /// Written for the base path `/`. The shop has none, to show what needs none.
    pub(crate) fn config(self) -> &'static str {
        match self {
            Self::JobBoard => include_str!("sitetools.toml"),
            Self::Shop => "",
        }
    }

    /// The site, with every route and link under `base_path`.
    pub(crate) fn router(self, base_path: &str) -> Router {
        match self {
            Self::JobBoard => router(base_path),
            Self::Shop => shop::router(base_path),
        }
    }
}

fn router(base_path: &str) -> Router {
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
        (
            "/saved.js",
            asset(
                "text/javascript; charset=utf-8",
                include_str!("assets/saved.js"),
            ),
        ),
        ("/api/saved", get(saved::list)),
        ("/api/saved/{slug}", post(saved::add).delete(saved::remove)),
        ("/404.html", get(pages::not_found_file)),
        ("/robots.txt", get(crawlers::robots)),
        ("/sitemap.xml", get(crawlers::sitemap)),
    ];
    let pages = templates![
        "layout",
        "parts",
        "home",
        "listing",
        "job",
        "job-description",
        "companies",
        "blog",
        "post",
        "search",
        "contact",
        "saved",
        "notice",
    ];
    let posts = POSTS.iter().map(|post| (post.slug, post.body));
    mount(
        base_path,
        routes,
        pages.into_iter().chain(posts),
        any(pages::not_found),
    )
}

/// A site of these routes and templates, with the style sheet and icon that both demos share.
fn mount(
    base_path: &str,
    routes: impl IntoIterator<Item = (&'static str, MethodRouter<Arc<View>>)>,
    templates: impl IntoIterator<Item = (&'static str, &'static str)>,
    not_found: MethodRouter<Arc<View>>,
) -> Router {
    let base = base_path.trim_end_matches('/');
    let assets = [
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
    for (path, handler) in routes.into_iter().chain(assets) {
        router = router.route(&format!("{base}{path}"), handler);
    }
    router
        .fallback(not_found)
        .with_state(Arc::new(View::new(base, templates)))
}

fn asset(content_type: &'static str, body: &'static str) -> MethodRouter<Arc<View>> {
    let headers = [(CONTENT_TYPE, content_type), (CACHE_CONTROL, view::PUBLIC)];
    get(async move || (headers, body))
}

/// Empty if the visitor has none of this name.
fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    let lines = headers.get_all(COOKIE).iter();
    lines
        .filter_map(|line| line.to_str().ok())
        .flat_map(|line| line.split(';'))
        .find_map(|pair| pair.trim().strip_prefix(name)?.strip_prefix('='))
        .unwrap_or_default()
}
