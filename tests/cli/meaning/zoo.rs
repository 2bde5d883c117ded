//! The site of an invented zoo, set up for search by meaning.

use serde_json::{Value, json};

use super::endpoint::Endpoint;
use crate::indexing::board::{TOKEN, readiness};
use crate::support::{Finished, Server, Workspace, html, paths, until};

/// How many sections with text its pages have at first.
pub(super) const SECTIONS: usize = 5;

pub(super) struct Zoo {
    pub(super) workspace: Workspace,
    pub(super) endpoint: Endpoint,
}

impl Zoo {
    pub(super) async fn new() -> Self {
        let zoo = Self {
            workspace: Workspace::new(),
            endpoint: Endpoint::start().await,
        };
        zoo.page("index", "Fernhollow", "<p>Welcome, one and all.</p>");
        zoo.page("lynx", "Lynx", "<p>Our wild cats nap until dusk.</p>");
        zoo.page("wolf", "Wolf", "<p>These wild dogs howl together.</p>");
        zoo.visit_page("Tickets cost nine crowns.");
        zoo.configure("");
        zoo
    }

    pub(super) fn page(&self, name: &str, title: &str, body: &str) {
        self.workspace
            .write(&format!("site/{name}.html"), html(title, body));
    }

    pub(super) fn visit_page(&self, prices: &str) {
        let body = format!(
            "<h2 id=hours>Hours</h2><p>Gates open at ten.</p>\
             <h2 id=prices>Prices</h2><p>{prices}</p>"
        );
        self.page("visit", "Your visit", &body);
    }

    /// `settings` are dotted keys. They replace those of the same name that every test has.
    pub(super) fn configure(&self, settings: &str) {
        let usual = [
            format!("server.refresh_token = '{TOKEN}'"),
            "limits.calls_per_second = 100000".into(),
            format!("search.embeddings.url = '{}/v1'", self.endpoint.origin.url),
            "search.embeddings.model = 'invented'".into(),
            // Wait long, so that a busy machine does not leave a search to words.
            "search.embeddings.query_timeout = '5m'".into(),
        ];
        let is_kept = |line: &&String| !settings.contains(line.split('=').next().unwrap());
        let kept: Vec<_> = usual.iter().filter(is_kept).cloned().collect();
        self.workspace
            .config(&format!("{}\n{settings}", kept.join("\n")));
    }

    pub(super) async fn index(&self) -> Finished {
        let finished = self.workspace.run(&["index", "site", "--json"]).await;
        assert_eq!(finished.code, Some(0), "{}", finished.stderr);
        finished
    }

    /// Runs `index`, which must embed all.
    pub(super) async fn index_all(&self) -> Finished {
        let finished = self.index().await;
        assert_eq!(
            finished.json()["meaning"]["ready"],
            true,
            "{}",
            finished.stderr
        );
        finished
    }

    /// `serve`, once all is embedded.
    pub(super) async fn serve(&self) -> Server {
        let server = self.workspace.serve("site").await;
        until_embedded(&server).await;
        server
    }

    pub(super) async fn replica(&self) -> Server {
        let mut command = self.workspace.command(&["serve", "site"]);
        command.env("SITETOOLS_INDEX__READ_ONLY", "true");
        let server = Server::start(command).await;
        until_embedded(&server).await;
        server
    }
}

pub(super) async fn until_embedded(server: &Server) {
    until("the vectors", async || {
        (readiness(server).await["meaning"]["ready"] == true).then_some(())
    })
    .await;
}

/// What `ready` says of search by meaning, once that has a problem.
pub(super) async fn until_problem(server: &Server) -> Value {
    until("a problem", async || {
        let status = readiness(server).await["meaning"].take();
        status["problem"].is_string().then_some(status)
    })
    .await
}

pub(super) async fn found(server: &Server, query: &str) -> Vec<String> {
    let result = server.call("search_site", json!({"query": query})).await;
    paths(&result).into_iter().map(Into::into).collect()
}

pub(super) async fn until_found(server: &Server, query: &str, expected: &[&str]) {
    until(&format!("{query} to find {expected:?}"), async || {
        (found(server, query).await == expected).then_some(())
    })
    .await;
}
