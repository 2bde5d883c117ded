//! The stored index across restarts, crashes and full disks.

use std::path::PathBuf;

use serde_json::json;

use crate::support::{Origin, Server, Workspace, html, page, until};

fn site_state(workspace: &Workspace) -> PathBuf {
    let entries = std::fs::read_dir(workspace.path(".sitetools")).unwrap();
    entries
        .map(|entry| entry.unwrap().path())
        .find(|path| path.is_dir())
        .unwrap()
}

fn generations(workspace: &Workspace) -> Vec<PathBuf> {
    std::fs::read_dir(site_state(workspace))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir())
        .collect()
}

fn write_pages(workspace: &Workspace, count: usize) {
    for number in 0..count {
        workspace.write(
            &format!("site/{number}.html"),
            html(&format!("Page {number}"), "walrus"),
        );
    }
}

/// What a replica, which never crawls, finds in the stored index.
async fn stored_total(workspace: &Workspace) -> u64 {
    workspace.write("replica.toml", "index.read_only = true");
    let server = workspace
        .start(&["serve", "site", "--config", "replica.toml"])
        .await;
    server.call("search_site", json!({"query": "walrus"})).await["total"]
        .as_u64()
        .unwrap()
}

#[tokio::test]
async fn a_restart_reuses_the_index_unless_the_exclusions_changed() {
    let origin = Origin::answering(|path, _| match path {
        "/" | "/a" => page(path, "walrus <a href=/a>a</a>"),
        _ => None,
    })
    .await;
    let workspace = Workspace::new();
    let first = workspace.serve(&origin.url).await;
    drop(first);
    let again = workspace.start(&["serve", &origin.url]).await;
    assert_eq!(
        again.call("search_site", json!({"query": "walrus"})).await["total"],
        2
    );
    assert_eq!(origin.requests_for("/a").len(), 1);
    drop(again);
    let narrower = workspace
        .config("site.exclude = ['/a']")
        .serve(&origin.url)
        .await;
    assert_eq!(
        narrower
            .call("search_site", json!({"query": "walrus"}))
            .await["total"],
        1
    );
}

#[tokio::test]
async fn a_crawl_killed_at_any_stage_leaves_a_whole_index() {
    let workspace = Workspace::new();
    write_pages(&workspace, 3);
    workspace.run(&["index", "site"]).await;
    // The draft gains files as it is created, written and committed.
    for files in [0, 3, 6, 9] {
        let before = generations(&workspace);
        write_pages(&workspace, 60);
        let mut crawl = workspace
            .command(&["index", "site"])
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap();
        until("the draft to grow", async || {
            let draft = generations(&workspace)
                .into_iter()
                .find(|folder| !before.contains(folder));
            let has_grown = draft
                .and_then(|draft| draft.read_dir().ok())
                .is_some_and(|entries| entries.count() >= files);
            (has_grown || crawl.try_wait().unwrap().is_some()).then_some(())
        })
        .await;
        crawl.kill().unwrap();
        crawl.wait().unwrap();
        assert!([3, 60].contains(&stored_total(&workspace).await));
    }
    write_pages(&workspace, 61);
    assert_eq!(
        workspace.run(&["index", "site", "--json"]).await.json()["pages"],
        61
    );
    assert_eq!(
        generations(&workspace).len(),
        2,
        "abandoned drafts are cleared away"
    );
}

#[cfg(unix)]
#[tokio::test]
async fn a_write_that_fails_leaves_the_last_index() {
    let workspace = Workspace::new();
    write_pages(&workspace, 3);
    workspace.run(&["index", "site"]).await;
    let words: String = (0..20_000)
        .map(|number| format!("w{} ", number * 7919))
        .collect();
    workspace.write("site/long.html", html("Long", &words));
    // A limit on file size fails writes as a full disk does, and needs no privileges.
    let script = "trap '' XFSZ; ulimit -f 40; exec \"$0\" index site";
    let mut limited = tokio::process::Command::new("sh");
    let output = limited
        .args(["-c", script, env!("CARGO_BIN_EXE_sitetools")])
        .current_dir(workspace.path(""))
        .output()
        .await
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1) && message.contains("too large"),
        "{message}"
    );
    assert_eq!(stored_total(&workspace).await, 3);
    assert_eq!(
        workspace.run(&["index", "site", "--json"]).await.json()["pages"],
        4
    );
    assert_eq!(
        generations(&workspace).len(),
        2,
        "the one in service and the one before it"
    );
}

