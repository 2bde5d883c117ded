//! A crawl finds the whole site, and does no harm. Traps without an end are tested beside the
//! frontier, with no socket.

use std::io::Write;

use axum::response::{IntoResponse, Redirect};
use serde_json::{Value, json};

use crate::support::{Origin, Workspace, html, links, page, paths, urlset};

async fn index(origin: &Origin, settings: &str) -> Value {
    let arguments = ["index", &origin.url, "--json"];
    let workspace = Workspace::new();
    workspace.config(settings).run(&arguments).await.json()
}

#[tokio::test]
async fn links_are_followed_beyond_an_incomplete_sitemap_unless_the_owner_says_no() {
    let origin = Origin::answering(|path, _| match path {
        "/robots.txt" => None,
        "/sitemap.xml" => Some(urlset(&["/", "/about"]).into_response()),
        "/" => {
            let posts: Vec<_> = (0..200).map(|number| format!("/posts/{number}")).collect();
            page("Home", &links(&posts))
        }
        _ => page(path, "text"),
    })
    .await;
    assert_eq!(index(&origin, "").await["pages"], 202);
    let listed_only = "crawl.follow_links = false";
    assert_eq!(index(&origin, listed_only).await["pages"], 2);
    let with_start = "crawl.follow_links = false\ncrawl.start = ['/island']";
    assert_eq!(index(&origin, with_start).await["pages"], 3);
}

#[tokio::test]
async fn no_address_that_acts_is_requested_by_the_crawl_or_a_tool() {
    const ACTING: [&str; 6] = [
        "/post/1/delete",
        "/post/1?action=delete",
        "/?add-to-cart=5",
        "/unsubscribe?u=7",
        "/logout",
        "/account/sign_out",
    ];
    const ARTICLE: &str = "/blog/how-to-delete-an-account";
    let origin = Origin::answering(|path, _| match path {
        "/robots.txt" | "/sitemap.xml" => None,
        "/" => page("Home", &(links(&ACTING) + &links(&[ARTICLE, "/detour"]))),
        "/detour" => Some(Redirect::to("/logout").into_response()),
        _ => page(path, "walrus"),
    })
    .await;
    let workspace = Workspace::new();
    let server = workspace.serve(&origin.url).await;
    let found = server.call("search_site", json!({"query": "walrus"})).await;
    assert_eq!(paths(&found), [ARTICLE]);
    for path in ACTING {
        server.call("read_page", json!({"path": path})).await;
        assert!(origin.requests_for(path).is_empty(), "{path}");
    }
}

#[tokio::test]
async fn feeds_twins_and_sitemaps_on_another_host_are_read() {
    let rss = "<rss version='2.0'><channel><link>https://jobs.example/</link>\
               <item><link>https://jobs.example/a</link></item>\
               <item><link>https://jobs.example/b</link></item></channel></rss>";
    let atom = "<feed xmlns='http://www.w3.org/2005/Atom'>\
                <entry><link href='https://jobs.example/a'/></entry>\
                <entry><link rel='alternate' href='https://jobs.example/b'/></entry></feed>";
    let twins = "<urlset xmlns:xhtml='http://www.w3.org/1999/xhtml'>\
                 <url><loc>https://jobs.example/a</loc>\
                 <xhtml:link rel='alternate' hreflang='de' href='https://jobs.example/b'/>\
                 </url></urlset>";
    for sitemap in [rss, atom, twins] {
        let origin = Origin::answering(move |path, _| match path {
            "/robots.txt" => Some("Sitemap: https://jobs.example/feed".into_response()),
            "/feed" => Some(sitemap.into_response()),
            "/" | "/a" | "/b" => page(path, "text"),
            _ => None,
        })
        .await;
        assert_eq!(index(&origin, "").await["pages"], 3, "{sitemap}");
    }

    let elsewhere = Origin::answering(|_, _| Some(urlset(&["/a"]).into_response())).await;
    let robots = format!("Sitemap: {}/maps/site.xml", elsewhere.url);
    let origin = Origin::answering(move |path, _| match path {
        "/robots.txt" => Some(robots.clone().into_response()),
        "/" | "/a" => page(path, &links(&["/a"])),
        _ => None,
    })
    .await;
    assert_eq!(index(&origin, "").await["pages"], 2);
    assert_eq!(elsewhere.take_requests(), [""; 0]);
}

#[tokio::test]
async fn a_packed_sitemap_past_the_limit_is_called_too_large() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(b"<urlset>").unwrap();
    packer.write_all(&vec![b' '; 70 << 20]).unwrap();
    let packed = packer.finish().unwrap();
    let origin = Origin::answering(move |path, _| match path {
        "/sitemap.xml" => Some(packed.clone().into_response()),
        "/" | "/a" => page(path, &links(&["/a"])),
        _ => None,
    })
    .await;
    let report = index(&origin, "").await;
    assert_eq!(report["pages"], 2);
    assert!(
        report["warnings"]
            .to_string()
            .contains("unpacks to more than"),
        "{report}"
    );
}

#[tokio::test]
async fn a_page_that_redirects_to_itself_to_set_its_language_is_indexed_once() {
    let origin = Origin::answering(|path, headers| match path {
        "/" => page("Home", &links(&["/en/about"])),
        "/en/about" if headers.contains_key("cookie") => page("About", "A quarterly report."),
        "/en/about" => Some(([("set-cookie", "locale=en")], Redirect::to(path)).into_response()),
        _ => None,
    })
    .await;
    let workspace = Workspace::new();
    let server = workspace.serve(&origin.url).await;
    assert_eq!(server.hits("quarterly").await, 1);
    let read = server.call("read_page", json!({"path": "/en/about"})).await;
    assert_eq!(read["title"], "About");
}

#[cfg(unix)]
#[tokio::test]
async fn files_that_are_no_pages_are_skipped_with_the_reason() {
    let workspace = Workspace::new();
    let junk: Vec<u8> = (0..=u8::MAX).cycle().take(4096).collect();
    workspace
        .write("site/index.html", html("Home", "text"))
        .write("site/empty.html", "")
        .write("site/junk.html", junk);
    std::os::unix::fs::symlink("nowhere.html", workspace.path("site/dangling.html")).unwrap();
    let report = workspace.run(&["index", "site", "--json"]).await.json();
    assert_eq!(report["pages"], 1);
    for (reason, path) in [
        ("empty", "/empty.html"),
        ("not HTML", "/junk.html"),
        (
            "a symbolic link that leads to no file of the site",
            "/dangling.html",
        ),
    ] {
        assert_eq!(report["skipped"][reason]["examples"], json!([path]));
    }
}
