//! What a search finds by meaning, and what it does not.

use serde_json::json;

use super::zoo::{Zoo, found};
use crate::support::{html, paths};

#[tokio::test]
async fn a_query_in_other_words_leads_to_the_section_that_it_means() {
    let zoo = Zoo::new().await;
    let server = zoo.serve().await;
    let result = server
        .call("search_site", json!({"query": "admission"}))
        .await;
    let row = json!({
        "path": "/visit.html#prices",
        "title": "Your visit",
        "excerpt": "Tickets cost nine crowns.",
    });
    assert_eq!(result["items"], json!([row]));
    assert_eq!(result["total"], 1);
    assert_eq!(result["relaxed"], true, "the first hit lacks the word");
    assert_eq!(found(&server, "feline").await, ["/lynx.html"]);

    let by_both = server.call("search_site", json!({"query": "cats"})).await;
    assert_eq!(paths(&by_both), ["/lynx.html"]);
    assert!(by_both["relaxed"].is_null());
}

#[tokio::test]
async fn the_excerpt_is_of_the_part_of_a_long_section_that_is_meant() {
    let zoo = Zoo::new().await;
    let filler = "Gravel paths wind past ponds and ferns. ".repeat(19);
    let meant = "Bees, bees and more bees hum here. ".repeat(12);
    zoo.page("walk", "A walk", &format!("<p>{filler}{meant}</p>"));
    let server = zoo.serve().await;
    let result = server.call("search_site", json!({"query": "apiary"})).await;
    let excerpt = result["items"][0]["excerpt"].as_str().unwrap();
    assert!(excerpt.contains("more bees"), "{excerpt}");
}

#[tokio::test]
async fn an_unrelated_query_finds_nothing_whatever_the_scale_of_the_model() {
    for common_part in [0.0, 2.0] {
        let zoo = Zoo::new().await;
        zoo.endpoint.model().common_part = common_part;
        let server = zoo.serve().await;
        assert_eq!(found(&server, "canine").await, ["/wolf.html"]);
        for query in ["equine", "zeppelin mortgage", "?!"] {
            assert_eq!(server.hits(query).await, 0, "{query}");
        }
    }
}

#[tokio::test]
async fn an_exact_name_comes_before_what_is_nearer_in_meaning() {
    let zoo = Zoo::new().await;
    zoo.page(
        "cafe",
        "Feline",
        "<p>Dogs, horses and bees look on. Bees love dogs.</p>",
    );
    let server = zoo.serve().await;
    assert_eq!(found(&server, "feline").await, ["/cafe.html", "/lynx.html"]);
}

#[tokio::test]
async fn the_language_holds_for_pages_that_are_found_by_meaning() {
    let zoo = Zoo::new().await;
    let german = html("Luchs", "<p>Diese Katze jagt nachts.</p>").replace("\"en\"", "\"de\"");
    zoo.workspace.write("site/luchs.html", german);
    let server = zoo.serve().await;
    for (language, expected) in [("de", "/luchs.html"), ("en", "/lynx.html")] {
        let arguments = json!({"query": "feline", "language": language});
        assert_eq!(
            paths(&server.call("search_site", arguments).await),
            [expected]
        );
    }
    assert_eq!(server.hits("feline").await, 2);
}

#[tokio::test]
async fn paging_gives_each_page_once() {
    let zoo = Zoo::new().await;
    for number in 0..70 {
        let animals = if number % 7 == 0 { "feline" } else { "cats" };
        zoo.page(
            &format!("pen-{number}"),
            "Pen",
            &format!("<p>Home {number} of {animals}.</p>"),
        );
    }
    let server = zoo.serve().await;
    let mut seen = Vec::new();
    let total = server.hits("cats").await.as_u64().unwrap() as usize;
    assert!(total >= 61, "every page that has the word is counted");
    while seen.len() < total {
        let arguments = json!({"query": "cats", "offset": seen.len(), "limit": 10});
        let result = server.call("search_site", arguments).await;
        assert_eq!(result["total"], total);
        assert!(!paths(&result).is_empty());
        seen.extend(paths(&result).into_iter().map(String::from));
    }
    seen.sort();
    seen.dedup();
    assert_eq!(seen.len(), total);
}

#[tokio::test]
async fn a_long_page_does_not_crowd_out_the_others() {
    let zoo = Zoo::new().await;
    let section = |number| format!("<h2>Day {number}</h2><p>Cats, cats.</p>");
    zoo.page("log", "Log", &(0..220).map(section).collect::<String>());
    let hits = found(&zoo.serve().await, "feline").await;
    assert!(hits.contains(&"/lynx.html".into()), "{hits:?}");
}

#[tokio::test]
async fn a_heading_with_no_text_of_its_own_counts_for_the_next_section() {
    let zoo = Zoo::new().await;
    let body = "<h2>Horses</h2><h3 id=food>Food</h3><p>Hay at noon.</p>";
    zoo.page("stable", "Stable", body);
    let hits = found(&zoo.serve().await, "equine").await;
    assert_eq!(hits, ["/stable.html#food"]);
}

#[tokio::test]
async fn a_model_that_gives_all_texts_one_vector_adds_no_hits() {
    let zoo = Zoo::new().await;
    zoo.endpoint.model().common_part = 1000.0;
    assert_eq!(found(&zoo.serve().await, "xylophone").await, [""; 0]);
}
