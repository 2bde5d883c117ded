//! Which responses get the script tag, and how their headers change with it.

use std::sync::Arc;

use axum::body::Body;
use axum::response::Response;
use http::header::{
    ACCEPT_RANGES, CONTENT_DISPOSITION, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_SECURITY_POLICY,
    CONTENT_SECURITY_POLICY_REPORT_ONLY, ETAG,
};
use http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use http_body::Body as _;
use http_body_util::BodyExt;

use super::accept::Purpose;
use super::body::PageBody;
use super::validators::Conditions;
use super::warnings::Warning;
use super::{State, compress, decode};
use crate::publish::{Injector, Outcome, Tag};
use crate::site::{Visitor, has_media_type, members};

const ORIGIN_AGENT_CLUSTER: HeaderName = HeaderName::from_static("origin-agent-cluster");
const ORIGIN_TRIAL: HeaderName = HeaderName::from_static("origin-trial");
/// They describe the site's bytes, not ours.
const DIGESTS: [&str; 4] = ["content-md5", "content-digest", "repr-digest", "digest"];

/// One request for what may be a page.
pub(super) struct PageRequest<'a> {
    pub(super) state: &'a Arc<State>,
    pub(super) visitor: &'a Visitor,
    pub(super) path: &'a str,
    pub(super) purpose: Purpose,
    pub(super) is_head: bool,
    pub(super) conditions: Conditions,
}

/// What a response's headers need for the script to run, once it is certain to get one.
struct Plan {
    tag: Tag,
    policies: Vec<(HeaderName, HeaderValue)>,
    has_digest: bool,
    warnings: Vec<Warning>,
}

