//! What is sent when the site, the model or the state changes, and what is never sent.

use axum::response::IntoResponse;
use http::StatusCode;
use serde_json::json;

use super::endpoint::{Endpoint, refuse};
use super::zoo::{SECTIONS, Zoo, found, until_embedded, until_found, until_problem};
use crate::indexing::board::{Board, crawl_into_trouble, refresh};
use crate::support::html_with;

const VECTORS: &str = ".sitetools/zoo/vectors.sqlite";

#[tokio::test]
async fn only_a_changed_section_is_embedded_again() {
    let zoo = Zoo::new().await;
    let report = zoo.index_all().await.json();
    assert_eq!(report["meaning"], json!({"ready": true, "pages": 4}));
    assert_eq!(zoo.endpoint.take_sections().len(), SECTIONS);
    zoo.index_all().await;
    assert_eq!(
        zoo.endpoint.take_requests().len(),
        1,
        "the one that tells the model"
    );

    zoo.visit_page("Tickets cost ten crowns.");
    zoo.index_all().await;
    assert_eq!(
        zoo.endpoint.take_sections(),
        ["Your visit: Prices\nTickets cost ten crowns."]
    );

    let server = zoo.serve().await;
    zoo.visit_page("Horses ride free.");
    refresh(&server, json!({"paths": ["/visit.html"]})).await;
    until_found(&server, "equine", &["/visit.html#prices"]).await;
    assert_eq!(
        zoo.endpoint.take_sections(),
        ["Your visit: Prices\nHorses ride free."]
    );
    assert_eq!(server.hits("admission").await, 0);
}

#[tokio::test]
async fn nothing_is_sent_of_what_the_tools_withhold() {
    let zoo = Zoo::new().await;
    let secret = "<p>Classified horses.</p>";
    let noindex = html_with("Draft", "<meta name=robots content=noindex>", secret);
    zoo.workspace.write("site/draft.html", noindex);
    zoo.workspace
        .write("site/robots.txt", "User-agent: *\nDisallow: /barred");
    zoo.page("barred", "Barred", secret);
    zoo.page("staff/pay", "Pay", secret);
    zoo.page("open", "Open", "<p>Shown.</p><p hidden>Classified.</p>");
    zoo.configure("site.exclude = ['/staff/**']");
    zoo.index_all().await;
    let sent = zoo.endpoint.take_requests().concat().concat();
    assert!(
        sent.contains("Shown") && !sent.contains("Classified"),
        "{sent}"
    );
}

#[tokio::test]
async fn a_static_build_asks_nothing_of_the_endpoint_and_holds_nothing_of_it() {
    let zoo = Zoo::new().await;
    zoo.configure("search.embeddings.key = 'an-invented-key'");
    let built = zoo.workspace.run(&["build", "site", "--out", "out"]).await;
    assert_eq!(built.code, Some(0), "{}", built.stderr);
    assert!(zoo.endpoint.take_requests().is_empty());
    for entry in walkdir::WalkDir::new(zoo.workspace.path("out")) {
        let bytes = std::fs::read(entry.unwrap().path()).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        assert!(!text.contains("an-invented-key") && !text.contains(&zoo.endpoint.origin.url));
    }
}

#[tokio::test]
async fn a_page_that_has_left_the_index_does_not_come_back_through_its_vector() {
    let zoo = Zoo::new().await;
    // Have enough pages that the others still count as all embedded.
    for number in 0..20 {
        zoo.page(
            &format!("pond-{number}"),
            "Pond",
            &format!("<p>Pond {number}.</p>"),
        );
    }
    let server = zoo.serve().await;
    assert_eq!(found(&server, "feline").await, ["/lynx.html"]);

    // With the endpoint down the vectors stay as they are, and the query's is remembered.
    zoo.endpoint.fail(|_| refuse(404, "no such model"));
    std::fs::remove_file(zoo.workspace.path("site/lynx.html")).unwrap();
    refresh(&server, json!({"paths": ["/lynx.html"]})).await;
    assert_eq!(until_problem(&server).await["pages"], 24);
    assert_eq!(server.hits("feline").await, 0);
}

#[tokio::test]
async fn a_page_that_is_excluded_later_is_not_found() {
    let zoo = Zoo::new().await;
    zoo.index_all().await;
    zoo.configure("site.exclude = ['/wolf']");
    let server = zoo.serve().await;
    assert_eq!(found(&server, "feline").await, ["/lynx.html"]);
    assert_eq!(server.hits("canine").await, 0);
}

