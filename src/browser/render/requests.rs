//! Answering what a page asks for while it is rendered: anonymously, and only from the site and the origins
//! that the operator has listed.

use std::sync::Arc;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use http::{HeaderMap, Method, header};
use serde_json::{Value, json};
use url::Url;

use crate::address::SitePath;
use crate::browser::connection::{Session, text};
use crate::browser::state::headers;
use crate::config::Config;
use crate::site::{Fetched, Site, SiteError};

/// The body is handed over whole and decoded, and nothing may be remembered or reported elsewhere.
const WITHHELD: [&str; 6] = [
    "set-cookie",
    "content-length",
    "transfer-encoding",
    "link",
    "report-to",
    "nel",
];

pub(super) struct Requests {
    site: Site,
    others: Vec<(url::Origin, Site)>,
    config: Arc<Config>,
}

impl Requests {
    pub(super) fn new(site: Site, config: Arc<Config>) -> Result<Self, SiteError> {
        let open = |url: &Url| {
            let mut direct = Config::default();
            direct.site.source = Some(url.origin().ascii_serialization());
            Ok((url.origin(), Site::open(&direct)?))
        };
        let others = config
            .crawl
            .render_origins
            .iter()
            .map(open)
            .collect::<Result<_, SiteError>>()?;
        Ok(Self {
            site,
            others,
            config,
        })
    }

    /// Gives a warning if the page may lack something because of the answer.
    pub(super) async fn answer(&self, session: &Session, paused: Value) -> Option<String> {
        match self.fetch(&paused).await {
            Ok(fetched) => {
                fulfil(session, &paused, &fetched);
                let url = text(&paused["request"]["url"]);
                fetched
                    .status
                    .is_server_error()
                    .then(|| format!("{url} answered {}", fetched.status))
            }
            Err(warning) => {
                refuse(session, &paused);
                warning
            }
        }
    }

    async fn fetch(&self, paused: &Value) -> Result<Fetched, Option<String>> {
        let request = &paused["request"];
        // An event stream never ends, and a body is handed over whole.
        let is_data = matches!(paused["resourceType"].as_str(), Some("XHR" | "Fetch"))
            && request["headers"]["Accept"] != "text/event-stream";
        let method: Method = text(&request["method"]).parse().map_err(|_| None)?;
        // Data is often read by POST, as in GraphQL. Beacons, and methods that only change things, are dropped.
        let is_wanted = match method {
            Method::GET => {
                is_data
                    || matches!(
                        paused["resourceType"].as_str(),
                        Some("Script" | "Stylesheet")
                    )
            }
            Method::POST | Method::OPTIONS => is_data,
            _ => false,
        };
        let url = Url::parse(&text(&request["url"]))
            .ok()
            .filter(|_| is_wanted)
            .ok_or(None)?;
        let path = SitePath::of(&url).ok_or(None)?;
        let is_own =
            url.origin() == self.site.url(&path).origin() || self.site.local(&url).is_some();
        let site = match self
            .others
            .iter()
            .find(|(origin, _)| *origin == url.origin())
        {
            _ if is_own && self.config.site.exclude.covers(path.as_str()) => {
                return Err(Some(format!(
                    "it asks for {}, which site.exclude rules out",
                    path.without_query()
                )));
            }
            _ if is_own => &self.site,
            Some((_, site)) => site,
            None if paused["resourceType"] == "Stylesheet" => return Err(None),
            None => {
                let origin = url.origin().ascii_serialization();
                return Err(Some(format!(
                    "it asks {origin} in vain; if it needs to, list that in crawl.render_origins"
                )));
            }
        };
        let parts = request["postDataEntries"].as_array().into_iter().flatten();
        let body: Vec<u8> = parts
            .flat_map(|part| BASE64_STANDARD.decode(text(&part["bytes"])))
            .flatten()
            .collect();
        let headers = anonymous(headers(&request["headers"]));
        let fetched = site
            .request(
                method,
                &path,
                headers,
                body.into(),
                self.config.limits.page_bytes,
            )
            .await;
        fetched.map_err(|error| Some(format!("{url} cannot be fetched: {error}")))
    }
}

fn anonymous(mut headers: HeaderMap) -> HeaderMap {
    for name in [header::COOKIE, header::USER_AGENT, header::ACCEPT_ENCODING] {
        headers.remove(name);
    }
    headers
}

pub(super) fn fulfil(session: &Session, paused: &Value, fetched: &Fetched) {
    let passed = fetched
        .headers
        .iter()
        .filter(|(name, _)| !WITHHELD.contains(&name.as_str()));
    let headers: Vec<Value> = passed
        .filter_map(|(name, value)| {
            Some(json!({"name": name.as_str(), "value": value.to_str().ok()?}))
        })
        .collect();
    let answer = json!({
        "requestId": paused["requestId"],
        "responseCode": fetched.status.as_u16(),
        "responsePhrase": fetched.status.canonical_reason().unwrap_or("Unknown"),
        "responseHeaders": headers,
        "body": BASE64_STANDARD.encode(&fetched.body),
    });
    session.post("Fetch.fulfillRequest", answer);
}

/// An aborted navigation leaves the page as it is, where any other failure would show an error page.
pub(super) fn refuse(session: &Session, paused: &Value) {
    session.post(
        "Fetch.failRequest",
        json!({"requestId": paused["requestId"], "errorReason": "Aborted"}),
    );
}
