//! What the tab is told about forms.

use serde_json::{Value, json};

use crate::support::{Server, Workspace, html};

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
    let expected = json!({"prefix": "my_", "everywhere": []});
    assert_eq!(manifest(&server, "page=/").await["site"]["forms"], expected);
    for query in ["page=/admin/users", "page=/&route=/admin/users"] {
        let excluded = manifest(&server, query).await;
        assert_eq!(excluded["site"].get("forms"), None, "{query}");
        assert_eq!(tool(&excluded, "my_current_page"), None, "{query}");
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