#[tokio::test]
async fn a_suspended_site_sends_no_query_and_gives_no_page() {
    let endpoint = Endpoint::start().await;
    let board = Board::with(30).await;
    let url = &endpoint.origin.url;
    board.configure(&format!(
        "search.embeddings = {{ url = '{url}/v1', model = 'invented' }}"
    ));
    let server = board.serve().await;
    until_embedded(&server).await;
    board.fail(|path| (path != "/robots.txt").then(|| StatusCode::UNAUTHORIZED.into_response()));
    crawl_into_trouble(&server).await;
    let answer = server.call("search_site", json!({"query": "equine"})).await;
    assert_eq!(answer["code"], "unavailable");
    assert!(!endpoint.take_requests().concat().contains(&"equine".into()));
}

#[tokio::test]
async fn another_model_embeds_all_again_and_the_first_is_remembered() {
    let zoo = Zoo::new().await;
    let sections_sent = async || {
        zoo.index_all().await;
        zoo.endpoint.take_sections().len()
    };
    assert_eq!(sections_sent().await, SECTIONS);
    zoo.configure("search.embeddings.model = 'another'");
    assert_eq!(sections_sent().await, SECTIONS);
    zoo.configure("");
    assert_eq!(sections_sent().await, 0);

    zoo.endpoint.model().weights = 1;
    assert_eq!(
        sections_sent().await,
        SECTIONS,
        "other weights under the same name"
    );
    assert_eq!(found(&zoo.replica().await, "feline").await, ["/lynx.html"]);
}

#[tokio::test]
async fn a_server_notices_another_dimension_under_the_same_name() {
    let zoo = Zoo::new().await;
    let server = zoo.serve().await;
    assert_eq!(found(&server, "feline").await, ["/lynx.html"]);
    zoo.endpoint.take_requests();
    zoo.endpoint.model().dimensions = 512;
    assert_eq!(found(&server, "howl").await, ["/wolf.html"]);
    until_found(&server, "canine", &["/wolf.html"]).await;
    assert_eq!(found(&server, "feline").await, ["/lynx.html"]);
    assert_eq!(zoo.endpoint.take_sections().len(), SECTIONS);
}

#[tokio::test]
async fn a_replica_follows_the_vectors_and_embeds_only_queries() {
    let zoo = Zoo::new().await;
    zoo.index_all().await;
    zoo.endpoint.take_requests();
    let replica = zoo.replica().await;
    assert_eq!(found(&replica, "feline").await, ["/lynx.html"]);
    assert!(zoo.endpoint.take_sections().is_empty());

    zoo.page("lynx", "Lynx", "<p>Only horses live here now.</p>");
    zoo.index_all().await;
    until_found(&replica, "equine", &["/lynx.html"]).await;
    assert_eq!(replica.hits("feline").await, 0);
}

#[tokio::test]
async fn a_replica_does_not_compare_the_vectors_of_two_models() {
    let zoo = Zoo::new().await;
    zoo.index_all().await;
    // The new weights put "feline" where the old ones have dogs.
    zoo.endpoint.model().weights = 1;
    let replica = zoo.replica().await;
    assert_eq!(replica.hits("feline").await, 0);
    let status = until_problem(&replica).await;
    assert!(status["problem"].as_str().unwrap().contains("model"));
    zoo.index_all().await;
    until_found(&replica, "feline", &["/lynx.html"]).await;
}

#[tokio::test]
async fn damaged_vectors_are_made_anew_and_newer_ones_are_left_alone() {
    let zoo = Zoo::new().await;
    zoo.configure("index.name = 'zoo'");
    zoo.index_all().await;
    zoo.workspace.write(VECTORS, "not a database ".repeat(100));
    assert!(zoo.index_all().await.stderr.contains("damaged"));

    let file = zoo.workspace.path(VECTORS);
    let connection = rusqlite::Connection::open(&file).unwrap();
    connection.pragma_update(None, "user_version", 99).unwrap();
    drop(connection);
    let before = std::fs::read(&file).unwrap();
    assert!(zoo.index().await.stderr.contains("format 99"));
    assert_eq!(std::fs::read(&file).unwrap(), before);
}

#[tokio::test]
async fn the_vectors_of_format_1_open_and_nothing_is_embedded_again() {
    let zoo = Zoo::new().await;
    zoo.configure("index.name = 'zoo'");
    let sample = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/cli/stored/vectors-1/vectors.sqlite"
    );
    zoo.workspace.write(VECTORS, std::fs::read(sample).unwrap());
    let server = zoo.serve().await;
    assert_eq!(found(&server, "admission").await, ["/visit.html#prices"]);
    assert!(zoo.endpoint.take_sections().is_empty());
}
