//! What is learned from a site without markup, through the binary. The sites are invented.

use std::fs;

use serde_json::{Value, json};

use super::board::{TOKEN, refresh};
use crate::support::{Server, Workspace, html, paths, until};

const TICKETS: usize = 30;
const HINT: &str = "Sign in to join this conversation.";

fn state(number: usize) -> &'static str {
    ["Open", "Open", "Closed"][number % 3]
}

fn area(number: usize) -> &'static str {
    ["Deck", "Engine"][number % 2]
}

fn ticket(number: usize, state: &str) -> String {
    let facts = format!(
        "<dl class=facts><dt>State<dd>{state}<dt>Area<dd>{}<dt>Hours<dd>{number}</dl>",
        area(number)
    );
    let text = format!("<p>The pump in berth {number} has leaked since the storm.</p>");
    let body = format!("{facts}{text}<p class=hint>{HINT}</p>");
    html(&format!("Leak {number}"), &body)
}

/// The same ticket, with other tags, classes and labels.
fn redesigned_ticket(number: usize) -> String {
    format!(
        "<!doctype html><html lang=en><title>Leak {number}</title><div class=shell>\
         <div class=offer>Try our new app, which is out now for all phones.</div>\
         <section class=sheet><h1>Leak {number}</h1><table class=spec>\
         <tr><th>Effort<td>{number}<tr><th>Progress<td>{}<tr><th>Zone<td>{}</table>\
         <p>The pump in berth {number} has leaked since the storm.</p></section></div>",
        state(number),
        area(number)
    )
}

/// Only the listing shows each ticket's priority.
fn tracker() -> Workspace {
    let workspace = Workspace::new();
    let mut rows = String::new();
    for number in 1..=TICKETS {
        let page = ticket(number, state(number));
        workspace.write(&format!("site/tickets/{number}.html"), page);
        let priority = if number <= 4 { "High" } else { "Low" };
        rows += &format!("<tr><td><a href=/tickets/{number}.html>Leak {number}</a><td>{priority}");
    }
    let listing = format!("<table><tr><th>Title<th>Priority{rows}</table>");
    workspace.write("site/index.html", html("Tracker", &listing));
    workspace
}

/// Adds a table whose rows have no pages.
fn with_moorings(workspace: Workspace) -> Workspace {
    let row = |number: usize| {
        let side = ["East", "West"][number % 2];
        format!("<tr><td>Buoy {number}<td>{side}<td>{number} m<td>€{number}0.00")
    };
    let rows: String = (3..10).map(row).collect();
    let table = format!("<table><tr><th>Name<th>Side<th>Depth<th>Fee{rows}</table>");
    workspace.write("site/moorings.html", html("Moorings", &table));
    workspace
}

async fn tool_names(server: &Server) -> Vec<Value> {
    let manifest = server.get("/_sitetools/tools.json", &[]).await.json();
    let tools = manifest["tools"].as_array().unwrap();
    tools.iter().map(|tool| tool["name"].clone()).collect()
}

async fn all(server: &Server, tool: &str) -> Value {
    server.call(tool, json!({"limit": 100})).await
}

#[tokio::test]
async fn pages_without_markup_are_filtered_sorted_and_counted() {
    let workspace = tracker();
    let server = workspace.serve("site").await;
    let call = json!({"state": "closed", "area": "Deck", "min_hours": 10, "sort": "hours_desc"});
    let found = server.call("list_tickets", call).await;
    assert_eq!(
        paths(&found),
        ["/tickets/26.html", "/tickets/20.html", "/tickets/14.html"]
    );
    let counts = server.call("list_tickets", json!({"group_by": "state"}));
    assert_eq!(
        counts.await["groups"],
        json!([{"value": "Open", "count": 20}, {"value": "Closed", "count": 10}])
    );
    let summary = "learned tickets from 30 pages at /tickets/*: state, area, hours, priority";
    assert!(server.log().contains(summary), "{}", server.log());
}

#[tokio::test]
async fn what_only_the_listing_shows_joins_the_item() {
    let workspace = tracker();
    let server = workspace.serve("site").await;
    let urgent = server.call("list_tickets", json!({"priority": "High"}));
    assert_eq!(urgent.await["total"], 4);
    let item = json!({
        "path": "/tickets/2.html", "title": "Leak 2",
        "state": "Closed", "area": "Deck", "hours": 2, "priority": "High",
    });
    let read = server.call("read_page", json!({"path": "/tickets/2.html"}));
    assert_eq!(read.await["item"], item);
    let current = server.call("current_ticket?page=/tickets/2.html", json!({}));
    assert_eq!(current.await["item"]["priority"], "High");
}

#[tokio::test]
async fn the_index_and_each_way_of_reading_leave_out_what_the_pages_repeat() {
    let workspace = tracker();
    let server = workspace.serve("site").await;
    assert_eq!(server.hits("conversation").await, 0);
    let read = server.call("read_page", json!({"path": "/tickets/2.html"}));
    let markdown = read.await["markdown"].as_str().unwrap().to_owned();
    assert!(markdown.contains("berth 2") && !markdown.contains(HINT));
    let twin = server.get("/tickets/2.html.md", &[]).await.text();
    assert!(twin.contains(&markdown) && !twin.contains(HINT), "{twin}");
}

#[tokio::test]
async fn the_rows_of_a_table_are_items() {
    let workspace = with_moorings(tracker());
    let server = workspace.serve("site").await;
    let call = json!({"side": "West", "max_depth": 7, "sort": "fee_desc", "limit": 1});
    let found = server.call("list_moorings", call).await;
    assert_eq!(found["total"], 3, "{found}");
    let first = &found["items"][0];
    assert_eq!(
        [&first["title"], &first["fee"], &first["depth"]],
        [&json!("Buoy 7"), &json!(70), &json!(7)]
    );
}

