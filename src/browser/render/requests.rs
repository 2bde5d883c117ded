//! Answering what a page asks for while it is rendered: anonymously, and only from the site and the
//! origins that the operator has listed.

use std::sync::Arc;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use http::{HeaderMap, Method, header};
use serde_json::{Value, json};
use url::Url;

use crate::address::SitePath;
use crate::browser::connection::{Session, Target, text};
use crate::browser::state::headers;
use crate::config::Config;
use crate::site::{Fetched, Site, SiteError};

/// Response headers that the browser does not get. The body is handed over whole, so its framing no
/// longer applies, and the browser must neither keep cookies nor contact anyone else.
const WITHHELD: [&str; 6] = [
    "set-cookie",
    "content-length",
    "transfer-encoding",
    "link",
    "report-to",
    "nel",
];

/// Answers the requests for scripts, styles and data.
pub(super) struct Requests {
    site: Site,
    others: Vec<(url::Origin, Site)>,
    config: Arc<Config>,
}

/// Why a request is refused.
enum Refusal {
    /// The page's content does not depend on it.
    Needless,
    /// The page may lack something without it, so the owner gets this warning.
    Warning(String),
}

/// Answers the requests for documents: the page itself once, and no other.
pub(super) struct Navigations<'a> {
    tab: &'a Target,
    url: &'a Url,
    page: &'a Fetched,
    is_served: bool,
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
                if fetched.status.is_server_error() {
                    return Some(format!("{url} answered {}", fetched.status));
                }
                None
            }
            Err(refusal) => {
                refuse(session, &paused);
                match refusal {
                    Refusal::Needless => None,
                    Refusal::Warning(warning) => Some(warning),
                }
            }
        }
    }

    async fn fetch(&self, paused: &Value) -> Result<Fetched, Refusal> {
        let request = &paused["request"];
        let method: Method = text(&request["method"])
            .parse()
            .map_err(|_| Refusal::Needless)?;
        if !can_affect_content(&method, paused) {
            return Err(Refusal::Needless);
        }
        let url = Url::parse(&text(&request["url"])).map_err(|_| Refusal::Needless)?;
        let path = SitePath::of(&url).ok_or(Refusal::Needless)?;
        let site = self.site_for(&url, &path, paused)?;
        let headers = anonymous(headers(&request["headers"]));
        let limit = self.config.limits.page_bytes;
        site.request(method, &path, headers, body(request).into(), limit)
            .await
            .map_err(|error| Refusal::Warning(format!("{url} cannot be fetched: {error}")))
    }

    /// The site that may be asked for `url`.
    fn site_for(&self, url: &Url, path: &SitePath, paused: &Value) -> Result<&Site, Refusal> {
        let is_own = url.origin() == self.site.url(path).origin() || self.site.local(url).is_some();
        if is_own {
            if self.config.site.exclude.covers(path.as_str()) {
                let path = path.without_query();
                return Err(Refusal::Warning(format!(
                    "it asks for {path}, which site.exclude rules out"
                )));
            }
            return Ok(&self.site);
        }
        if let Some((_, site)) = self
            .others
            .iter()
            .find(|(origin, _)| *origin == url.origin())
        {
            return Ok(site);
        }
        if paused["resourceType"] == "Stylesheet" {
            return Err(Refusal::Needless);
        }
        let origin = url.origin().ascii_serialization();
        Err(Refusal::Warning(format!(
            "it asks {origin} in vain; if it needs to, list that in crawl.render_origins"
        )))
    }
}

impl<'a> Navigations<'a> {
    pub(super) fn new(tab: &'a Target, url: &'a Url, page: &'a Fetched) -> Self {
        Self {
            tab,
            url,
            page,
            is_served: false,
        }
    }

    /// Gives the destination if the page is trying to leave for another address.
    pub(super) fn answer(&mut self, paused: &Value) -> Option<Url> {
        let session = &self.tab.session;
        if paused["frameId"] != self.tab.id {
            refuse(session, paused);
            return None;
        }
        if !self.is_served {
            self.is_served = true;
            fulfil(session, paused, self.page);
            return None;
        }
        refuse(session, paused);
        let destination = Url::parse(&text(&paused["request"]["url"])).ok();
        destination.filter(|destination| destination != self.url)
    }
}

fn can_affect_content(method: &Method, paused: &Value) -> bool {
    let kind = paused["resourceType"].as_str();
    // Refuse an event stream: it never ends, and a body is handed over whole.
    let is_event_stream = paused["request"]["headers"]["Accept"] == "text/event-stream";
    let is_data = matches!(kind, Some("XHR" | "Fetch")) && !is_event_stream;
    match *method {
        Method::GET => is_data || matches!(kind, Some("Script" | "Stylesheet")),
        // Allow a POST for data, since GraphQL and its like read that way. A beacon is no data.
        Method::POST | Method::OPTIONS => is_data,
        _ => false,
    }
}

fn body(request: &Value) -> Vec<u8> {
    let mut body = Vec::new();
    for part in request["postDataEntries"].as_array().into_iter().flatten() {
        if let Ok(bytes) = BASE64_STANDARD.decode(text(&part["bytes"])) {
            body.extend(bytes);
        }
    }
    body
}

fn anonymous(mut headers: HeaderMap) -> HeaderMap {
    for name in [header::COOKIE, header::USER_AGENT, header::ACCEPT_ENCODING] {
        headers.remove(name);
    }
    headers
}

fn fulfil(session: &Session, paused: &Value, fetched: &Fetched) {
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

/// Fails the request as aborted: after any other failure, a navigation would show an error page.
fn refuse(session: &Session, paused: &Value) {
    session.post(
        "Fetch.failRequest",
        json!({"requestId": paused["requestId"], "errorReason": "Aborted"}),
    );
}
