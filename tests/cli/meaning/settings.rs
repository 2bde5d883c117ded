//! `search.embeddings`: its mistakes, its key and its prefixes.

use super::endpoint::refuse;
use super::zoo::{Zoo, found, until_problem};
use crate::support::Server;

const KEY: &str = "an-invented-key";

#[tokio::test]
async fn a_mistake_is_named_with_its_remedy_and_without_the_key() {
    let zoo = Zoo::new().await;
    let url = &zoo.endpoint.origin.url;
    let with_password = url.replace("://", &format!("://me:{KEY}@"));
    for (value, expected) in [
        (format!("'{url}'"), "a table such as"),
        (format!("{{ url = '{url}' }}"), "needs a model"),
        ("{ model = 'invented' }".into(), "needs a url"),
        (
            format!("{{ url = 'v1', key = '{KEY}' }}"),
            "not a full address",
        ),
        (
            format!("{{ url = '{with_password}' }}"),
            "SITETOOLS_SEARCH__EMBEDDINGS__KEY",
        ),
        ("{ modle = 'invented' }".into(), "did you mean `model`"),
        ("{ timeout = 'off' }".into(), "cannot be switched off"),
    ] {
        zoo.workspace
            .config(&format!("[search]\nembeddings = {value}"));
        let finished = zoo.workspace.run(&["index", "site"]).await;
        assert_eq!(finished.code, Some(2), "{value}");
        assert!(finished.stderr.contains(expected), "{}", finished.stderr);
        assert!(!finished.stderr.contains(KEY), "{}", finished.stderr);
    }
}

#[tokio::test]
async fn the_environment_alone_sets_it_up_and_the_key_goes_only_to_the_endpoint() {
    let zoo = Zoo::new().await;
    zoo.workspace.config("");
    zoo.endpoint
        .fail(|_| refuse(401, &format!("{KEY} is not a valid key")));
    let mut command = zoo.workspace.command(&["serve", "site"]);
    let url = format!("{}/v1", zoo.endpoint.origin.url);
    command
        .env("SITETOOLS_SEARCH__EMBEDDINGS__KEY", KEY)
        .env("SITETOOLS_SEARCH__EMBEDDINGS__MODEL", "invented")
        .env("SITETOOLS_SEARCH__EMBEDDINGS__URL", url)
        .env("SITETOOLS_LOG", "sitetools=trace");
    let server = Server::start(command).await;
    let status = until_problem(&server).await;
    let headers = &zoo.endpoint.origin.requests_for("/v1/embeddings")[0];
    assert_eq!(headers["authorization"], format!("Bearer {KEY}"));
    let shown = format!("{status}{}", server.log());
    assert!(
        shown.contains("check SITETOOLS_SEARCH__EMBEDDINGS__KEY"),
        "{shown}"
    );
    assert!(!shown.contains(KEY), "{shown}");
}

#[tokio::test]
async fn prefixes_go_before_queries_and_sections() {
    let zoo = Zoo::new().await;
    zoo.index_all().await;
    zoo.endpoint.take_requests();
    zoo.configure(
        "search.embeddings.query_prefix = 'query: '\n\
         search.embeddings.document_prefix = 'passage: '",
    );
    zoo.index_all().await;
    assert_eq!(found(&zoo.replica().await, "feline").await, ["/lynx.html"]);
    let sent = zoo.endpoint.take_requests().concat();
    assert!(sent.contains(&"passage: Lynx\nOur wild cats nap until dusk.".into()));
    assert!(sent.contains(&"query: feline".into()));
}
