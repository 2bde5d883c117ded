//! An invented job board that a test can edit and break.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::response::{Html, IntoResponse, Response};
use serde_json::{Value, json};

use crate::support::{Finished, Origin, Server, Workspace, html_with, json_ld, links, page, until};

pub(crate) const TOKEN: &str = "an-invented-token-for-tests";
/// The home page links to this many jobs. Only the sitemap tells of the others.
pub(super) const LINKED_JOBS: usize = 5;

/// Answers in the board's place where it gives something.
type Fault = Box<dyn FnMut(&str) -> Option<Response> + Send>;

#[derive(Default)]
struct State {
    jobs: BTreeMap<usize, Job>,
    edits: usize,
    fault: Option<Fault>,
}

struct Job {
    title: String,
    /// The minute of its `lastmod`.
    edition: usize,
}

pub(crate) struct Board {
    pub(super) origin: Origin,
    pub(super) workspace: Workspace,
    state: Arc<Mutex<State>>,
}

impl Board {
    /// A home page and `jobs` pages at `/jobs/0` and so on, each with the word "walrus".
    pub(crate) async fn with(jobs: usize) -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = state.clone();
        let origin = Origin::answering(move |path, _| shared.lock().unwrap().answer(path)).await;
        let board = Self {
            origin,
            workspace: Workspace::new(),
            state,
        };
        for number in 0..jobs {
            let title = format!("Keeper {number}");
            board.state().jobs.insert(number, Job { title, edition: 0 });
        }
        board.configure("");
        board
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub(crate) fn configure(&self, settings: &str) {
        self.workspace
            .config(&format!("server.refresh_token = '{TOKEN}'\n{settings}"));
    }

    /// Adds or changes a job, and says so in the sitemap.
    pub(super) fn publish(&self, number: usize, title: &str) {
        let mut state = self.state();
        state.edits += 1;
        let job = Job {
            title: title.into(),
            edition: state.edits,
        };
        state.jobs.insert(number, job);
    }

    /// Changes a job, and leaves its date in the sitemap as it was.
    pub(super) fn edit_quietly(&self, number: usize, title: &str) {
        self.state().jobs.get_mut(&number).unwrap().title = title.into();
    }

    pub(super) fn remove(&self, number: usize) {
        self.state().jobs.remove(&number);
    }

    pub(crate) fn fail(&self, fault: impl FnMut(&str) -> Option<Response> + Send + 'static) {
        self.state().fault = Some(Box::new(fault));
    }

    pub(super) fn mend(&self) {
        self.state().fault = None;
    }

    pub(super) async fn index(&self, flags: &[&str]) -> Finished {
        let arguments = [&["index", &self.origin.url, "--json"], flags].concat();
        self.workspace.run(&arguments).await
    }

    pub(crate) async fn serve(&self) -> Server {
        self.workspace.serve(&self.origin.url).await
    }

    /// The jobs that were asked for since the last call of this.
    pub(super) fn take_job_requests(&self) -> Vec<String> {
        let mut requests = self.origin.take_requests();
        requests.retain(|path| is_job(path));
        requests
    }
}

impl State {
    fn answer(&mut self, path: &str) -> Option<Response> {
        if let Some(answer) = self.fault.as_mut().and_then(|fault| fault(path)) {
            return Some(answer);
        }
        match path {
            "/" => {
                let linked = self.jobs.keys().take(LINKED_JOBS);
                let linked: Vec<_> = linked.map(|number| format!("/jobs/{number}")).collect();
                page("Board", &links(&linked))
            }
            "/sitemap.xml" => Some(self.sitemap().into_response()),
            _ => {
                let number = path.strip_prefix("/jobs/")?.parse().ok()?;
                Some(job_page(&self.jobs.get(&number)?.title))
            }
        }
    }

    fn sitemap(&self) -> String {
        let mut xml = String::from("<urlset><url><loc>https://jobs.example/</loc></url>");
        for (number, Job { edition, .. }) in &self.jobs {
            xml += &format!(
                "<url><loc>https://jobs.example/jobs/{number}</loc>\
                 <lastmod>2020-01-01T00:{edition:02}:00Z</lastmod></url>"
            );
        }
        xml + "</urlset>"
    }
}

pub(super) fn is_job(path: &str) -> bool {
    path.starts_with("/jobs/")
}

pub(super) fn job_page(title: &str) -> Response {
    let job = json!({"@type": "JobPosting", "title": title, "description": "Feed the walrus."});
    let body = "<p>Feed the walrus.</p><p class=perks>Free herring.</p>";
    Html(html_with(title, &json_ld(&job), body)).into_response()
}

/// Posts `body` to the refresh route, as a publishing hook does.
pub(crate) async fn refresh(server: &Server, body: Value) -> Value {
    let bearer = format!("Bearer {TOKEN}");
    let headers = [
        ("authorization", bearer.as_str()),
        ("content-type", "application/json"),
    ];
    let answer = server
        .send("POST", "/_sitetools/refresh", &headers, body.to_string())
        .await;
    assert_eq!(answer.status, 202, "{}", answer.text());
    answer.json()
}

pub(crate) async fn readiness(server: &Server) -> Value {
    server.get("/_sitetools/ready", &[]).await.json()
}

/// Has the site crawled, and gives `ready` once it tells of a problem.
pub(crate) async fn crawl_into_trouble(server: &Server) -> Value {
    refresh(server, json!({})).await;
    until("a problem", async || {
        Some(readiness(server).await).filter(|ready| ready["problem"].is_string())
    })
    .await
}

/// Has the site crawled, and gives `ready` once that is published with no problem.
pub(super) async fn crawl_well(server: &Server) -> Value {
    let before = readiness(server).await;
    refresh(server, json!({})).await;
    until("a good crawl", async || {
        let ready = readiness(server).await;
        (ready["problem"].is_null() && ready["crawled_at"] != before["crawled_at"]).then_some(ready)
    })
    .await
}

pub(super) async fn listed_jobs(server: &Server) -> Value {
    server.call("list_jobs", json!({})).await["total"].clone()
}
