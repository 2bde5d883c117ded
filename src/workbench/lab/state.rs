//! What the lab shows of the server: the crawl, the calls, and what has gone wrong.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, State};
use axum::response::Response;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Lab, with_files};
use crate::index::Index;
use crate::ingest::left_out_for;
use crate::tools::{Toolbox, log};

const LATEST_CALLS: usize = 100;
const PATHS_PER_ANSWER: usize = 200;

pub(super) async fn state(State(lab): State<Arc<Lab>>) -> Json<Value> {
    let folder = lab.folder.clone();
    let reading = tokio::task::spawn_blocking(move || log::latest(&folder, LATEST_CALLS));
    let (calls, log_problem) = match reading.await {
        Ok(Ok(calls)) => (calls, None),
        Ok(Err(error)) => (Vec::new(), Some(error.to_string())),
        Err(error) => (Vec::new(), Some(error.to_string())),
    };
    let index = lab.toolbox.index();
    let inbox = lab.toolbox.inbox();
    let (unfinished, problem) = match &index {
        Some(index) if !index.is_unfinished => {
            let incident = index.summary.incident.clone();
            (Value::Null, incident.map(|incident| incident.problem))
        }
        _ => {
            let problem = inbox.problem();
            let unfinished = json!({"progress": inbox.progress(), "problem": problem});
            (unfinished, problem)
        }
    };
    let model = match &lab.model {
        Ok(model) => json!({"name": model.name}),
        Err(error) => json!({"problem": error.to_string()}),
    };
    let config_problem = lab.config_problem.borrow().clone();
    Json(json!({
        "site": lab.toolbox.site_name(),
        "crawl": index.as_deref().map(crawl_state),
        "unfinished": unfinished,
        "problems": {
            "crawl": problem.map(|problem| inbox.in_detail(problem)),
            "config": config_problem,
            "log": log_problem,
        },
        "liveSite": live_site(&lab.toolbox),
        "model": model,
        "calls": calls,
    }))
}

/// The host on which what is done in the lab really happens.
fn live_site(toolbox: &Toolbox) -> Option<&str> {
    if !toolbox.config().dev.is_live {
        return None;
    }
    toolbox.site().origin_host()
}

fn crawl_state(index: &Index) -> Value {
    let catalog = index.catalog();
    let report = &index.summary.report;
    let collections: Value = catalog
        .collections
        .iter()
        .map(|(name, facts)| (name.clone(), facts.items))
        .collect();
    json!({
        "pages": catalog.pages,
        "collections": collections,
        "groups": report.groups,
        "skipped": report.skipped,
        "warnings": index.warnings(),
        "moreWarnings": report.more_warnings,
    })
}

#[derive(Deserialize)]
pub(super) struct Window {
    reason: String,
    #[serde(default)]
    offset: usize,
}

/// Some of the addresses that are left out for one reason, and how many are listed in all.
pub(super) async fn left_out(
    State(lab): State<Arc<Lab>>,
    Query(window): Query<Window>,
) -> Response {
    with_files("the list of pages cannot be read", move || {
        let all = left_out_for(&lab.folder, &window.reason)?;
        let paths: Vec<_> = all
            .iter()
            .skip(window.offset)
            .take(PATHS_PER_ANSWER)
            .collect();
        Ok(json!({"paths": paths, "total": all.len()}))
    })
    .await
}
