//! `[[tool]]` with `public = true`, which the server runs.

use axum::response::{IntoResponse, Redirect};
use axum::routing::get;
use axum::{Json, Router};
use http::StatusCode;
use serde_json::{Value, json};

use crate::support::{Answer, Origin, Server, Workspace, html, page};

const JSON: (&str, &str) = ("content-type", "application/json");
const TOOL: &str = r#"
[[tool]]
name = "get_thing"
description = "Gets a thing."
public = true
error_when = "error"
fetch = { path = "/api/{id}", headers = { X-Key = "owners-key" } }

[tool.input]
type = "object"
properties.id = { type = "string" }
properties.size = { type = "integer", default = 5 }
properties.day = { type = "string", format = "date" }
"#;

async fn api(other_site: &str) -> Origin {
    let other_site = other_site.to_owned();
    Origin::answering(move |address, _| {
        let to = |target: &str| Some(Redirect::to(target).into_response());
        match address.split('?').next()? {
            "/" => page("Home", "Welcome"),
            "/api/one" => Some(Json(json!({"id": 1})).into_response()),
            "/api/refused" => Some(Json(json!({"error": "Closed today"})).into_response()),
            "/api/wrong" => Some((StatusCode::UNPROCESSABLE_ENTITY, "Bad size").into_response()),
            "/api/huge" => Some("x".repeat(200_000).into_response()),
            "/api/page" => page("Hours", "<p>Nine to five</p>"),
            "/api/wall" => page("Sign in", "<form><input type=password></form>"),
            "/api/moved" => to("/api/one"),
            "/api/away" => to(&other_site),
            "/api/detour" => to("/api/private/x"),
            "/api/private/x" => to("/api/one"),
            "/api/mine" => to("/session/new"),
            "/api/round" => to("/api/round"),
            _ => None,
        }
    })
    .await
}

async fn serve(workspace: &Workspace, origin: &Origin) -> Server {
    let settings = "site.exclude = ['/api/private/**']\nlimits.page_bytes = 100000";
    let workspace = workspace.config(&format!("{settings}\n{TOOL}"));
    let server = workspace.serve(&origin.url).await;
    origin.take_requests();
    server
}

#[track_caller]
fn assert_failure(result: &Value, code: &str, words: &str) {
    assert_eq!(result["code"], code, "{result}");
    let message = result["error"].as_str().unwrap();
    assert!(message.contains(words), "{result}");
}

#[tokio::test]
async fn it_is_offered_everywhere_and_sends_nothing_of_the_callers() {
    let workspace = Workspace::new();
    let origin = api("/").await;
    let server = serve(&workspace, &origin).await;
    let headers = [
        JSON,
        ("accept", "application/json, text/event-stream"),
        ("cookie", "session=1"),
        ("authorization", "Bearer visitors"),
    ];
    let arguments = json!({"id": "one", "size": null});
    let route = "/_sitetools/tools/get_thing";
    let by_http = server.send("POST", route, &headers, arguments.to_string());
    assert_eq!(by_http.await.json(), json!({"id": 1}));
    let params = json!({"name": "get_thing", "arguments": arguments});
    let message = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
    let by_mcp = server.send("POST", "/_sitetools/mcp", &headers, message.to_string());
    let result = by_mcp.await.json();
    assert_eq!(result["result"]["structuredContent"], json!({"id": 1}));

    let received = origin.requests_for("/api/one?size=5");
    assert_eq!(received.len(), 2);
    for headers in received {
        assert_eq!(headers["x-key"], "owners-key");
        assert!(!headers.contains_key("cookie") && !headers.contains_key("authorization"));
    }
    for file in ["/_sitetools/tools.json", "/.well-known/webmcp", "/llms.txt"] {
        let text = server.get(file, &[]).await.text();
        let tells_request = text.contains("owners-key") || text.contains("/api/{id}");
        assert!(!tells_request, "{file}: {text}");
    }
    let discovered = server.get("/.well-known/webmcp", &[]).await.text();
    assert!(discovered.contains(route), "{discovered}");
}

