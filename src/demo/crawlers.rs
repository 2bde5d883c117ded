//! robots.txt and the sitemap.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{CONTENT_TYPE, HOST};
use axum::response::IntoResponse;

use super::board::{COMPANIES, JOBS, Listing, SKILLS};
use super::posts::POSTS;
use super::view::View;

/// Each page that search engines should know, without the base path, and the day it last changed if
/// that is known.
pub(super) fn public_pages() -> Vec<(String, Option<&'static str>)> {
    let mut pages = Vec::new();
    for path in ["/", "/companies", "/blog", "/contact"] {
        pages.push((path.into(), None));
    }
    let mut listings = vec![Listing::everything()];
    listings.extend(SKILLS.iter().map(Listing::for_skill));
    listings.extend(COMPANIES.iter().map(Listing::for_company));
    for path in listings.iter().flat_map(Listing::page_paths) {
        pages.push((path, None));
    }
    for job in JOBS.iter() {
        let changed = job.expired.unwrap_or(job.posted);
        pages.push((format!("/jobs/{}", job.slug), Some(changed)));
    }
    for post in POSTS.iter() {
        let changed = post.published.as_str();
        pages.push((format!("/blog/{}", post.slug), Some(changed)));
    }
    pages
}

pub(super) async fn robots(State(view): State<Arc<View>>, request: Request) -> String {
    let rules = ["/api/", "/search"]
        .map(|path| format!("Disallow: {}{path}\n", view.base))
        .concat();
    format!(
        "User-agent: *\n{rules}\nSitemap: {}/sitemap.xml\n",
        address(&view, &request)
    )
}

pub(super) async fn sitemap(State(view): State<Arc<View>>, request: Request) -> impl IntoResponse {
    let address = address(&view, &request);
    let address = html_escape::encode_text(&address);
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml += "<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n";
    for (path, changed) in public_pages() {
        let changed = changed
            .map(|day| format!("<lastmod>{day}</lastmod>"))
            .unwrap_or_default();
        xml += &format!("<url><loc>{address}{path}</loc>{changed}</url>\n");
    }
    ([(CONTENT_TYPE, "application/xml")], xml + "</urlset>\n")
}

/// The site's address, taken from the request: both formats need absolute addresses, and nothing
/// else says where the site is.
fn address(view: &View, request: &Request) -> String {
    let uri = request.uri();
    let host = request
        .headers()
        .get(HOST)
        .and_then(|host| host.to_str().ok());
    let host = host
        .or(uri.authority().map(|authority| authority.as_str()))
        .unwrap_or("localhost");
    format!(
        "{}://{host}{}",
        uri.scheme_str().unwrap_or("http"),
        view.base
    )
}
