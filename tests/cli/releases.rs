//! What a release has stored opens in every later one. `stored/` has a sample of each format, never
//! to be changed.

use std::path::Path;

use serde_json::json;

use crate::support::{Workspace, paths};

fn copy_of(format: &str) -> Workspace {
    let workspace = Workspace::new();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/cli/stored")
        .join(format);
    for entry in walkdir::WalkDir::new(&sample)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_file())
    {
        let name = entry
            .path()
            .strip_prefix(&sample)
            .unwrap()
            .to_str()
            .unwrap();
        workspace.write(name, std::fs::read(entry.path()).unwrap());
    }
    workspace
}

#[tokio::test]
async fn the_configuration_index_and_log_of_format_1_open() {
    let workspace = copy_of("format-1");
    let log = &workspace.run(&["log", "--json"]).await.json()["sites"][0];
    assert_eq!(
        (
            &log["calls"],
            &log["found_nothing"][0]["arguments"]["query"]
        ),
        (&json!(2), &json!("walrus"))
    );

    // Its configuration is a replica's, so these answers come from the stored index.
    let server = workspace.start(&["serve"]).await;
    assert_eq!(
        paths(
            &server
                .call("search_site", json!({"query": "polished lenses"}))
                .await
        ),
        ["/"]
    );
    let jobs = server
        .call(
            "list_jobs",
            json!({"company": "invented lights", "min_salary": 36_000}),
        )
        .await;
    assert_eq!(
        jobs["items"][0]["salary"],
        json!({"min": 3000, "max": 3000, "currency": "EUR", "period": "month"})
    );
    assert_eq!(
        server.call("read_page", json!({"path": "/"})).await["item"]["title"],
        "Lighthouse keeper"
    );
}
