//! What the tab is told about forms.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::support::{Origin, Server, Workspace, html, html_with, links, page, until};

const COMMENT: &str = "[[form]]\nname = 'comment'\ndescription = 'Comment.'\nselector = 'form'\n";

fn site_with(config: &str) -> Workspace {
    let workspace = Workspace::new();
    let form = "<p>Say what you think.</p><form method=post><textarea name=text></textarea></form>";
    workspace.write("site/index.html", html("Home", form));
    workspace.config(config);
    workspace
}

async fn manifest(server: &Server, query: &str) -> Value {
    let route = format!("/_sitetools/tools.json?{query}");
    server.get(&route, &[]).await.json()
}

fn tool<'a>(manifest: &'a Value, name: &str) -> Option<&'a Value> {
    let tools = manifest["tools"].as_array().unwrap();
    tools.iter().find(|tool| tool["name"] == name)
}

#[tokio::test]
async fn a_form_confirms_only_where_the_owner_says_so() {
    let other = COMMENT.replace("'comment'", "'draft'");
    let workspace = site_with(&format!(
        "{COMMENT}submit = 'Confirm'\n{other}submit = 'person'"
    ));
    let server = workspace.serve("site").await;
    let manifest = manifest(&server, "page=/").await;
    let comment = tool(&manifest, "comment").unwrap();
    assert_eq!(comment["run"]["confirms"], true);
    assert_eq!(comment["annotations"]["untrustedContentHint"], true);
    let draft = tool(&manifest, "draft").unwrap();
    assert_eq!(draft["run"].get("confirms"), None);
    assert_ne!(draft["annotations"]["untrustedContentHint"], true);
    let search = &tool(&manifest, "search_form").unwrap()["inputSchema"];
    assert_eq!(search["properties"]["offset"]["type"], "string");
}

#[tokio::test]
async fn settings_that_contradict_the_dialog_are_refused() {
    for (settings, expected) in [
        ("submit = 'confirm'\nread_only = true", "and read_only"),
        ("submit = 'confirm'\ndeclarative = true", "and declarative"),
        ("submit = 'auto'", "confirm"),
    ] {
        let workspace = site_with(&format!("{COMMENT}{settings}"));
        let refused = workspace.run(&["index", "site"]).await;
        assert_eq!(refused.code, Some(2), "{settings}");
        assert!(refused.stderr.contains(expected), "{}", refused.stderr);
    }
}

#[tokio::test]
async fn forms_become_tools_unless_switched_off_or_excluded() {
    let workspace = site_with("tools.prefix = 'my_'\nsite.exclude = ['/admin/']");
    let server = workspace.serve("site").await;
    let home = manifest(&server, "page=/").await;
    assert_eq!(home["site"]["forms"]["tool"]["name"], "my_fill_");
    for query in ["page=/admin/users", "page=/&route=/admin/users"] {
        let excluded = manifest(&server, query).await;
        assert_eq!(excluded["site"].get("forms"), None, "{query}");
    }

    let workspace = site_with("tools.forms = false");
    let server = workspace.serve("site").await;
    assert_eq!(manifest(&server, "page=/").await["site"].get("forms"), None);
}

#[tokio::test]
async fn when_fits_the_page_or_the_route() {
    let workspace = site_with(&format!("{COMMENT}when = ['/cart']"));
    let server = workspace.serve("site").await;
    for (query, is_offered) in [
        ("page=/", false),
        ("page=/&route=/cart", true),
        ("page=/&route=%2Fcart%3Fstep%3D2", true),
        ("page=/cart&route=/other", true),
        ("page=/&route=/other", false),
        ("page=/&route=cart", false),
    ] {
        let manifest = manifest(&server, query).await;
        assert_eq!(tool(&manifest, "comment").is_some(), is_offered, "{query}");
    }
}

fn repeated_forms(manifest: &Value) -> Vec<String> {
    let refused = manifest["site"]["forms"]["refusedFields"].as_str().unwrap();
    let whole = refused.split('|').filter(|part| part.starts_with('^'));
    whole.map(String::from).collect()
}

const NEWSLETTER: &str = "<form method=post><input type=email name=email><input type=hidden \
                          name=token><input type=checkbox><button>Subscribe</button></form>";

