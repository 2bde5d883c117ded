//! `sitetools refresh`.

use std::time::Duration;

use anyhow::{Context as _, bail};
use axum::body::Body;
use http::header::{AUTHORIZATION, CONTENT_TYPE};
use http::{Request, StatusCode};
use serde_json::{Value, json};
use url::Url;

use super::settings::Settings;
use super::{Failure, print};
use crate::site::{Client, Fetched, root_cause};

const TIMEOUT: Duration = Duration::from_secs(30);
const LARGEST_ANSWER: usize = 1 << 20;
/// Of paths in one request, to stay well within `limits.argument_bytes`.
const BATCH_BYTES: usize = 8 << 10;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Where sitetools serves the site, such as http://127.0.0.1:8040
    url: String,
    /// Pages that are new, changed or gone [default: the whole site]
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
}

pub(super) async fn run(arguments: Arguments, settings: Settings) -> anyhow::Result<()> {
    let config = settings.load()?;
    let Some(token) = &config.server.refresh_token else {
        bail!(
            "no token is set; put the server's in server.refresh_token, or in \
             SITETOOLS_SERVER__REFRESH_TOKEN"
        );
    };
    let route = route(&arguments.url, config.site.base_path.as_str())?;
    let client = Client::new(route.scheme() == "https", TIMEOUT)
        .context("cannot load the root certificates")?;
    for body in bodies(&arguments.paths) {
        let request = Request::post(route.as_str())
            .header(AUTHORIZATION, format!("Bearer {token}"))
            .header(CONTENT_TYPE, "application/json")
            .body(Body::from(body.to_string()))?;
        let answer = tokio::time::timeout(TIMEOUT, send(&client, request)).await;
        let answer = answer.unwrap_or_else(|_| Err(format!("nothing came within {TIMEOUT:?}")));
        let answer =
            answer.map_err(|cause| Failure::of(format!("{route} does not answer: {cause}")))?;
        if answer.status != StatusCode::ACCEPTED {
            return Err(Failure::of(format!(
                "{route} answered {}: {}",
                answer.status,
                reason(&answer)
            )));
        }
    }
    print::line(&match arguments.paths.len() {
        0 => "The site is being crawled".into(),
        count => format!("Refreshing {}", print::counted(count, "page", "pages")),
    });
    Ok(())
}

/// An address without a path stands for the configured `base_path`.
fn route(address: &str, base_path: &str) -> anyhow::Result<Url> {
    let Some(mut url) = Url::parse(address)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
    else {
        bail!("{address:?} is not a web address; write it as http://127.0.0.1:8040");
    };
    let base = if url.path() == "/" {
        base_path
    } else {
        url.path()
    };
    let path = format!("{}/_sitetools/refresh", base.trim_end_matches('/'));
    url.set_path(&path);
    Ok(url)
}

fn bodies(paths: &[String]) -> Vec<Value> {
    let Some(longest) = paths.iter().map(String::len).max() else {
        return vec![json!({})];
    };
    let quoted = longest + r#""","#.len();
    let batches = paths.chunks((BATCH_BYTES / quoted).max(1));
    batches.map(|batch| json!({"paths": batch})).collect()
}

async fn send(client: &Client, request: Request<Body>) -> Result<Fetched, String> {
    let response = client
        .send(request)
        .await
        .map_err(|error| root_cause(&error))?;
    let answer = Fetched::read(response.map(Body::new), LARGEST_ANSWER).await;
    answer.map_err(|error| error.to_string())
}

fn reason(answer: &Fetched) -> String {
    let body: Value = serde_json::from_slice(&answer.body).unwrap_or_default();
    match body["error"].as_str() {
        Some(_) if answer.status == StatusCode::NOT_FOUND => {
            "that server has no server.refresh_token; set one and reload it".into()
        }
        Some(message) => message.into(),
        None => "check that sitetools serves this address, with any base path".into(),
    }
}
