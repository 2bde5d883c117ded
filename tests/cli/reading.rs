//! `read_page` and `open_page`, and the pages that they must not give.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use axum::response::{Html, IntoResponse, Redirect};
use http::StatusCode;
use serde_json::json;

use crate::support::{Origin, Workspace, html, html_with, page};

#[tokio::test]
async fn a_long_page_comes_in_parts_with_an_outline_or_by_section() {
    let chapter = |number| {
        format!(
            "<h2 id=part-{number}>Part {number}</h2><p>{}End of {number}.</p>",
            "Many words follow here. ".repeat(100)
        )
    };
    let workspace = Workspace::new();
    let server = workspace
        .write(
            "site/book/index.html",
            html("Book", &(1..=4).map(chapter).collect::<String>()),
        )
        .serve("site")
        .await;

    let first = server.call("read_page", json!({"path": "/book"})).await;
    assert_eq!(
        (&first["path"], &first["title"]),
        (&json!("/book/"), &json!("Book"))
    );
    assert!(first["markdown"].as_str().unwrap().ends_with("End of 2."));
    assert!(
        first["outline"]
            .as_array()
            .unwrap()
            .contains(&json!({"heading": "Part 4", "anchor": "part-4"}))
    );
    let second = server
        .call(
            "read_page",
            json!({"path": "/book/", "offset": first["next_offset"]}),
        )
        .await;
    assert!(
        second["markdown"]
            .as_str()
            .unwrap()
            .starts_with("## Part 3")
            && second["next_offset"].is_null()
    );

    let section = server
        .call("read_page", json!({"path": "/book/#part-2"}))
        .await;
    let markdown = section["markdown"].as_str().unwrap();
    assert!(markdown.starts_with("## Part 2") && markdown.ends_with("End of 2."));
    assert!(
        server
            .call("read_page", json!({"path": "/book/#part-9"}))
            .await["error"]
            .as_str()
            .unwrap()
            .contains("#part-1")
    );
    assert_eq!(
        server
            .call("open_page", json!({"path": "/book/#part-2"}))
            .await,
        json!({"opened": "/book/#part-2", "title": "Book"})
    );
}

#[tokio::test]
async fn every_address_in_llms_txt_can_be_read() {
    let workspace = Workspace::new();
    for name in ["index", "about", "docs/index"] {
        workspace.write(&format!("site/{name}.html"), html(name, "Some words."));
    }
    let server = workspace.serve("site").await;
    let listed = server.get("/llms.txt", &[]).await.text();
    let links = listed
        .split_once("## Pages")
        .unwrap()
        .1
        .lines()
        .filter_map(|line| line.strip_prefix("- ["));
    let mut read = 0;
    for (title, address) in links.map(|link| link.trim_end_matches(')').split_once("](").unwrap()) {
        let path = url::Url::parse(address).unwrap().path().to_owned();
        assert!(path.ends_with(".md"), "{path}");
        assert_eq!(
            server.call("read_page", json!({"path": path})).await["title"],
            title
        );
        read += 1;
    }
    assert_eq!(read, 3, "{listed}");
}

#[tokio::test]
async fn paths_outside_the_index_are_refused() {
    let workspace = Workspace::new();
    workspace
        .config("site.exclude = ['/admin/**']")
        .write("site/index.html", html("Home", "hello"))
        .write("site/admin/index.html", html("Admin", "secret"))
        .write(
            "site/draft.html",
            html_with("Draft", "<meta name=robots content=noindex>", "secret"),
        );
    let server = workspace.serve("site").await;
    let code = async |tool: &str, path: &str| {
        server.call(tool, json!({"path": path})).await["code"].clone()
    };
    for path in [
        "//evil.example/",
        "https://evil.example/",
        "javascript:alert(1)",
        "/\\evil.example",
        "/x/%2e%2e/admin/",
        "/../sitetools.toml",
        "about",
    ] {
        assert_eq!(
            [code("read_page", path).await, code("open_page", path).await],
            ["invalid_argument"; 2],
            "{path}"
        );
    }
    for path in ["/admin/", "/%61dmin/", "/ADMIN"] {
        assert_eq!(
            [code("read_page", path).await, code("open_page", path).await],
            ["not_found"; 2],
            "{path}"
        );
    }
    assert_eq!(code("read_page", "/admin.md").await, "not_found");
    for path in ["/draft.html", "/draft.md", "/missing"] {
        assert_eq!(
            [code("read_page", path).await, code("open_page", path).await],
            ["not_found", "confirmation_required"],
            "{path}"
        );
    }
}

