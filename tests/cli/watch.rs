//! `dev` on a folder that builds replace.

use serde_json::json;

use crate::support::{Server, Workspace, html, until};

async fn until_found(server: &Server, word: &str) {
    until(word, async || {
        let found = server.call("search_site", json!({"query": word})).await;
        let is_exact = found["total"] == 1 && found["relaxed"] != true;
        is_exact.then_some(())
    })
    .await;
}

/// Runs `dev` on `public`, and lets `replace` put a new build in its place three times. Each build
/// must be indexed, and so must an edit within it.
async fn follows_builds(workspace: Workspace, replace: impl Fn(&Workspace, &str)) {
    let server = workspace.start(&["dev", "public"]).await.ready("/").await;
    for (built, edited) in [
        ("walnut", "pepper"),
        ("cherry", "turnip"),
        ("radish", "ginger"),
    ] {
        replace(&workspace, built);
        until_found(&server, built).await;
        workspace.write("public/blog/post.html", html("Post", edited));
        until_found(&server, edited).await;
    }
}

fn build(workspace: &Workspace, folder: &str, word: &str) {
    workspace
        .write(&format!("{folder}/index.html"), html("Home", word))
        .write(&format!("{folder}/blog/post.html"), html("Post", "Empty"));
}

#[tokio::test]
async fn dev_follows_a_folder_that_is_deleted_and_made_again() {
    let workspace = Workspace::new();
    build(&workspace, "public", "first");
    follows_builds(workspace, |workspace, word| {
        std::fs::remove_dir_all(workspace.path("public")).unwrap();
        build(workspace, "public", word);
    })
    .await;
}

#[tokio::test]
async fn dev_follows_a_folder_that_is_renamed_into_place() {
    let workspace = Workspace::new();
    build(&workspace, "public", "first");
    follows_builds(workspace, |workspace, word| {
        build(workspace, "next", word);
        std::fs::rename(workspace.path("public"), workspace.path(word)).unwrap();
        std::fs::rename(workspace.path("next"), workspace.path("public")).unwrap();
    })
    .await;
}

#[cfg(unix)]
#[tokio::test]
async fn dev_follows_a_link_that_is_swapped() {
    let swap = |workspace: &Workspace, word: &str| {
        build(workspace, word, word);
        std::os::unix::fs::symlink(word, workspace.path("next")).unwrap();
        std::fs::rename(workspace.path("next"), workspace.path("public")).unwrap();
    };
    let workspace = Workspace::new();
    swap(&workspace, "first");
    follows_builds(workspace, swap).await;
}