impl PageRequest<'_> {
    pub(super) async fn change(&self, mut response: Response) -> Response {
        if let (StatusCode::NOT_MODIFIED, Conditions::Translated { tag, has_script }) =
            (response.status(), &self.conditions)
        {
            // These headers replace those of the cached page, so they need the same changes.
            if *has_script {
                if let Ok(plan) = self.plan(response.headers()) {
                    self.amend(
                        response.headers_mut(),
                        plan.policies,
                        plan.has_digest,
                        &plan.warnings,
                    );
                }
                compress::vary(response.headers_mut(), "accept");
            }
            compress::vary(response.headers_mut(), "accept-encoding");
            response.headers_mut().insert(ETAG, tag.clone());
            return response;
        }
        if !has_media_type(response.headers(), "text/html") {
            return self.conditions.settle(response);
        }
        // The same address gives Markdown to those who ask for it.
        compress::vary(response.headers_mut(), "accept");
        if !is_whole_page(&response) {
            return self.conditions.settle(response);
        }
        let plan = match self.plan(response.headers()) {
            Ok(plan) => plan,
            Err(reason) => return self.leave(response, Some(Warning::Forbidden(reason))),
        };
        let (mut parts, body) = decode::page(response).into_parts();
        if parts.headers.contains_key(CONTENT_ENCODING) {
            return self.leave(
                Response::from_parts(parts, body),
                Some(Warning::UnknownCoding),
            );
        }
        if self.is_head {
            self.amend(
                &mut parts.headers,
                plan.policies,
                plan.has_digest,
                &plan.warnings,
            );
            // An empty body of a known size would be announced as the page's length.
            return Response::from_parts(parts, Body::from_stream(body.into_data_stream()));
        }

        let length = body.size_hint().exact().or_else(|| {
            parts
                .headers
                .get(CONTENT_LENGTH)?
                .to_str()
                .ok()?
                .parse()
                .ok()
        });
        let injector = Injector::new(
            plan.tag,
            self.state.config.limits.inject_bytes,
            self.purpose == Purpose::Script,
        );
        let mut body = PageBody::new(self.watch_links(body), injector, length);
        let warning = match body.read_head(self.state.config.limits.inject_bytes).await {
            None | Some(Outcome::Injected(_)) => {
                self.amend(
                    &mut parts.headers,
                    plan.policies,
                    plan.has_digest,
                    &plan.warnings,
                );
                self.count("injected");
                return Response::from_parts(parts, Body::new(body));
            }
            Some(Outcome::NotNeeded) => None,
            Some(Outcome::TooFar) => Some(Warning::TooFar),
            Some(Outcome::Forbidden(reason)) => Some(Warning::Forbidden(reason)),
        };
        self.leave(Response::from_parts(parts, Body::new(body)), warning)
    }

    fn leave(&self, response: Response, warning: Option<Warning>) -> Response {
        if let Some(warning) = warning {
            self.state.warnings.once(warning, self.path);
        }
        self.count(if warning.is_some() {
            "blocked"
        } else {
            "not_needed"
        });
        self.conditions.settle(response)
    }

    fn count(&self, outcome: &'static str) {
        if let Some(metrics) = &self.state.options.metrics {
            metrics.record_page(outcome);
        }
    }

    fn plan(&self, headers: &HeaderMap) -> Result<Plan, &'static str> {
        let tag = Tag::new(
            self.state.script.clone(),
            self.visitor.scheme(),
            self.visitor.hosts(),
        );
        let mut plan = Plan {
            tag,
            policies: Vec::new(),
            has_digest: false,
            warnings: Vec::new(),
        };
        for (name, value) in headers {
            let says = |text: &[u8]| memchr::memmem::find(value.as_bytes(), text).is_some();
            match name.as_str() {
                "content-security-policy" | "content-security-policy-report-only" => {
                    plan.policies.push((name.clone(), value.clone()));
                }
                "integrity-policy" if says(b"script") => {
                    return Err("its Integrity-Policy rules out import()");
                }
                "origin-agent-cluster" if says(b"?0") => plan.warnings.push(Warning::AgentCluster),
                "permissions-policy" if members(value).any(|rule| rule == b"tools=()") => {
                    plan.warnings.push(Warning::PermissionsPolicy);
                }
                name => plan.has_digest |= DIGESTS.contains(&name),
            }
        }
        if plan.policies.is_empty() {
            return Ok(plan);
        }
        let enforced_first = [CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY_REPORT_ONLY]
            .map(|name| headers.get_all(name));
        plan.tag.choose_nonce(
            enforced_first
                .iter()
                .flatten()
                .filter_map(|value| value.to_str().ok()),
        );
        for (name, value) in &mut plan.policies {
            match plan
                .tag
                .admit_in_header(&String::from_utf8_lossy(value.as_bytes()))
            {
                Ok(Some(amended)) => {
                    *value = amended
                        .try_into()
                        .map_err(|_| "its policy cannot be read")?
                }
                Err(reason) if *name == CONTENT_SECURITY_POLICY => return Err(reason),
                Ok(None) | Err(_) => {}
            }
        }
        Ok(plan)
    }

    fn amend(
        &self,
        headers: &mut HeaderMap,
        policies: Vec<(HeaderName, HeaderValue)>,
        has_digest: bool,
        warnings: &[Warning],
    ) {
        for (name, _) in &policies {
            headers.remove(name);
        }
        headers.extend(policies);
        for name in DIGESTS.into_iter().filter(|_| has_digest) {
            headers.remove(name);
        }
        headers.remove(CONTENT_LENGTH);
        headers.remove(ACCEPT_RANGES);
        self.state.etags.mark(headers);
        headers
            .entry(ORIGIN_AGENT_CLUSTER)
            .or_insert(HeaderValue::from_static("?1"));
        let tokens = self.state.config.browser.origin_trial_tokens.iter();
        for token in tokens.filter_map(|token| HeaderValue::from_str(token.trim()).ok()) {
            headers.append(ORIGIN_TRIAL, token);
        }
        for warning in warnings {
            self.state.warnings.once(*warning, self.path);
        }
    }

    /// Links in the body stay as they are, but the owner hears of those that lead past us.
    fn watch_links(&self, body: Body) -> Body {
        let own = self
            .state
            .toolbox
            .site()
            .origin_host()
            .filter(|own| *own != self.visitor.host());
        let Some(own) = own.filter(|_| self.state.warnings.takes_sample()) else {
            return body;
        };
        let (state, path, address) = (self.state.clone(), self.path.to_owned(), format!("//{own}"));
        Body::new(body.inspect_frame(move |frame| {
            let Some(data) = frame.data_ref() else { return };
            let ends_host = |at: usize| {
                data.get(at + address.len())
                    .is_some_and(|next| b"/\"'?#".contains(next))
            };
            if memchr::memmem::find_iter(data, &address).any(ends_host) {
                state.warnings.once(Warning::LinksToOrigin, &path);
            }
        }))
    }
}

fn is_whole_page(response: &Response) -> bool {
    let is_download = |value: &HeaderValue| {
        value
            .as_bytes()
            .to_ascii_lowercase()
            .starts_with(b"attachment")
    };
    !matches!(response.status().as_u16(), ..200 | 204..=206 | 301..400)
        && !response
            .headers()
            .get(CONTENT_DISPOSITION)
            .is_some_and(is_download)
}