#[tokio::test]
async fn learning_can_be_switched_off_and_on_again() {
    let workspace = tracker();
    for is_on in [true, false, true] {
        workspace.config(&format!("crawl.learn = {is_on}"));
        assert_eq!(workspace.run(&["index", "site"]).await.code, Some(0));
        let server = workspace.serve("site").await;
        let names = tool_names(&server).await;
        assert_eq!(names.contains(&json!("list_tickets")), is_on, "{names:?}");
        let hits = if is_on { 0 } else { TICKETS };
        assert_eq!(server.hits("conversation").await, hits);
    }
}

#[tokio::test]
async fn a_redesign_is_learned_anew_under_the_old_names() {
    let workspace = tracker();
    let before = all(&workspace.serve("site").await, "list_tickets").await;
    for number in 1..=TICKETS {
        let page = redesigned_ticket(number);
        workspace.write(&format!("site/tickets/{number}.html"), page);
    }
    assert_eq!(workspace.run(&["index", "site"]).await.code, Some(0));
    let server = workspace.serve("site").await;
    assert_eq!(all(&server, "list_tickets").await, before);
    assert_eq!(server.hits("phones").await, 0);
}

#[tokio::test]
async fn a_collection_keeps_its_name_when_its_pages_move() {
    let workspace = tracker();
    assert_eq!(workspace.run(&["index", "site"]).await.code, Some(0));
    fs::rename(workspace.path("site/tickets"), workspace.path("site/cases")).unwrap();
    let report = workspace.run(&["index", "site", "--json"]).await.json();
    assert_eq!(report["collections"], json!({"tickets": TICKETS}));
    assert_eq!(report["learned"][0]["when"], json!(["/cases/*"]));
}

#[tokio::test]
async fn a_pushed_page_is_read_by_what_was_learned() {
    let workspace = tracker();
    workspace.config(&format!("server.refresh_token = '{TOKEN}'"));
    let server = workspace.serve("site").await;
    workspace.write("site/tickets/31.html", ticket(31, "Waiting"));
    refresh(&server, json!({"paths": ["/tickets/31.html"]})).await;
    let waiting = until("the pushed ticket", async || {
        let found = server.call("list_tickets", json!({"min_hours": 31})).await;
        (found["total"] == 1).then_some(found)
    });
    assert_eq!(waiting.await["items"][0]["state"], "Waiting");
}

#[tokio::test]
async fn init_writes_tables_that_give_the_same_items_with_learning_off() {
    let learned = with_moorings(tracker());
    let learned = learned.serve("site").await;
    let workspace = with_moorings(tracker());
    assert_eq!(workspace.run(&["init", "site"]).await.code, Some(0));
    let written = fs::read_to_string(workspace.path("sitetools.toml")).unwrap();
    assert!(written.contains("label = \"State\""), "{written}");
    fs::remove_dir_all(workspace.path(".sitetools")).ok();
    let mut command = workspace.command(&["serve"]);
    command.env("SITETOOLS_CRAWL__LEARN", "false");
    let pinned = Server::start(command).await.ready("/").await;
    for tool in ["list_tickets", "list_moorings"] {
        let items = all(&pinned, tool).await;
        assert!(items["total"].as_u64() > Some(0), "{items}");
        assert_eq!(items, all(&learned, tool).await);
    }
}

#[tokio::test]
async fn the_index_that_init_leaves_fits_the_tables_that_it_wrote() {
    let workspace = tracker();
    let finished = workspace.run(&["init", "site"]).await;
    assert_eq!((finished.code, finished.stderr.as_str()), (Some(0), ""));
    let mut command = workspace.command(&["serve"]);
    command.env("SITETOOLS_INDEX__READ_ONLY", "true");
    let replica = Server::start(command).await.ready("/").await;
    assert_eq!(all(&replica, "list_tickets").await["total"], 30);
    assert!(!replica.log().contains("WARN"), "{}", replica.log());
}

#[tokio::test]
async fn the_owners_selector_beats_what_is_learned() {
    let workspace = tracker();
    workspace.config(
        r#"[[collection]]
        name = "tickets"
        when = ["/tickets/*"]
        fields.berth = { type = "number", selector = "main > p", pattern = 'berth (\d+)' }
        fields.state = { label = "Area" }
        fields.has_facts = { exists = "dl.facts" }
        fields.facts = { selector = "dl", without = "dt", pattern = '^(\w+)' }
        fields.look = { selector = "dl", attribute = "class" }"#,
    );
    let server = workspace.serve("site").await;
    let read = server.call("read_page", json!({"path": "/tickets/2.html"}));
    let item = json!({
        "path": "/tickets/2.html", "title": "Leak 2",
        "berth": 2, "state": "Deck", "has_facts": true, "facts": "Closed", "look": "facts",
    });
    assert_eq!(read.await["item"], item);
}

#[tokio::test]
async fn a_wrong_rule_is_refused_with_its_cause() {
    let workspace = tracker();
    for (rule, cause) in [
        (
            "fields.a = { label = 'A', pattern = '(' }",
            "unclosed group",
        ),
        (
            "fields.a = { type = 'date', exists = 'p' }",
            "must be boolean",
        ),
        ("link = 'a'", "needs rows"),
    ] {
        workspace.config(&format!(
            "[[collection]]\nname = 'x'\nwhen = ['/*']\n{rule}"
        ));
        let run = workspace.run(&["index", "site"]).await;
        let message = run.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(run.code != Some(0) && message.contains(cause), "{message}");
    }
}
