//! Turns templates and data into responses.

use std::hash::{BuildHasher, RandomState};

use axum::http::StatusCode;
use axum::http::header::CACHE_CONTROL;
use axum::response::{Html, IntoResponse, Response};
use minijinja::{AutoEscape, Environment, Value};
use serde_json::{Value as Json, json};

pub(super) const PUBLIC: &str = "public, max-age=60";
pub(super) const PRIVATE: &str = "private, no-store";

/// Names and sources, from the folder `templates` beside the file that uses this.
macro_rules! templates {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("templates/", $name, ".jinja")))),*]
    };
}
pub(super) use templates;

pub(super) struct View {
    /// The base path without its last slash, so empty at the root.
    pub(super) base: String,
    /// One token serves every visitor, so that pages need no cookie. Another site cannot read it
    /// from a browser, and the cookie that it guards is `SameSite` as well.
    pub(super) csrf_token: String,
    templates: Environment<'static>,
}

impl View {
    pub(super) fn new(
        base: &str,
        sources: impl IntoIterator<Item = (&'static str, &'static str)>,
    ) -> Self {
        let csrf_token = format!("{:016x}", RandomState::new().hash_one(base));
        let mut templates = Environment::new();
        templates.set_auto_escape_callback(|_| AutoEscape::Html);
        templates.add_global(
            "base",
            Value::from_safe_string(html_escape::encode_quoted_attribute(base).into_owned()),
        );
        templates.add_global("csrf_token", csrf_token.as_str());
        templates.add_filter("thousands", thousands);
        templates.add_filter("long_date", long_date);
        for (name, source) in sources {
            templates
                .add_template(name, source)
                .expect("a valid embedded template");
        }
        Self {
            base: base.to_owned(),
            csrf_token,
            templates,
        }
    }

    /// A `schema` in the context becomes the page's JSON-LD.
    pub(super) fn render(&self, template: &str, mut context: Json) -> String {
        if let Some(schema) = context.get_mut("schema") {
            // Escape `<`, so that no text can end the script element.
            *schema = json!(schema.to_string().replace('<', "\\u003c"));
        }
        self.templates
            .get_template(template)
            .and_then(|template| template.render(template_value(context)))
            .expect("an embedded template that fits its data")
    }

    /// A page that is the same for every visitor.
    pub(super) fn page(&self, template: &str, context: Json) -> Response {
        let page = self.render(template, context);
        ([(CACHE_CONTROL, PUBLIC)], Html(page)).into_response()
    }

    /// A page of one sentence, kept out of search engines.
    pub(super) fn notice(&self, status: StatusCode, title: &str, text: &str) -> Response {
        let page = self.render("notice", json!({"title": title, "text": text}));
        (status, Html(page)).into_response()
    }

    pub(super) fn not_found(&self, status: StatusCode) -> Response {
        self.notice(
            status,
            "Page not found",
            "There is nothing at this address. The job may have been taken down.",
        )
    }
}

fn template_value(json: Json) -> Value {
    match json {
        Json::Null => Value::from(()),
        Json::Bool(flag) => Value::from(flag),
        Json::Number(number) => Value::from(number.as_u64()),
        Json::String(text) => Value::from(text),
        Json::Array(items) => items
            .into_iter()
            .map(template_value)
            .collect::<Vec<_>>()
            .into(),
        Json::Object(fields) => Value::from_pairs(
            fields
                .into_iter()
                .map(|(key, value)| (key, template_value(value))),
        ),
    }
}

fn thousands(amount: u64) -> String {
    if amount < 1000 {
        amount.to_string()
    } else {
        format!("{},{:03}", thousands(amount / 1000), amount % 1000)
    }
}

fn long_date(day: &str) -> String {
    match day.parse::<jiff::civil::Date>() {
        Ok(date) => date.strftime("%-d %B %Y").to_string(),
        Err(_) => day.to_owned(),
    }
}