#[tokio::test]
async fn a_folder_that_lost_all_its_pages_keeps_its_index() {
    let workspace = Workspace::new();
    write_pages(&workspace, 1);
    workspace.run(&["index", "site"]).await;
    std::fs::remove_file(workspace.path("site/0.html")).unwrap();
    let failed = workspace.run(&["index", "site"]).await;
    assert!(
        failed.code == Some(1) && failed.stderr.contains("no pages any more"),
        "{}",
        failed.stderr
    );
    assert_eq!(stored_total(&workspace).await, 1);
}

#[tokio::test]
async fn pages_do_not_wait_for_a_silent_cluster() {
    let silent = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let workspace = Workspace::new();
    write_pages(&workspace, 1);
    workspace.config(&format!(
        "index.url = 'http://{}'",
        silent.local_addr().unwrap()
    ));
    let server = workspace.start(&["serve", "site"]).await;
    assert_eq!(server.get("/0.html", &[]).await.status, 200);
    assert_eq!(
        server.call("search_site", json!({"query": "walrus"})).await["code"],
        "not_ready"
    );
    assert!(
        !server.log().contains("nothing came"),
        "it listened only after giving up: {}",
        server.log()
    );
}

#[tokio::test]
async fn a_damaged_index_is_rebuilt_and_a_newer_one_is_left_alone() {
    let workspace = Workspace::new();
    write_pages(&workspace, 2);
    workspace.run(&["index", "site"]).await;
    let summary = site_state(&workspace).join("index.json");
    std::fs::write(&summary, "{").unwrap();
    assert_eq!(
        workspace.run(&["index", "site", "--json"]).await.json()["pages"],
        2
    );
    std::fs::write(&summary, r#"{"format": 99}"#).unwrap();
    assert!(
        workspace
            .run(&["index", "site"])
            .await
            .stderr
            .contains("a newer sitetools")
    );
    assert_eq!(generations(&workspace).len(), 1);
}

#[tokio::test]
async fn a_replica_takes_up_what_the_index_command_publishes() {
    let workspace = Workspace::new();
    write_pages(&workspace, 2);
    let replica = workspace
        .config("index.read_only = true")
        .start(&["serve", "site"])
        .await;
    for count in [2, 5] {
        write_pages(&workspace, count);
        workspace.run(&["index", "site"]).await;
        until("the new index", async || {
            (replica
                .call("search_site", json!({"query": "walrus"}))
                .await["total"]
                == count)
                .then_some(())
        })
        .await;
    }
}

#[cfg(unix)]
#[tokio::test]
async fn replicas_share_an_index_folder_that_they_cannot_write_to() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    const NOBODY: u32 = 65_534;
    let workspace = Workspace::new();
    write_pages(&workspace, 3);
    workspace
        .config("index.read_only = true")
        .run(&["index", "site"])
        .await;
    // The build folder may be closed to the other user.
    std::fs::copy(env!("CARGO_BIN_EXE_sitetools"), workspace.path("sitetools")).unwrap();
    let change_modes = |change: fn(u32) -> u32| {
        for entry in walkdir::WalkDir::new(workspace.path(""))
            .into_iter()
            .map(Result::unwrap)
        {
            let mode = change(entry.path().metadata().unwrap().mode());
            std::fs::set_permissions(entry.path(), PermissionsExt::from_mode(mode)).unwrap();
        }
    };
    std::fs::set_permissions(workspace.path(""), PermissionsExt::from_mode(0o755)).unwrap();
    change_modes(|mode| mode & !0o222);
    let replica = async || {
        let mut command = std::process::Command::new(workspace.path("sitetools"));
        command
            .args(["serve", "site"])
            .current_dir(workspace.path(""));
        // Root may write anywhere.
        if workspace.path("").metadata().unwrap().uid() == 0 {
            command.uid(NOBODY).gid(NOBODY);
        }
        Server::start(command).await.ready("/").await
    };
    for replica in [replica().await, replica().await] {
        assert_eq!(
            replica
                .call("search_site", json!({"query": "walrus"}))
                .await["total"],
            3
        );
        assert_eq!(
            replica.call("read_page", json!({"path": "/1.html"})).await["title"],
            "Page 1"
        );
        until("the warning", async || {
            replica
                .log()
                .contains("calls cannot be logged")
                .then_some(())
        })
        .await;
    }
    change_modes(|mode| mode | 0o200);
}
