//! `sitetools log`, and what reaches the log that it reads.

use serde_json::{Value, json};

use crate::support::{Workspace, html, until};

fn line(changes: Value) -> String {
    let mut entry = json!({
        "version": 1, "at": "2026-01-02T03:04:05Z", "tool": "search_site", "source": "server",
        "outcome": "ok", "ms": 1.0, "bytes": 10, "arguments": {},
    });
    entry
        .as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    format!("{entry}\n")
}

#[tokio::test]
async fn served_calls_and_page_reports_are_summed_up() {
    let workspace = Workspace::new();
    workspace
        .write("site/index.html", html("Home", "<p>Otters hold hands.</p>"))
        .write("other/index.html", "");
    let server = workspace.serve("site").await;
    for query in [
        json!("otters"),
        json!("zeppelin"),
        json!("Zeppelin"),
        json!("ada@mail.example"),
        json!(5),
    ] {
        server.call("search_site", json!({"query": query})).await;
    }
    for (outcome, status) in [("sold_out", 204), ("a\nb", 400)] {
        let report = json!({"tool": "search_site", "outcome": outcome, "ms": 9e9}).to_string();
        let answer = server
            .send(
                "POST",
                "/_sitetools/log",
                &[("content-type", "application/json")],
                report,
            )
            .await;
        assert_eq!(answer.status, status);
    }

    let site = until("the calls to be written", async || {
        Some(workspace.run(&["log", "site", "--json"]).await.json()["sites"][0].clone())
            .filter(|site| site["calls"] == 6)
    })
    .await;
    assert_eq!(site["tools"][0]["errors"], json!({"invalid_argument": 1}));
    assert_eq!(
        (&site["tools"][1]["source"], &site["tools"][1]["errors"]),
        (&json!("page"), &json!({"sold_out": 1}))
    );
    let expected = json!({"tool": "search_site", "arguments": {"query": "zeppelin"}, "calls": 2, "relaxed": false});
    assert_eq!(site["found_nothing"][0], expected);
    assert!(!site.to_string().contains("ada@"));
    assert_eq!(
        workspace.run(&["log", "--json"]).await.json()["sites"],
        json!([site])
    );
    assert!(
        workspace
            .run(&["log", "other"])
            .await
            .stdout
            .contains("No calls to other are logged")
    );
}

#[tokio::test]
async fn rotated_files_count_and_damaged_lines_are_skipped() {
    let workspace = Workspace::new();
    let timed = |from: u32, to: u32| {
        (from..=to)
            .map(|ms| line(json!({"ms": ms})))
            .collect::<String>()
    };
    let current = [
        timed(51, 100).as_bytes(),
        b"\n\xff\xfe\0\n{\"version\":2}\n{\"version\":1,\"at\"",
    ]
    .concat();
    workspace.write(
        "state/a/calls.2.jsonl",
        format!("\u{feff}{}", timed(1, 50).replace('\n', "\r\n")),
    );
    workspace.write("state/a/calls.jsonl", current);
    workspace.write(
        "state/b/calls.jsonl",
        line(json!({"at": jiff::Timestamp::now()})),
    );

    let sites = &workspace
        .run(&["log", "--state-dir", "state", "--json"])
        .await
        .json()["sites"];
    assert_eq!(
        [
            &sites[0]["calls"],
            &sites[0]["damaged_lines"],
            &sites[0]["newer_lines"],
            &sites[1]["calls"]
        ],
        [100, 2, 1, 1]
    );
    assert_eq!(
        [
            &sites[0]["tools"][0]["median_ms"],
            &sites[0]["tools"][0]["p95_ms"]
        ],
        [50.0, 95.0]
    );
    let recent = workspace
        .run(&["log", "--state-dir", "state", "--since", "1h"])
        .await;
    assert_eq!(recent.code, Some(0));
    for part in [
        "a: 0 calls",
        "skipped 2 lines, damaged",
        "b: 1 call, 0 failed",
    ] {
        assert!(recent.stdout.contains(part), "{}", recent.stdout);
    }
}

#[tokio::test]
async fn a_callers_text_stays_text_in_the_terminal() {
    let workspace = Workspace::new();
    let entry = json!({"tool": "a\nforged\u{1b}[2J", "total": 0, "arguments": {"query": "\u{1b}]0;x\nforged"}});
    let printed = workspace
        .write(".sitetools/a/calls.jsonl", line(entry))
        .run(&["log"])
        .await
        .stdout;
    assert!(
        printed.contains("Found nothing")
            && !printed.contains('\u{1b}')
            && !printed.contains("\nforged"),
        "{printed}"
    );
}

#[tokio::test]
async fn no_log_is_no_error_and_makes_no_folder() {
    let workspace = Workspace::new();
    let finished = workspace
        .write("site/index.html", "")
        .run(&["log", "site", "--json"])
        .await;
    assert_eq!(
        (finished.code, finished.json()),
        (Some(0), json!({"sites": []}))
    );
    assert!(!workspace.path(".sitetools").exists());
}