#[tokio::test]
async fn a_page_made_private_since_the_crawl_is_not_handed_out() {
    let is_locked = Arc::new(AtomicBool::new(false));
    let locked = is_locked.clone();
    let origin = Origin::answering(move |path, _| match (path, locked.load(SeqCst)) {
        ("/", _) => {
            page("Home", "<a href=/guarded>1</a> <a href=/moved>2</a> <a href=/unlisted>3</a> <a href=/renamed>4</a>")
        }
        ("/guarded", true) => Some(StatusCode::FORBIDDEN.into_response()),
        ("/moved", true) => Some(Redirect::to("/internal").into_response()),
        ("/renamed", true) => Some(Redirect::to("/").into_response()),
        ("/unlisted", true) => Some(([("x-robots-tag", "noindex")], Html(html("Page", "secret"))).into_response()),
        ("/robots.txt" | "/sitemap.xml", _) => None,
        _ => page("Page", path),
    })
    .await;
    let workspace = Workspace::new();
    // Serve with no indexer, which would hear of the redirect and rightly follow it.
    assert_eq!(workspace.run(&["index", &origin.url]).await.code, Some(0));
    workspace.config("[index]\nread_only = true");
    let server = workspace.serve(&origin.url).await;
    assert_eq!(
        server.call("read_page", json!({"path": "/guarded"})).await["title"],
        "Page"
    );
    is_locked.store(true, SeqCst);
    for path in ["/guarded", "/moved", "/unlisted"] {
        assert_eq!(
            server.call("read_page", json!({"path": path})).await["code"],
            "not_found",
            "{path}"
        );
    }
    assert_eq!(
        server.call("read_page", json!({"path": "/renamed"})).await["path"],
        "/"
    );
    assert!(origin.requests_for("/internal").is_empty());
}

#[tokio::test]
async fn markdown_is_cached_only_as_the_origin_allows() {
    let origin = Origin::answering(|path, headers| {
        let with = |name, value| {
            Some(
                (
                    [("cache-control", "max-age=600"), (name, value)],
                    Html(html("Page", path)),
                )
                    .into_response(),
            )
        };
        match path {
            "/" => page(
                "Home",
                "<a href=/fresh>1</a> <a href=/cookie>2</a> <a href=/tagged>3</a>",
            ),
            "/fresh" => with("age", "0"),
            "/cookie" => with("set-cookie", "id=1"),
            "/tagged" if headers.contains_key("if-none-match") => {
                Some(StatusCode::NOT_MODIFIED.into_response())
            }
            "/tagged" => Some(([("etag", "\"1\"")], Html(html("Page", path))).into_response()),
            _ => None,
        }
    })
    .await;
    let workspace = Workspace::new();
    let server = workspace.serve(&origin.url).await;
    for path in ["/fresh", "/cookie", "/tagged"].repeat(3) {
        assert!(
            server.call("read_page", json!({"path": path})).await["markdown"]
                .as_str()
                .unwrap()
                .contains(path)
        );
    }
    assert_eq!(
        ["/fresh", "/cookie", "/tagged"].map(|path| origin.requests_for(path).len()),
        [2, 4, 4],
        "the crawl made one of each"
    );
    assert!(origin.requests_for("/tagged")[3].contains_key("if-none-match"));
}

#[tokio::test]
async fn a_path_without_its_ending_reads_the_page_that_a_visitor_gets() {
    let workspace = Workspace::new();
    workspace
        .write("site/a.htm", html("Old", "<p>Closed.</p>"))
        .write("site/a.html", html("New", "<p>Open.</p>"));
    let server = workspace.serve("site").await;
    for (path, title) in [("/a", "New"), ("/a.html", "New"), ("/a.htm", "Old")] {
        let page = server.call("read_page", json!({"path": path})).await;
        assert_eq!(page["title"], title, "{path}");
    }
}

#[tokio::test]
async fn a_word_with_ruby_is_found_and_read_whole() {
    let workspace = Workspace::new();
    let text = "<p><ruby>図<rt>と</rt></ruby><ruby>書<rt>しょ</rt></ruby><ruby>館<rt>かん</rt></ruby>へ</p>";
    workspace.write("site/index.html", html("案内", text));
    let server = workspace.serve("site").await;
    let found = server.call("search_site", json!({"query": "図書館"})).await;
    assert_eq!(found["total"], 1);
    assert_eq!(found["relaxed"], json!(null));
    let read = server.call("read_page", json!({"path": "/"})).await;
    assert!(read["markdown"].as_str().unwrap().ends_with("図書館へ"));
}