#[tokio::test]
async fn answers_become_results_or_errors() {
    let workspace = Workspace::new();
    let origin = api("/").await;
    let server = serve(&workspace, &origin).await;
    let call = async |id: &str| server.call("get_thing", json!({"id": id})).await;
    assert_eq!(call("moved").await, json!({"id": 1}));
    let hours = call("page").await;
    assert_eq!(hours["path"], "/api/page");
    assert!(hours["markdown"].as_str().unwrap().contains("Nine to five"));
    for (id, code, words) in [
        ("refused", "unavailable", "reports an error: Closed today"),
        ("wrong", "invalid_argument", "answered 422: Bad size"),
        ("absent", "not_found", "answered 404"),
        ("huge", "invalid_argument", "larger than 100000 bytes"),
        ("wall", "not_found", "sign in"),
        ("mine", "not_found", "sign in"),
        ("round", "unavailable", "redirects more than"),
    ] {
        assert_failure(&call(id).await, code, words);
    }
}

#[tokio::test]
async fn it_asks_for_nothing_that_it_may_not() {
    let workspace = Workspace::new();
    let other_site = Origin::answering(|_, _| page("Other", "Elsewhere")).await;
    let origin = api(&other_site.url).await;
    let server = serve(&workspace, &origin).await;
    for (arguments, code, words) in [
        (json!({}), "invalid_argument", "id is required"),
        (json!({"id": "one", "x": 1}), "invalid_argument", "unknown"),
        (json!({"id": "one", "day": "x"}), "invalid_argument", "date"),
        (json!({"id": "../a"}), "invalid_argument", ".. part"),
        (json!({"id": "logout"}), "invalid_argument", "an action"),
        (json!({"id": "private/x"}), "not_found", "excluded"),
        (json!({"id": "detour"}), "not_found", "excluded"),
        (json!({"id": "away"}), "unavailable", "another site"),
    ] {
        assert_failure(&server.call("get_thing", arguments).await, code, words);
    }
    let allowed = ["/api/detour?size=5", "/api/away?size=5"];
    assert_eq!(origin.take_requests(), allowed);
    assert!(other_site.take_requests().is_empty());
}

#[tokio::test]
async fn it_reads_a_folder_below_its_base_path() {
    let workspace = Workspace::new();
    workspace
        .config(&format!("site.base_path = '/project/'\n{TOOL}"))
        .write("site/index.html", html("Home", "Welcome"))
        .write("site/api/one.json", "[1]")
        .write("site/api/.env", "KEY=1");
    let server = workspace.start(&["serve", "site"]).await;
    let server = server.ready("/project/").await;
    let call = async |id: &str| {
        let route = "/project/_sitetools/tools/get_thing";
        let arguments = json!({"id": id}).to_string();
        server.send("POST", route, &[JSON], arguments).await.json()
    };
    assert_eq!(call("one.json").await, json!({"items": [1]}));
    assert_failure(&call(".env").await, "not_found", "404");
}

#[tokio::test]
async fn it_asks_the_application_that_embeds_the_library() {
    let workspace = Workspace::new();
    let state = json!(workspace.path("state"));
    let tools = sitetools::SiteTools::from_toml(&format!("server.state_dir = {state}\n{TOOL}"));
    let app = Router::new().route("/api/one", get(Json(json!({"id": 1}))));
    let site = Origin::start(tools.unwrap().wrap(app)).await;
    let request = http::Request::post(format!("{}/_sitetools/tools/get_thing", site.url))
        .header(JSON.0, JSON.1)
        .body(json!({"id": "one"}).to_string().into());
    let answer = Answer::of(request.unwrap()).await;
    assert_eq!(answer.json(), json!({"id": 1}));
}

#[tokio::test]
async fn a_build_does_not_publish_its_headers() {
    let workspace = Workspace::new();
    let built = workspace
        .config(TOOL)
        .write("site/index.html", html("Home", "Welcome"))
        .run(&["build", "site", "--out", "out"])
        .await;
    let reason = "get_thing, since a build would publish its fetch.headers";
    assert!(built.stdout.contains(reason), "{}", built.stdout);
    let manifest = std::fs::read_to_string(workspace.path("out/_sitetools/tools.json")).unwrap();
    assert!(!manifest.contains("get_thing") && !manifest.contains("owners-key"));
}