#[tokio::test]
async fn a_static_build_names_only_the_small_forms_that_most_pages_have() {
    let workspace = Workspace::new();
    let comment = "<form method=post><textarea name=text></textarea></form>";
    for number in 0..6 {
        let poll = if number < 3 {
            "<form><input name=vote></form>"
        } else {
            ""
        };
        let body = format!("<p>Post number {number}.</p>{comment}{poll}{NEWSLETTER}");
        workspace.write(&format!("site/{number}.html"), html("Post", &body));
    }
    let built = workspace.run(&["build", "site", "--out", "out"]).await;
    assert_eq!(built.code, Some(0), "{}", built.stderr);
    let manifest = fs::read(workspace.path("out/_sitetools/tools.json")).unwrap();
    let manifest: Value = serde_json::from_slice(&manifest).unwrap();
    assert_eq!(repeated_forms(&manifest), ["^email,$"]);
}

#[tokio::test]
async fn the_repeated_forms_follow_a_push() {
    let has_box = Arc::new(AtomicBool::new(true));
    let is_shown = has_box.clone();
    let origin = Origin::answering(move |path, _| {
        let form = if is_shown.load(Ordering::Relaxed) {
            NEWSLETTER
        } else {
            ""
        };
        let menu = links(&["/a", "/b"]);
        page(path, &format!("<p>The page at {path}</p>{menu}{form}"))
    })
    .await;
    let workspace = Workspace::new();
    workspace.config("server.refresh_token = 'a-token-for-this-test'");
    let server = workspace.serve(&origin.url).await;
    let everywhere = async || repeated_forms(&manifest(&server, "page=/").await);
    assert_eq!(everywhere().await, ["^email,$"]);

    has_box.store(false, Ordering::Relaxed);
    let headers = [
        ("authorization", "Bearer a-token-for-this-test"),
        ("content-type", "application/json"),
    ];
    let paths = json!({"paths": ["/a"]}).to_string();
    let pushed = server
        .send("POST", "/_sitetools/refresh", &headers, paths)
        .await;
    assert_eq!(pushed.status, 202);
    until("the box to be on too few pages", async || {
        everywhere().await.is_empty().then_some(())
    })
    .await;
}

fn form_table(name: &str, selector: &str) -> String {
    format!("[[form]]\nname = '{name}'\ndescription = 'A form.'\nselector = '{selector}'\n")
}

#[tokio::test]
async fn a_selector_that_finds_no_form_gets_one_warning() {
    let tables = [
        form_table("by_field", "textarea[name=text]"),
        form_table("unlisted", "#send"),
        form_table("misspelt", "form#contcat"),
        form_table("no_form", "h1"),
    ];
    let workspace = site_with(&tables.concat());
    let noindex = "<meta name=robots content=noindex>";
    let form = "<form><input name=a><button id=send>Send</button></form>";
    workspace.write("site/unlisted.html", html_with("Unlisted", noindex, form));
    workspace.write("site/about.html", html("About", "<p>No form here.</p>"));
    for command in [
        &["index", "site", "--json"][..],
        &["build", "site", "--out", "out", "--json"],
    ] {
        let report = workspace.run(command).await.json();
        let [misspelt, no_form] = &report["warnings"].as_array().unwrap()[..] else {
            panic!("{report}")
        };
        let misspelt = misspelt.as_str().unwrap();
        assert!(misspelt.contains("form#contcat") && misspelt.contains("JavaScript"));
        assert!(no_form.as_str().unwrap().contains("no_form"));
    }
}

#[tokio::test]
async fn the_warning_follows_the_configuration_without_asking_for_a_page() {
    let origin = Origin::answering(|path, _| match path {
        "/" => page(
            "Home",
            "<p>Write to us.</p><form id=contact><input name=a></form>",
        ),
        _ => None,
    })
    .await;
    let workspace = Workspace::new();
    workspace.config("");
    drop(workspace.serve(&origin.url).await);
    origin.take_requests();

    workspace.config(&form_table("contact", "#contcat"));
    let server = workspace.serve(&origin.url).await;
    until("the warning", async || server.log().find("#contcat")).await;
    assert_eq!(server.log().matches("#contcat").count(), 1);
    // The one request is that which tells at each start whether the site is up.
    assert!(origin.take_requests().len() <= 1);
    drop(server);

    workspace.config(&form_table("contact", "#contact"));
    let server = workspace.serve(&origin.url).await;
    assert!(!server.log().contains("[[form]]"), "{}", server.log());
    drop(server);
    let report = workspace
        .run(&["index", &origin.url, "--json"])
        .await
        .json();
    assert_eq!(report["warnings"], json!([]));
}
