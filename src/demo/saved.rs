//! A visitor's saved jobs, kept in a cookie: a page, its forms and a JSON API.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Form, Path, State};
use axum::http::header::{CACHE_CONTROL, SET_COOKIE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Redirect, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use super::board::{self, Job};
use super::cookie;
use super::view::{PRIVATE, View};

/// Keeps the cookie under the 4 KB that browsers store.
const MOST_SAVED: usize = 50;

struct Saved(Vec<&'static Job>);

type Refusal = (StatusCode, &'static str);

impl Saved {
    fn from_cookie(headers: &HeaderMap) -> Self {
        let slugs = cookie(headers, "saved");
        Self(slugs.split('.').filter_map(board::job).collect())
    }

    /// The visitor's list once `change` is made.
    fn after(change: &Change, headers: &HeaderMap, view: &View) -> Result<Self, Refusal> {
        if change.csrf_token != view.csrf_token {
            return Err((
                StatusCode::FORBIDDEN,
                "The CSRF token is missing or out of date. Reload the page.",
            ));
        }
        let job =
            board::job(&change.slug).ok_or((StatusCode::NOT_FOUND, "There is no such job."))?;
        let Self(mut jobs) = Self::from_cookie(headers);
        jobs.retain(|saved| saved.slug != job.slug);
        if !change.remove {
            if job.expired.is_some() {
                return Err((
                    StatusCode::CONFLICT,
                    "This job has closed, so it cannot be saved.",
                ));
            }
            if jobs.len() >= MOST_SAVED {
                return Err((
                    StatusCode::CONFLICT,
                    "The list is full. Remove a job first.",
                ));
            }
            jobs.push(job);
        }
        Ok(Self(jobs))
    }

    fn slugs(&self) -> Vec<&'static str> {
        self.0.iter().map(|job| job.slug).collect()
    }

    fn to_json(&self) -> Json<Value> {
        Json(json!({"total": self.0.len(), "saved": self.slugs()}))
    }

    fn store(&self, view: &View, response: impl IntoResponse) -> Response {
        // Leave `HttpOnly` off: `saved.js` reads the list, which opens no account.
        let cookie = format!(
            "saved={}; Path={}/; SameSite=Lax",
            self.slugs().join("."),
            view.base
        );
        let headers = [(SET_COOKIE, cookie.as_str()), (CACHE_CONTROL, PRIVATE)];
        (headers, response).into_response()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Change {
    slug: String,
    remove: bool,
    csrf_token: String,
}

pub(super) async fn page(State(view): State<Arc<View>>, headers: HeaderMap) -> Response {
    let page = view.render("saved", json!({"jobs": Saved::from_cookie(&headers).0}));
    ([(CACHE_CONTROL, PRIVATE)], Html(page)).into_response()
}

pub(super) async fn change(
    State(view): State<Arc<View>>,
    headers: HeaderMap,
    Form(change): Form<Change>,
) -> Response {
    match Saved::after(&change, &headers, &view) {
        Ok(saved) => saved.store(&view, Redirect::to(&format!("{}/saved", view.base))),
        Err((status, reason)) => view.notice(status, "Your list was not changed", reason),
    }
}

pub(super) async fn list(headers: HeaderMap) -> Response {
    let saved = Saved::from_cookie(&headers);
    ([(CACHE_CONTROL, PRIVATE)], saved.to_json()).into_response()
}

pub(super) async fn add(
    State(view): State<Arc<View>>,
    Path(slug): Path<String>,
    headers: HeaderMap,
) -> Response {
    change_by_api(&view, &headers, slug, false)
}

pub(super) async fn remove(
    State(view): State<Arc<View>>,
    Path(slug): Path<String>,
    headers: HeaderMap,
) -> Response {
    change_by_api(&view, &headers, slug, true)
}

fn change_by_api(view: &View, headers: &HeaderMap, slug: String, remove: bool) -> Response {
    let csrf_token = headers
        .get("x-csrf-token")
        .and_then(|token| token.to_str().ok())
        .unwrap_or_default()
        .to_owned();
    let change = Change {
        slug,
        remove,
        csrf_token,
    };
    match Saved::after(&change, headers, view) {
        Ok(saved) => saved.store(view, saved.to_json()),
        Err((status, reason)) => (status, Json(json!({"error": reason}))).into_response(),
    }
}
