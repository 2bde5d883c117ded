//! Embedding within what an endpoint takes.

use std::time::{Duration, Instant};

use axum::response::IntoResponse;

use super::endpoint::{Mishap, refusal, refuse};
use super::zoo::{SECTIONS, Zoo, found};

async fn zoo_with_many_sections(sections: usize) -> Zoo {
    let zoo = Zoo::new().await;
    let section = |number| format!("<h2>Pond {number}</h2><p>Pond {number} is deep.</p>");
    zoo.page(
        "ponds",
        "Ponds",
        &(0..sections).map(section).collect::<String>(),
    );
    zoo
}

#[tokio::test]
async fn sections_go_in_batches_and_long_ones_in_pieces() {
    let zoo = zoo_with_many_sections(100).await;
    zoo.page("saga", "Saga", &"And on it goes. ".repeat(2000));
    zoo.index_all().await;
    let requests = zoo.endpoint.take_requests();
    assert_eq!(requests.iter().map(Vec::len).max(), Some(32));
    assert!(
        requests.iter().filter(|texts| texts.len() > 1).count() <= 5,
        "{} requests",
        requests.len()
    );
    assert!(requests.concat().iter().all(|text| text.len() <= 1100));
}

#[tokio::test]
async fn a_batch_that_is_too_large_is_split() {
    for status in [400, 413, 422] {
        let zoo = zoo_with_many_sections(40).await;
        zoo.endpoint.fail(move |texts| {
            if texts.len() > 5 {
                return refuse(status, "too many inputs");
            }
            None
        });
        zoo.index_all().await;
        let mut taken = zoo.endpoint.take_requests();
        taken.retain(|texts| texts.len() <= 5 && texts[0].contains('\n'));
        assert_eq!(taken.concat().len(), 40 + SECTIONS, "each is taken once");
        assert_eq!(found(&zoo.replica().await, "feline").await, ["/lynx.html"]);
    }
}

#[tokio::test]
async fn a_text_that_is_too_long_is_shortened_and_not_sent_again() {
    for status in [400, 500] {
        let zoo = Zoo::new().await;
        zoo.page("pony", "Horses", &"Horses graze and doze. ".repeat(20));
        zoo.endpoint.fail(move |texts| {
            if texts.iter().any(|text| text.len() > 250) {
                return refuse(status, "the input is too long");
            }
            None
        });
        zoo.index_all().await;
        assert_eq!(found(&zoo.replica().await, "equine").await, ["/pony.html"]);
        zoo.endpoint.take_requests();
        zoo.index_all().await;
        assert!(zoo.endpoint.take_sections().is_empty());
    }
}

#[tokio::test]
async fn one_text_that_is_refused_holds_up_no_other() {
    let zoo = Zoo::new().await;
    zoo.endpoint.fail(|texts| {
        if texts.iter().any(|text| text.contains("Lynx")) {
            return refuse(400, "this input is not allowed");
        }
        None
    });
    let warning = zoo.index_all().await.stderr;
    assert!(
        warning.contains("Lynx") && warning.contains("not allowed"),
        "{warning}"
    );
    let server = zoo.replica().await;
    assert_eq!(found(&server, "Lynx").await, ["/lynx.html"]);
    assert_eq!(
        found(&server, "canine").await,
        ["/wolf.html"],
        "a refused query causes no pause"
    );
}

#[tokio::test]
async fn after_a_429_it_waits_as_long_as_it_is_asked_to() {
    let zoo = Zoo::new().await;
    let mut refused_at = None;
    zoo.endpoint.fail(move |texts| match refused_at {
        None if texts.len() > 1 => {
            refused_at = Some(Instant::now());
            let answer = ([("retry-after", "2")], refusal(429, "slow down"));
            Some(Mishap::Answer(answer.into_response()))
        }
        Some(at) if at.elapsed() < Duration::from_secs(2) => refuse(403, "too early"),
        _ => None,
    });
    zoo.index_all().await;
    assert_eq!(zoo.endpoint.take_sections().len(), 2 * SECTIONS);
}

#[tokio::test]
async fn a_batch_that_takes_too_long_is_split() {
    let zoo = zoo_with_many_sections(20).await;
    zoo.configure("search.embeddings.timeout = '3s'");
    zoo.endpoint
        .fail(|texts| (texts.len() > 16).then_some(Mishap::Silence));
    zoo.index_all().await;
    assert_eq!(found(&zoo.replica().await, "feline").await, ["/lynx.html"]);
}

#[tokio::test]
async fn a_malformed_answer_is_asked_for_again() {
    let zoo = Zoo::new().await;
    let mut answers = vec!["<html>", r#"{"data": [{"index": 0, "embedding": [1]}]}"#];
    zoo.endpoint.fail(move |texts| {
        if texts.len() == 1 {
            return None;
        }
        Some(Mishap::Answer(answers.pop()?.into_response()))
    });
    zoo.index_all().await;
    assert_eq!(found(&zoo.replica().await, "feline").await, ["/lynx.html"]);
}

#[tokio::test]
async fn what_was_embedded_before_a_failure_is_kept() {
    let zoo = zoo_with_many_sections(60).await;
    let mut batches = 0;
    zoo.endpoint.fail(move |texts| {
        batches += usize::from(texts.len() > 1);
        if batches > 1 {
            return refuse(400, "the quota is used up");
        }
        None
    });
    assert_eq!(zoo.index().await.json()["meaning"]["ready"], false);
    zoo.endpoint.mend();
    zoo.endpoint.take_requests();
    zoo.index_all().await;
    assert_eq!(zoo.endpoint.take_sections().len(), 60 + SECTIONS - 32);
}
