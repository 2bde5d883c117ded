//! The pages that are the same for every visitor.

use std::sync::Arc;

use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use serde_json::{Value, json};

use super::board::{self, COMPANIES, Listing, PAGE_SIZE, SKILLS};
use super::posts::POSTS;
use super::schema;
use super::view::View;

const JOBS_ON_HOME: usize = 6;
const POSTS_ON_HOME: usize = 3;

pub(super) async fn home(State(view): State<Arc<View>>) -> Response {
    let skills = SKILLS
        .iter()
        .map(|skill| json!([skill, Listing::for_skill(skill).jobs.len()]));
    let context = json!({
        "total": board::open_jobs().count(),
        "remote": board::open_jobs().filter(|job| job.remote).count(),
        "companies": COMPANIES.len(),
        "jobs": board::open_jobs().take(JOBS_ON_HOME).collect::<Vec<_>>(),
        "skills": skills.collect::<Value>(),
        "posts": POSTS.iter().take(POSTS_ON_HOME).collect::<Vec<_>>(),
        "schema": schema::web_site(),
    });
    view.page("home", context)
}

#[derive(Deserialize)]
pub(super) struct ListingPath {
    kind: Option<String>,
    slug: Option<String>,
    page: Option<String>,
}

pub(super) async fn listing(
    State(view): State<Arc<View>>,
    Path(path): Path<ListingPath>,
) -> Response {
    match listing_context(path) {
        Some(context) => view.page("listing", context),
        None => view.not_found(StatusCode::NOT_FOUND),
    }
}

fn listing_context(path: ListingPath) -> Option<Value> {
    let listing = match path.kind.zip(path.slug) {
        Some((kind, slug)) => Listing::find(&kind, &slug)?,
        None => Listing::everything(),
    };
    let pages = listing.page_paths();
    let page = match path.page {
        Some(number) => number
            .parse()
            .ok()
            .filter(|page| (2..=pages.len()).contains(page))?,
        None => 1,
    };
    Some(json!({
        "title": listing.title,
        "company": listing.company,
        "total": listing.jobs.len(),
        "jobs": listing.jobs.chunks(PAGE_SIZE).nth(page - 1).unwrap_or_default(),
        "page": page,
        "pages": pages,
    }))
}

pub(super) async fn job(State(view): State<Arc<View>>, Path(slug): Path<String>) -> Response {
    let Some(job) = board::job(&slug) else {
        return view.not_found(StatusCode::NOT_FOUND);
    };
    let description = view.render("job-description", json!({"job": job}));
    let schema = schema::job_posting(job, &description);
    view.page(
        "job",
        json!({"job": job, "description": description, "schema": schema}),
    )
}

pub(super) async fn companies(State(view): State<Arc<View>>) -> Response {
    let companies = COMPANIES
        .iter()
        .map(|company| json!([company, Listing::for_company(company).jobs.len()]));
    view.page(
        "companies",
        json!({"companies": companies.collect::<Value>()}),
    )
}

pub(super) async fn blog(State(view): State<Arc<View>>) -> Response {
    view.page("blog", json!({"posts": *POSTS}))
}

pub(super) async fn post(State(view): State<Arc<View>>, Path(slug): Path<String>) -> Response {
    match POSTS.iter().find(|post| post.slug == slug) {
        Some(post) => view.page(
            "post",
            json!({"post": post, "schema": schema::blog_posting(post)}),
        ),
        None => view.not_found(StatusCode::NOT_FOUND),
    }
}

#[derive(Deserialize)]
pub(super) struct Search {
    #[serde(default)]
    q: String,
}

pub(super) async fn search(
    State(view): State<Arc<View>>,
    Query(Search { q }): Query<Search>,
) -> Response {
    let wanted = words(&q);
    let matches = |text: &str| {
        let found = words(text);
        !wanted.is_empty() && wanted.iter().all(|word| found.contains(word))
    };
    let jobs: Vec<_> = board::open_jobs()
        .filter(|job| matches(&job.text()))
        .collect();
    let posts: Vec<_> = POSTS.iter().filter(|post| matches(&post.text)).collect();
    let shown = &jobs[..jobs.len().min(PAGE_SIZE)];
    view.page(
        "search",
        json!({"query": q.trim(), "total": jobs.len(), "jobs": shown, "posts": posts}),
    )
}

/// `+` and `#` belong to a word, to tell C from C++ and C#.
fn words(text: &str) -> Vec<String> {
    let separates = |c: char| !c.is_alphanumeric() && !"+#".contains(c);
    text.split(separates)
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

pub(super) async fn not_found(State(view): State<Arc<View>>) -> Response {
    view.not_found(StatusCode::NOT_FOUND)
}

/// The same page as a file, which is where static hosts look for it.
pub(super) async fn not_found_file(State(view): State<Arc<View>>) -> Response {
    view.not_found(StatusCode::OK)
}
