//! `sitetools init`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Workspace, html, html_with, json_ld};

const HOSTILE: &str = "Ask \"us\" '''\\ \u{1b}\n[[tool]]\nname = \"planted\"";

fn site() -> Workspace {
    let workspace = Workspace::new();
    let forms = r#"<form role="search" action="/find"><input name="q"></form>
        <form action="/login" method="post"><input name="user"><input type="password" name="p"></form>"#;
    let name = format!(
        "<meta property='og:site_name' content='{}'>",
        HOSTILE.replace('\'', "&#39;")
    );
    workspace.write(
        "site/index.html",
        html_with("Home", &name, &format!("<p>Welcome.</p>{forms}")),
    );
    let contact = format!(
        r#"<p>Write to us.</p><form action='/send?a="b"' method="post"><h2>{HOSTILE}</h2>
        <label>Your "name" <b><input name="who[first.name]"></b></label><input name="website" tabindex="-1">
        <input name="unlabelled"><input type="hidden" name="token"><button>Send</button></form>"#
    );
    workspace.write("site/contact.html", html("Contact", &contact));
    for (number, skill) in ["go", "rust", "sql"].into_iter().enumerate() {
        let job =
            json_ld(&json!({"@type": "JobPosting", "title": skill, "datePosted": "2026-01-02"}));
        let apply = format!(
            r#"<p>A {skill} job.</p><form class="apply" action="/a/{number}"><input name="cv"></form>"#
        );
        workspace.write(
            &format!("site/jobs/{number}-{skill}.html"),
            html_with(skill, &job, &apply),
        );
        workspace.write(
            &format!("site/jobs/skill/{skill}/index.html"),
            html(skill, &format!("<p>All on {skill}.</p>")),
        );
        workspace.write(
            &format!("site/page/{number}.html"),
            html("More", &format!("<p>Page {number}.</p>")),
        );
        let course = json_ld(&json!({"@type": "Course", "name": skill}));
        workspace.write(
            &format!("site/learn-{skill}.html"),
            html_with(skill, &course, &format!("<p>Learn {skill}.</p>")),
        );
    }
    workspace
}

async fn tools(workspace: &Workspace) -> Vec<Value> {
    let server = workspace.start(&["serve"]).await.ready("/").await;
    server.get("/_sitetools/tools.json", &[]).await.json()["tools"]
        .as_array()
        .unwrap()
        .clone()
}

fn of_kind<'a>(tools: &'a [Value], kind: &str) -> Vec<&'a Value> {
    tools
        .iter()
        .filter(|tool| tool["run"]["kind"] == kind)
        .collect()
}

