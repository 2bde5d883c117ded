//! Path patterns that name a query parameter.

use serde_json::json;

use crate::support::{Origin, Workspace, page, paths};

const AS_MARKDOWN: [(&str, &str); 1] = [("accept", "text/markdown")];

#[tokio::test]
async fn an_excluded_query_is_kept_from_the_crawl_and_from_markdown() {
    let origin = Origin::answering(|path, _| {
        if path.contains(".md") {
            return None;
        }
        let links = "<a href='/list?page=2'>a</a> <a href='/list?page=2&amp;draft=1'>b</a>";
        page(path, &format!("<p>The page at {path}</p>{links}"))
    })
    .await;
    let workspace = Workspace::new();
    workspace.config("site.exclude = ['/**?draft=*']");
    let server = workspace.serve(&origin.url).await;
    let excluded = "/list?page=2&draft=1";
    assert_eq!(server.get("/list?page=2", &AS_MARKDOWN).await.status, 200);
    assert_eq!(server.get(excluded, &AS_MARKDOWN).await.status, 404);
    assert_eq!(server.get("/list.md?page=2", &[]).await.status, 200);
    assert_eq!(server.get("/list.md?page=2&draft=1", &[]).await.status, 404);
    let read = server.call("read_page", json!({"path": excluded})).await;
    assert_eq!(read["code"], "not_found");
    assert!(origin.requests_for(excluded).is_empty());
}

#[tokio::test]
async fn a_collection_finds_its_pages_by_their_query() {
    let origin = Origin::answering(|path, _| {
        let links = "<a href='/show?id=1&amp;kind=course'>a</a> <a href='/show?kind=news'>b</a>";
        page(path, &format!("<p class=level>Level of {path}</p>{links}"))
    })
    .await;
    let workspace = Workspace::new();
    workspace.config(
        "[[collection]]
         name = 'courses'
         when = ['/show?kind=course']
         fields.level = { type = 'keyword', selector = '.level' }",
    );
    let server = workspace.serve(&origin.url).await;
    let courses = server.call("list_courses", json!({})).await;
    assert_eq!(paths(&courses), ["/show?id=1&kind=course"]);
}
