//! Pages as Markdown.

use axum::Router;
use axum::response::{Html, Redirect};
use axum::routing::get;
use http::HeaderMap;

use super::proxy;
use super::running::{TAG, page};

const MARKDOWN: (&str, &str) = ("accept", "text/markdown");
const COOKIE: (&str, &str) = ("cookie", "user=ada");

fn routes() -> Router {
    let greeting = async |request: HeaderMap| {
        let user = request
            .get("cookie")
            .map_or("stranger", |cookie| cookie.to_str().unwrap());
        (
            [("cache-control", "max-age=60")],
            Html(page("Greeting", &format!("Hello {user}"))),
        )
    };
    let links = ["/greeting", "/docs/", "/real", "/admin/keys", "/session"]
        .map(|path| format!("<a href={path}>link</a>"));
    Router::new()
        .route("/", get(Html(page("Home", &links.concat()))))
        .route("/greeting", get(greeting))
        .route("/docs/", get(Html(page("Docs", "The manual"))))
        .route("/real", get(Html(page("Real", "converted"))))
        .route("/real.md", get("the site's own file"))
        .route("/admin/keys", get(Html(page("Keys", "secret"))))
        .route(
            "/session",
            get(([("set-cookie", "id=1")], Html(page("Session", "yours")))),
        )
        .route("/unlinked", get(Html(page("Unlinked", "hidden"))))
        .route("/moved", get(Redirect::to("/docs/")))
}

#[tokio::test]
async fn negotiated_markdown_is_the_callers_own() {
    let site = proxy(routes(), "site.exclude = ['/admin/**']").await;
    let signed_in = site.get("/greeting", &[MARKDOWN, COOKIE]).await;
    assert_eq!(signed_in.text(), "# Greeting\n\nHello user=ada\n");
    assert_eq!(
        (signed_in.header("cache-control"), signed_in.header("vary")),
        ("private, no-store", "accept")
    );
    let anonymous = site.get("/greeting", &[MARKDOWN]).await;
    assert!(
        anonymous.text().contains("stranger")
            && anonymous
                .header("content-type")
                .starts_with("text/markdown")
    );
    assert_eq!(anonymous.header("cache-control"), "private");

    let html = site
        .get("/greeting", &[("accept", "text/html, text/markdown;q=0.5")])
        .await;
    assert!(html.text().contains(TAG) && html.header("vary").contains("accept"));
    assert_eq!(
        site.get("/moved", &[MARKDOWN]).await.header("location"),
        "/docs/"
    );
    for path in [
        "/admin/keys",
        "/%61dmin/keys",
        "/x/../admin/keys",
        "//admin/keys",
    ] {
        assert_eq!(site.get(path, &[MARKDOWN]).await.status, 404, "{path}");
    }
}

#[tokio::test]
async fn md_addresses_are_anonymous_and_only_for_indexed_pages() {
    let site = proxy(routes(), "site.exclude = ['/admin/**']")
        .await
        .ready()
        .await;
    let reply = site.get("/greeting.md", &[COOKIE]).await;
    assert_eq!(reply.text(), "# Greeting\n\nHello stranger\n");
    assert!(
        reply
            .header("cache-control")
            .starts_with("public, max-age=")
    );
    assert_eq!(
        site.get("/greeting.md", &[("if-none-match", reply.header("etag"))])
            .await
            .status,
        304
    );

    for (path, title) in [
        ("/index.md", "# Home"),
        ("/docs.md", "# Docs"),
        ("/docs/index.md", "# Docs"),
    ] {
        assert!(
            site.get(path, &[]).await.text().starts_with(title),
            "{path}"
        );
    }
    assert_eq!(
        site.get("/real.md", &[]).await.text(),
        "the site's own file"
    );
    let session = site.get("/session.md", &[]).await;
    assert_eq!(
        (
            session.header("cache-control"),
            session.header("set-cookie")
        ),
        ("private, no-store", "")
    );
    for path in ["/unlinked.md", "/admin/keys.md", "/missing.md"] {
        assert_eq!(site.get(path, &[]).await.status, 404, "{path}");
    }
}

#[tokio::test]
async fn a_page_too_large_to_convert_is_still_served() {
    let large = page("Large", &"word ".repeat(1000));
    let site = proxy(
        Router::new().route("/", get(Html(large))),
        "limits.page_bytes = 1000",
    )
    .await;
    assert!(
        site.get("/", &[MARKDOWN]).await.json()["error"]
            .as_str()
            .unwrap()
            .contains("larger than 1000 bytes")
    );
    assert!(site.get("/", &[]).await.text().ends_with("</html>"));
}

#[tokio::test]
async fn markdown_comes_when_nothing_else_is_preferred_to_it() {
    let site = proxy(routes(), "").await;
    for (accept, expected) in [
        ("text/html, text/markdown", "text/markdown"),
        ("text/html;q=0.9, text/markdown", "text/markdown"),
        ("text/markdown;q=0.5, */*", "text/html"),
        ("text/markdown;q=0", "text/html"),
    ] {
        let reply = site.get("/docs/", &[("accept", accept)]).await;
        assert!(
            reply.header("content-type").starts_with(expected),
            "{accept}"
        );
    }
}
