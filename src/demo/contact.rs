//! The contact form. Messages are checked and then discarded.

use std::sync::Arc;

use axum::extract::{Form, State};
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect, Response};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::view::View;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Enquiry {
    name: String,
    email: String,
    topic: String,
    message: String,
    /// A spam trap: people never see this field, so only a robot fills it in.
    website: String,
}

impl Enquiry {
    fn problem(&self) -> Option<&'static str> {
        if !self.website.is_empty() {
            Some("The message looked like spam. Please send it again.")
        } else if self.name.trim().is_empty() || self.message.trim().is_empty() {
            Some("Please give your name and a message.")
        } else if !self.email.contains('@') {
            Some("Please give an email address that we can answer.")
        } else {
            None
        }
    }
}

pub(super) async fn form(State(view): State<Arc<View>>) -> Response {
    view.page("contact", json!({"draft": Enquiry::default()}))
}

pub(super) async fn send(State(view): State<Arc<View>>, Form(draft): Form<Enquiry>) -> Response {
    match draft.problem() {
        Some(problem) => {
            let page = view.render("contact", json!({"draft": draft, "problem": problem}));
            (StatusCode::UNPROCESSABLE_ENTITY, Html(page)).into_response()
        }
        None => Redirect::to(&format!("{}/contact/sent", view.base)).into_response(),
    }
}

pub(super) async fn sent(State(view): State<Arc<View>>) -> Response {
    view.notice(
        StatusCode::OK,
        "Thank you",
        "Your message arrived. This is a sample site, so it was not kept.",
    )
}