#[tokio::test]
async fn the_file_loads_as_written_and_with_every_proposal_taken() {
    let workspace = site();
    let finished = workspace.run(&["init", "site", "--json"]).await;
    assert_eq!(finished.json()["added"], json!(["browse_jobs_skill"]));
    let text = fs::read_to_string(workspace.path("sitetools.toml")).unwrap();
    for part in [
        "jobs: 3 found at /jobs/{slug}.html",
        "is search_form",
        "asks for a secret",
    ] {
        assert!(text.contains(part), "{text}");
    }

    let written = tools(&workspace).await;
    assert!(
        written
            .iter()
            .all(|tool| tool["annotations"]["consequentialHint"].is_null())
    );
    let [browse] = of_kind(&written, "navigate")[..] else {
        panic!("{text}")
    };
    assert_eq!(browse["run"]["path"], "/jobs/skill/{slug}/");
    assert_eq!(
        browse["inputSchema"]["properties"]["slug"]["enum"],
        json!(["go", "rust", "sql"])
    );

    let uncommented: Vec<&str> = text
        .lines()
        .map(|line| line.strip_prefix("# ").unwrap_or(line))
        .collect();
    let all = tools(workspace.config(&uncommented.join("\n"))).await;
    let [contact, apply] = of_kind(&all, "form")[..] else {
        panic!("{text}")
    };
    assert!(
        contact["description"]
            .as_str()
            .unwrap()
            .contains(r#"Ask "us" '''\   [[tool]] name = "planted""#),
        "{text}"
    );
    assert_eq!(contact["run"]["confirms"], true);
    assert_eq!(
        contact["run"]["fields"],
        json!({"who[first.name]": "Your \"name\""})
    );
    assert_eq!(
        contact["run"]["selector"],
        r#"form[action="/send?a=\22 b\22 "]"#
    );
    assert_eq!(
        (&apply["run"]["selector"], &apply["when"]),
        (&json!("form.apply"), &json!(["/jobs/*.html"]))
    );
    assert!(
        all.iter().any(|tool| tool["name"] == "list_courses")
            && all.iter().all(|tool| tool["name"] != "planted")
    );
}

/// Three pages in each folder, in its language and with what `head` gives for the page's name.
fn write_folders(workspace: &Workspace, folders: &[(&str, &str)], head: impl Fn(&str) -> String) {
    for (language, folder) in folders {
        for name in ["one", "two", "three"] {
            let page = html_with(name, &head(name), &format!("<p>On {name} in {folder}.</p>"));
            let page = page.replace(r#"lang="en""#, &format!("lang={language}"));
            workspace.write(&format!("site/{folder}/{name}/index.html"), page);
        }
    }
}

#[tokio::test]
async fn names_have_whole_words_and_a_pattern_gets_one_tool_for_all_its_languages() {
    let workspace = Workspace::new();
    workspace.write("site/index.html", html("Home", "<p>Welcome.</p>"));
    let folders = [
        ("de", "de"),
        ("de", "de/catalogue"),
        ("en-GB", "en-gb/catalogue"),
        ("en", "fr/catalogue"),
        ("en", "it/catalogue"),
        ("en", "product-category/clothing"),
    ];
    write_folders(&workspace, &folders, |_| String::new());
    write_folders(
        &workspace,
        &[("ja", "ja/burando"), ("en", "brands")],
        |name| format!("<link rel=alternate hreflang=en href=/brands/{name}/>"),
    );
    let report = workspace.run(&["init", "site", "--json"]).await.json();
    let expected = [
        "browse_brands",
        "browse_catalogue",
        "browse_it_catalogue",
        "browse_category_clothing",
    ];
    assert_eq!(report["added"], json!(expected));
    let text = fs::read_to_string(workspace.path("sitetools.toml")).unwrap();
    assert_eq!(
        text.matches("navigate = ").count(),
        expected.len(),
        "{text}"
    );
    assert!(
        text.contains(r#"navigate = "/en-gb/catalogue/{slug}/""#),
        "{text}"
    );
}

#[tokio::test]
async fn only_a_form_that_a_tool_may_send_is_proposed() {
    let workspace = Workspace::new();
    let forms = r#"<p>Welcome.</p>
        <form role=search action="https://search.example/"><input type=search name=q></form>
        <form method=post action=/login><input type=email name=email></form>
        <form method=post class=buy><input name=quantity><button>Add to cart</button></form>
        <form method=post id=last><input name=address><button>Pay now</button></form>
        <form method=post id=leave><input name=reason><button>Delete my account</button></form>
        <form method=post class=ask><h2>Questions about international shipping</h2>
        <textarea name=question></textarea></form>"#;
    workspace.write("site/index.html", html("Home", forms));
    assert_eq!(workspace.run(&["init", "site"]).await.code, Some(0));
    let text = fs::read_to_string(workspace.path("sitetools.toml")).unwrap();
    assert_eq!(text.matches("# [[form]]").count(), 1, "{text}");
    for part in [
        "# name = \"fill_questions_about\"\n",
        "# submit = \"confirm\"\n",
        "already a fill-only tool",
        "is sent to another site",
    ] {
        assert!(text.contains(part), "{text}");
    }
}

#[tokio::test]
async fn no_file_is_overwritten_or_hidden() {
    for existing in ["sitetools.toml", "site/sitetools.toml"] {
        let workspace = site();
        let finished = workspace
            .write(existing, "not even TOML")
            .run(&["init", "site"])
            .await;
        assert_eq!(finished.code, Some(2));
        assert!(
            finished.stderr.contains("already exists"),
            "{}",
            finished.stderr
        );
        assert_eq!(
            fs::read_to_string(workspace.path(existing)).unwrap(),
            "not even TOML"
        );

        workspace.write("conf/.keep", "");
        assert_eq!(
            workspace
                .run(&["init", "site", "--config", "conf/new.toml"])
                .await
                .code,
            Some(0)
        );
        assert_eq!(
            workspace
                .run(&["index", "--config", "conf/new.toml", "--json"])
                .await
                .json()["pages"],
            14
        );
    }
}

#[tokio::test]
async fn a_missing_site_leaves_no_file() {
    let workspace = Workspace::new();
    assert_eq!(workspace.run(&["init", "nowhere"]).await.code, Some(2));
    assert!(!workspace.path("sitetools.toml").exists());
}
