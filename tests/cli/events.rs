//! `list_events`. The filter `ends_after` has more cases in `tests/cases/filters.json`.

use serde_json::{Value, json};

use crate::support::{Workspace, html_with, json_ld, paths};

fn add_event(workspace: &Workspace, name: &str, mut event: Value) {
    event["@type"] = json!("Event");
    event["name"] = json!(name);
    let html = html_with(name, &json_ld(&event), "<p>Details.</p>");
    workspace.write(&format!("site/{name}.html"), html);
}

#[tokio::test]
async fn each_date_of_a_series_is_found_at_the_place_of_the_series() {
    let walk = |start: &str| json!({"@type": "Event", "name": "walk", "startDate": start});
    let dates = [walk("2099-03-07T10:00"), walk("2099-04-04T10:00")];
    let workspace = Workspace::new();
    add_event(
        &workspace,
        "walk",
        json!({"startDate": "2099-03-07", "location": {"name": "Old Quay"}, "subEvent": dates}),
    );
    let server = workspace.serve("site").await;
    let call = json!({"starts_after": "2099-04-01", "location": "Old Quay"});
    assert_eq!(
        server.call("list_events", call).await["items"],
        json!([{
            "path": "/walk.html",
            "title": "walk",
            "location": ["Old Quay"],
            "starts": "2099-04-04T10:00:00",
        }])
    );
}

#[tokio::test]
async fn a_code_is_a_country_if_the_site_has_items_there_and_none_in_a_state_of_that_code() {
    let at = |town: &str, country: &str| {
        let address = json!({"addressLocality": town, "addressCountry": country});
        json!({"location": {"address": address}})
    };
    let workspace = Workspace::new();
    add_event(&workspace, "fair", json!({"location": "Passau, DE"}));
    add_event(&workspace, "gala", at("Ulm", "Germany"));
    let call = json!({"location": "Germany"});
    let server = workspace.serve("site").await;
    let found = server.call("list_events", call.clone()).await;
    assert_eq!(paths(&found), ["/fair.html", "/gala.html"]);
    drop(server);

    add_event(&workspace, "rodeo", at("Tulsa", "US"));
    workspace.run(&["index", "site", "--json"]).await.json();
    let server = workspace.serve("site").await;
    assert_eq!(
        paths(&server.call("list_events", call).await),
        ["/gala.html"]
    );
}

#[tokio::test]
async fn a_warning_that_many_pages_share_takes_one_line() {
    let workspace = Workspace::new();
    for name in ["a", "b", "c"] {
        add_event(&workspace, name, json!({"startDate": "01/02/2099"}));
    }
    add_event(&workspace, "d", json!({"startDate": "03/04/2099"}));
    let report = workspace.run(&["index", "site", "--json"]).await.json();
    let why = "is ambiguous or malformed, so it was left out";
    assert_eq!(
        report["warnings"],
        json!([
            format!("/a.html and 2 more pages: starts \"01/02/2099\" {why}"),
            format!("/d.html: starts \"03/04/2099\" {why}"),
        ])
    );
}
