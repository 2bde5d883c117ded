//! Words answer while the endpoint is at work, slow or down.

use axum::response::IntoResponse;
use serde_json::json;

use super::endpoint::{Mishap, refusal, refuse};
use super::zoo::{Zoo, found, until_embedded, until_found, until_problem};
use crate::indexing::board::{readiness, refresh};
use crate::support::until;

#[tokio::test]
async fn embedding_holds_up_no_page_search_push_or_stop() {
    let zoo = Zoo::new().await;
    zoo.configure("search.embeddings.timeout = '1h'");
    zoo.endpoint
        .fail(|texts| (texts.len() > 1).then_some(Mishap::Silence));
    let mut server = zoo.workspace.serve("site").await;
    assert_eq!(
        readiness(&server).await["meaning"],
        json!({"ready": false, "pages": 0})
    );
    assert_eq!(server.get("/lynx.html", &[]).await.status, 200);
    assert_eq!(found(&server, "howl").await, ["/wolf.html"]);
    zoo.page("pony", "Pony", "<p>Small horses.</p>");
    refresh(&server, json!({"paths": ["/pony.html"]})).await;
    server.until_hits("horses", 1).await;
    server.signal("TERM").await;
    until("the exit", async || server.child.try_wait().unwrap()).await;
}

#[tokio::test]
async fn a_server_embeds_once_the_endpoint_is_back() {
    let zoo = Zoo::new().await;
    zoo.endpoint.fail(|_| refuse(404, "no such model"));
    let server = zoo.workspace.serve("site").await;
    let status = until_problem(&server).await;
    assert!(!status.to_string().contains("127.0.0.1"), "{status}");
    assert_eq!(found(&server, "howl").await, ["/wolf.html"]);
    zoo.endpoint.mend();
    until_embedded(&server).await;
    assert_eq!(found(&server, "canine").await, ["/wolf.html"]);
    assert_eq!(
        server.log().matches("no such model").count(),
        1,
        "{}",
        server.log()
    );
}

#[tokio::test]
async fn index_publishes_the_words_and_says_that_it_could_not_embed() {
    let zoo = Zoo::new().await;
    zoo.endpoint.fail(|_| refuse(404, "no such model"));
    let finished = zoo.index().await;
    assert!(
        finished.stderr.contains("embedding did not finish"),
        "{}",
        finished.stderr
    );
    let problem = finished.json()["meaning"]["problem"].to_string();
    assert!(problem.contains("no such model") && problem.contains("search.embeddings.model"));
    zoo.configure("index.read_only = true");
    assert_eq!(
        found(&zoo.workspace.serve("site").await, "howl").await,
        ["/wolf.html"]
    );
}

#[tokio::test]
async fn a_search_does_not_wait_for_a_silent_endpoint() {
    let zoo = Zoo::new().await;
    zoo.configure("search.embeddings.query_timeout = '1s'\nsearch.embeddings.timeout = '1h'");
    let server = zoo.serve().await;
    zoo.endpoint.fail(|_| Some(Mishap::Silence));
    assert_eq!(found(&server, "howl").await, ["/wolf.html"]);
    until_problem(&server).await;
    zoo.endpoint.mend();
    until_found(&server, "canine", &["/wolf.html"]).await;
}

#[tokio::test]
async fn after_a_failure_searches_leave_the_endpoint_alone_and_remember_earlier_queries() {
    let zoo = Zoo::new().await;
    zoo.index_all().await;
    let server = zoo.replica().await;
    assert_eq!(found(&server, "feline").await, ["/lynx.html"]);
    zoo.endpoint.fail(|_| {
        let answer = ([("retry-after", "900")], refusal(429, "slow down"));
        Some(Mishap::Answer(answer.into_response()))
    });
    assert_eq!(found(&server, "howl").await, ["/wolf.html"]);
    zoo.endpoint.take_requests();
    assert_eq!(found(&server, "dusk").await, ["/lynx.html"]);
    assert_eq!(found(&server, "feline").await, ["/lynx.html"]);
    assert!(zoo.endpoint.take_requests().is_empty());
}

#[tokio::test]
async fn a_short_outage_loses_no_text() {
    let zoo = Zoo::new().await;
    zoo.index_all().await;
    zoo.page("pony", "Pony", "<p>Small horses.</p>");
    // It begins with the page's text, and outlasts three tries of that.
    let mut failures = 0;
    zoo.endpoint.fail(move |texts| {
        if failures >= 4 || (failures == 0 && !texts[0].contains("Pony")) {
            return None;
        }
        failures += 1;
        refuse(502, "restarting")
    });
    zoo.index_all().await;
    assert_eq!(found(&zoo.replica().await, "equine").await, ["/pony.html"]);
}

#[tokio::test]
async fn a_text_that_keeps_failing_is_tried_again_by_the_next_run() {
    let zoo = Zoo::new().await;
    zoo.index_all().await;
    zoo.page("pony", "Pony", "<p>Small horses.</p>");
    zoo.endpoint.fail(|texts| {
        if texts[0].contains("Pony") {
            return refuse(500, "out of order");
        }
        None
    });
    zoo.index_all().await;
    zoo.endpoint.mend();
    zoo.index_all().await;
    assert_eq!(found(&zoo.replica().await, "equine").await, ["/pony.html"]);
}

#[tokio::test]
async fn a_text_that_waits_to_be_sent_again_is_not_once_its_page_has_gone() {
    let zoo = Zoo::new().await;
    let server = zoo.serve().await;
    zoo.endpoint.fail(|texts| {
        if texts[0].contains("Pony") {
            return refuse(429, "slow down");
        }
        None
    });
    zoo.page("pony", "Pony", "<p>Small horses.</p>");
    refresh(&server, json!({"paths": ["/pony.html"]})).await;
    until_problem(&server).await;
    assert_eq!(found(&server, "canine").await, ["/wolf.html"]);

    std::fs::remove_file(zoo.workspace.path("site/pony.html")).unwrap();
    refresh(&server, json!({"paths": ["/pony.html"]})).await;
    server.until_hits("horses", 0).await;
    zoo.endpoint.take_requests();
    until_embedded(&server).await;
    // One request may have been on its way.
    assert!(zoo.endpoint.take_sections().len() <= 1);
}
