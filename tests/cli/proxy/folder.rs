//! Serving a folder.

use http_body_util::BodyExt;
use serde_json::json;

use super::running::{Sitetools, TAG, folder, in_time, page};

#[tokio::test]
async fn clean_addresses_index_files_and_the_sites_404_page() {
    let files = folder(&[
        ("index.html", &page("Home", "home")),
        ("about.html", &page("About", "about")),
        ("docs/index.htm", &page("Docs", "docs")),
        ("año 100%.html", &page("Odd", "odd name")),
        ("404.html", &page("Lost", "lost")),
    ]);
    let site = Sitetools::serve(files.path(""), "").await.ready().await;
    for (path, status, text) in [
        ("/", 200, "home"),
        ("/about", 200, "about"),
        ("/about.html?a=b", 200, "about"),
        ("/docs/", 200, "docs"),
        ("/a%C3%B1o%20100%25", 200, "odd name"),
        ("/missing", 404, "lost"),
    ] {
        let reply = site.get(path, &[]).await;
        assert!(
            reply.status == status && reply.text().contains(text) && reply.text().contains(TAG),
            "{path}"
        );
    }
    for (path, location) in [
        ("/docs?a=b", "/docs/?a=b"),
        ("//docs", "/docs/"),
        ("/about/", "/about"),
    ] {
        assert_eq!(site.get(path, &[]).await.header("location"), location);
    }
    assert_eq!(site.send("POST", "/", &[], ()).await.status, 405);
    assert_eq!(
        site.call("search_site", json!({"query": "odd"}))
            .await
            .json()["items"][0]["path"],
        "/a%C3%B1o%20100%25.html"
    );
    assert_eq!(
        site.call("search_site", json!({"query": "lost"}))
            .await
            .json()["total"],
        0
    );
}

#[cfg(unix)]
#[tokio::test]
async fn nothing_private_and_nothing_outside_is_served_or_indexed() {
    let secret = page("Secret", "secret");
    let files = folder(&[
        ("outside.html", &secret),
        ("site/index.html", &page("Home", "home")),
        ("site/.hidden/a.html", &secret),
        ("site/.env", "secret"),
        ("site/sitetools.toml", "# secret"),
        ("site/live.toml", "# secret"),
        ("site/state/a.html", &secret),
        ("site/.well-known/security.txt", "public"),
    ]);
    let root = files.path("site");
    for (link, target) in [
        ("out.html", "../outside.html"),
        ("up", ".."),
        ("env.txt", ".env"),
        ("in.html", "index.html"),
    ] {
        std::os::unix::fs::symlink(target, root.join(link)).unwrap();
    }
    let site = Sitetools::start(
        files,
        &[
            "serve",
            "site",
            "--config",
            "site/live.toml",
            "--state-dir",
            "site/state",
        ],
    );
    let site = site.await.ready().await;
    for path in [
        "/../outside.html",
        "/%2e%2e/outside.html",
        "/..%2Foutside.html",
        "/out.html",
        "/up/outside.html",
        "/env.txt",
        "/.env",
        "/%2Eenv",
        "/.hidden/a.html",
        "/sitetools.toml",
        "/live.toml",
        "/up/site/live.toml",
        "/state/a.html",
        "/a%00",
    ] {
        assert_eq!(site.get(path, &[]).await.status, 404, "{path}");
    }
    assert_eq!(
        site.get("/.well-known/security.txt", &[]).await.text(),
        "public"
    );
    assert_eq!(site.get("/in.html", &[]).await.status, 200);
    assert_eq!(
        site.call("search_site", json!({"query": "secret"}))
            .await
            .json()["total"],
        0
    );
}

#[tokio::test]
async fn a_folder_can_live_under_a_base_path() {
    let files = folder(&[("index.html", &page("Home", "home"))]);
    let site = Sitetools::serve(files.path(""), "site.base_path = 'docs'").await;
    assert_eq!(site.get("/docs/", &[]).await.status, 200);
    assert_eq!(site.get("/index.html", &[]).await.status, 404);
    for path in ["/", "/docs"] {
        assert_eq!(site.get(path, &[]).await.header("location"), "/docs/");
    }
}

#[tokio::test]
async fn dev_announces_a_change() {
    let files = folder(&[("index.html", &page("Home", "old"))]);
    let home = files.path("index.html");
    let site = Sitetools::start(files, &["dev", "."]).await;
    assert!(
        site.get("/_sitetools/runtime.js", &[])
            .await
            .text()
            .contains("EventSource")
    );
    let mut events = site
        .open(site.request("GET", "/_sitetools/changes", &[], ().into()))
        .await;
    let mut next = async || {
        in_time(events.frame())
            .await
            .unwrap()
            .unwrap()
            .into_data()
            .unwrap()
    };
    let first = next().await;
    std::fs::write(home, page("Home", "new")).unwrap();
    let second = next().await;
    assert!(second.starts_with(b"data: ") && second != first);
}

#[tokio::test]
async fn dev_follows_its_configuration() {
    let site = Sitetools::start(
        folder(&[("index.html", &page("Home", "hello"))]),
        &["dev", "."],
    )
    .await;
    std::fs::write(&site.config_file, "tools.prefix = 'new_'").unwrap();
    site.wait_for_log("reloaded the configuration").await;
    assert!(
        site.get("/_sitetools/tools.json", &[])
            .await
            .text()
            .contains("new_search_site")
    );
}

#[tokio::test]
async fn an_address_that_cannot_be_used_names_the_remedy() {
    let files = folder(&[("index.html", "")]);
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = listener.local_addr().unwrap().to_string();
    for (command, address, expected) in [
        ("serve", &*taken, "already in use"),
        ("serve", "8040", "127.0.0.1:8040"),
        ("dev", "0.0.0.0:0", "loopback"),
    ] {
        let output = files.run(&[command, ".", "--listen", address]).await;
        assert!(
            output.code == Some(2) && output.stderr.contains(expected),
            "{}",
            output.stderr
        );
    }
}
