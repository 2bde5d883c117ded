use std::collections::BTreeSet;

use axum::body::Body;
use axum::http::{Request, Response, StatusCode, request};
use dom_query::Document;
use serde_json::{Value, json};
use tower::ServiceExt;

use super::*;

/// Every path that a static copy of the site needs, under `base_path`.
fn static_paths(base_path: &str) -> Vec<String> {
    let base = base_path.trim_end_matches('/');
    let unlisted = [
        "/search",
        "/saved",
        "/contact/sent",
        "/404.html",
        "/robots.txt",
        "/sitemap.xml",
        "/saved.js",
        "/style.css",
        "/favicon.svg",
    ];
    let listed = crawlers::public_pages().into_iter().map(|(path, _)| path);
    listed
        .chain(unlisted.map(String::from))
        .map(|path| format!("{base}{path}"))
        .collect()
}

async fn send(site: &Router, request: request::Builder, form: &str) -> Response<String> {
    let request = request.header("content-type", "application/x-www-form-urlencoded");
    let response = site
        .clone()
        .oneshot(request.body(Body::from(form.to_owned())).unwrap())
        .await
        .unwrap();
    let (parts, body) = response.into_parts();
    Response::from_parts(
        parts,
        String::from_utf8(axum::body::to_bytes(body, usize::MAX).await.unwrap().into()).unwrap(),
    )
}

async fn open(site: &Router, path: &str) -> Document {
    Document::from(send(site, Request::get(path), "").await.into_body())
}

#[tokio::test]
async fn every_page_answers_without_a_cookie_and_links_only_to_pages_under_the_base_path() {
    let site = router("/board/");
    let paths = BTreeSet::from_iter(static_paths("/board/"));
    assert!(paths.len() > 400);
    for path in &paths {
        let response = send(&site, Request::get(path), "").await;
        assert_eq!(response.status(), StatusCode::OK, "{path}");
        assert!(!response.headers().contains_key("set-cookie"), "{path}");
        for link in Document::from(response.into_body())
            .select("[href], [action], [src]")
            .iter()
        {
            let target = ["href", "action", "src"]
                .into_iter()
                .find_map(|name| link.attr(name))
                .unwrap();
            assert!(
                target.starts_with('#') || paths.contains(&*target),
                "{path} links to {target}"
            );
        }
    }
}

#[tokio::test]
async fn unknown_addresses_get_the_404_page() {
    let site = router("/");
    for path in [
        "/nope",
        "/jobs/nope",
        "/jobs/page/0",
        "/jobs/page/99",
        "/jobs/page/x",
        "/jobs/by/rust",
        "/blog/nope",
    ] {
        let response = send(&site, Request::get(path), "").await;
        assert_eq!(response.status(), StatusCode::NOT_FOUND, "{path}");
        assert!(
            response.body().contains("<h1>Page not found</h1>"),
            "{path}"
        );
    }
}

#[tokio::test]
async fn a_job_page_carries_its_row_as_json_ld() {
    let job = board::open_jobs()
        .find(|job| job.remote && job.pay.as_ref().is_some_and(|pay| pay.min < pay.max));
    let job = job.unwrap();
    let page = open(&router("/"), &format!("/jobs/{}", job.slug)).await;
    let posting: Value = serde_json::from_str(&page.select("script").text()).unwrap();
    assert_eq!(posting["title"], job.title);
    assert_eq!(posting["jobLocationType"], "TELECOMMUTE");
    assert_eq!(
        posting["baseSalary"]["value"]["maxValue"],
        job.pay.as_ref().unwrap().max
    );
    assert!(
        posting["description"]
            .as_str()
            .unwrap()
            .contains(job.company.product)
    );
}

#[tokio::test]
async fn search_needs_every_word_and_keeps_the_query_as_text() {
    let site = router("/");
    let cards = open(&site, "/search?q=C%2B%2B+REMOTE").await;
    let cards: Vec<_> = cards
        .select(".job")
        .iter()
        .map(|card| card.text())
        .collect();
    assert!(
        !cards.is_empty()
            && cards
                .iter()
                .all(|card| card.contains("C++") && card.contains("Remote"))
    );
    let page = open(&site, "/search?q=%22%3E%3Cmark%3E").await;
    assert!(page.select("h1").text().contains("\"><mark>") && !page.select("mark").exists());
}

#[tokio::test]
async fn saving_needs_the_token_and_shows_only_to_that_visitor() {
    let site = router("/");
    let job = board::open_jobs().next().unwrap();
    let save = || Request::post(format!("/api/saved/{}", job.slug));
    assert_eq!(
        send(&site, save(), "").await.status(),
        StatusCode::FORBIDDEN
    );

    let token = open(&site, "/")
        .await
        .select("meta[name=csrf-token]")
        .attr("content")
        .unwrap()
        .to_string();
    let saved = send(&site, save().header("x-csrf-token", &token), "").await;
    assert_eq!(
        serde_json::from_str::<Value>(saved.body()).unwrap(),
        json!({"total": 1, "saved": [job.slug]})
    );
    let cookie = saved.headers()["set-cookie"]
        .to_str()
        .unwrap()
        .split(';')
        .next()
        .unwrap();
    assert!(
        send(&site, Request::get("/saved").header("cookie", cookie), "")
            .await
            .body()
            .contains(job.slug)
    );
    assert!(
        !send(&site, Request::get("/saved"), "")
            .await
            .body()
            .contains(job.slug)
    );

    let form = format!("slug={}&remove=true&csrf_token={token}", job.slug);
    let removed = send(
        &site,
        Request::post("/saved").header("cookie", cookie),
        &form,
    )
    .await;
    assert!(
        removed.headers()["set-cookie"]
            .to_str()
            .unwrap()
            .starts_with("saved=;")
    );
}

#[tokio::test]
async fn the_contact_form_refuses_a_filled_spam_trap_and_keeps_the_draft() {
    let site = router("/");
    let form = "name=A&email=a%40example.com&message=Hello+there";
    assert_eq!(
        send(&site, Request::post("/contact"), form).await.headers()["location"],
        "/contact/sent"
    );
    let refused = send(
        &site,
        Request::post("/contact"),
        &format!("{form}&website=x"),
    )
    .await;
    assert_eq!(refused.status(), StatusCode::UNPROCESSABLE_ENTITY);
    assert!(refused.body().contains("Hello there"));
}

#[test]
fn the_configuration_is_valid() {
    toml::from_str::<crate::config::Config>(Demo::JobBoard.config()).unwrap();
}
