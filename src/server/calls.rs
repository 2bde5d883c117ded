//! Listing and calling tools over HTTP.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{FromRequest, Path, RawQuery, Request, State as With};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use bytes::Bytes;
use http::header::{CONTENT_TYPE, ORIGIN, RETRY_AFTER};
use http::{HeaderMap, HeaderValue, Method, StatusCode};
use serde_json::Value;

use super::accept::{self, SEC_FETCH_SITE};
use super::limits::Place;
use super::{State, compress, etag};
use crate::address::SitePath;
use crate::site::{Visitor, has_media_type};
use crate::tools::{Caller, ErrorCode, ToolError};

const BODY_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) async fn manifest(
    With(state): With<Arc<State>>,
    RawQuery(query): RawQuery,
    request: HeaderMap,
) -> Response {
    let route = route(query.as_deref());
    let page = caller(query).page;
    let manifest = state.toolbox.manifest(page.as_ref(), route.as_ref()).await;
    let response = etag::revalidated(
        &request,
        manifest.to_string(),
        "application/json",
        "no-cache",
    );
    compress::apply(response, accept::takes_gzip(&request), &state.config)
}

pub(super) async fn call(
    With(state): With<Arc<State>>,
    Path(name): Path<String>,
    RawQuery(query): RawQuery,
    Extension(place): Extension<Place>,
    mut request: http::request::Parts,
    Arguments(arguments): Arguments,
) -> Response {
    let offer = state.toolbox.offer();
    let tool = offer.tools.iter().find(|tool| tool.name == name);
    if let Err(refused) = state.limiter.reseat(&place, tool) {
        state.toolbox.log_refusal(&name, refused.to_error());
        return refused.into_response();
    }
    // Keep the place from an application's tool, which could hold the request for ever.
    request.extensions.remove::<Place>();
    let caller = Caller {
        request: Some(request),
        ..caller(query)
    };
    let result = state.toolbox.call(&name, arguments, &caller).await;
    if let Some(metrics) = &state.options.metrics {
        // Count invented names as one, or a visitor could add series without end.
        let label = tool.map_or("unknown", |tool| &tool.name);
        metrics.record_call(label, result.as_ref().err());
    }
    match result {
        Ok(value) => Json(value).into_response(),
        Err(error) => failure(&error),
    }
}

/// Logs a call that ran in the page.
pub(super) async fn report(
    With(state): With<Arc<State>>,
    Arguments(report): Arguments,
) -> Response {
    match state.toolbox.report(report) {
        Ok(()) => StatusCode::NO_CONTENT.into_response(),
        Err(error) => failure(&error),
    }
}

/// Stops what another site's page could send, then applies the limits.
pub(super) async fn guard(
    With(state): With<Arc<State>>,
    Extension(visitor): Extension<Visitor>,
    mut request: Request,
    next: Next,
) -> Response {
    if let Some(refused) = objection(&state, &request, &visitor) {
        return refused;
    }
    match state.limiter.admit(&state, &visitor, request.headers()) {
        Ok(place) => {
            request.extensions_mut().insert(place.clone());
            next.run(request).await
        }
        Err(refused) => refused.into_response(),
    }
}

/// The answer to a request that another site's page could have sent.
pub(super) fn objection(state: &State, request: &Request, visitor: &Visitor) -> Option<Response> {
    // Another site's page could otherwise call tools with the visitor's cookies.
    // Beside a site, a stricter rule has already been applied to every request.
    if !state.is_beside() && is_foreign(request.headers(), visitor) {
        return Some(refusal(
            StatusCode::FORBIDDEN,
            "calls from the pages of another origin are refused",
        ));
    }
    // Insist on JSON, in case `Origin` is missing: no form can send it, and a script on another
    // site would need a preflight, which we never grant it.
    if request.method() == Method::POST && !has_media_type(request.headers(), "application/json") {
        let found = request
            .headers()
            .get(CONTENT_TYPE)
            .map_or("none".into(), |value| format!("{value:?}"));
        let message = format!("send JSON with Content-Type: application/json, got {found}");
        return Some(refusal(StatusCode::UNSUPPORTED_MEDIA_TYPE, &message));
    }
    None
}

/// Whether the request comes from a page of another origin.
fn is_foreign(headers: &HeaderMap, visitor: &Visitor) -> bool {
    let Some(origin) = headers.get(ORIGIN) else {
        return false;
    };
    // Compare hosts only: TLS may end in front of us, and hide the scheme.
    let names_our_host = origin
        .to_str()
        .ok()
        .and_then(|origin| origin.split_once("://"))
        .is_some_and(|(_, host)| visitor.hosts().any(|own| own.eq_ignore_ascii_case(host)));
    // Take the browser's word too, since a proxy in front may have changed `Host`. No page can set
    // this header.
    !names_our_host && !accept::has_value(headers, SEC_FETCH_SITE, "same-origin")
}

/// The path that a single-page app has after `#`. It is no part of a [`Caller`], so that it is
/// never logged: apps keep tokens there, since a browser does not send it.
fn route(query: Option<&str>) -> Option<SitePath> {
    let mut pairs = url::form_urlencoded::parse(query?.as_bytes());
    let (_, route) = pairs.find(|(key, _)| key == "route")?;
    SitePath::parse(&route)
}

fn caller(query: Option<String>) -> Caller {
    let mut caller = Caller::default();
    for (key, value) in url::form_urlencoded::parse(query.unwrap_or_default().as_bytes()) {
        match &*key {
            "page" => caller.page = SitePath::parse(&value),
            "confirmed" => caller.is_confirmed = value == "1",
            "lang" if !value.is_empty() => caller.language = Some(value.into_owned()),
            _ => {}
        }
    }
    caller
}

/// Reads the body within a deadline. A call holds its place meanwhile, so a few stalled senders
/// could otherwise lock everyone out.
pub(super) async fn whole_body(request: Request, state: &Arc<State>) -> Result<Bytes, Response> {
    match tokio::time::timeout(BODY_TIMEOUT, Bytes::from_request(request, state)).await {
        Ok(Ok(body)) => Ok(body),
        Ok(Err(error)) if error.status() == StatusCode::PAYLOAD_TOO_LARGE => {
            let message = format!(
                "the arguments are larger than {} bytes",
                state.config.limits.argument_bytes
            );
            Err(refusal(error.status(), &message))
        }
        Ok(Err(error)) => Err(refusal(error.status(), "the request's body broke off")),
        Err(_) => Err(refusal(
            StatusCode::REQUEST_TIMEOUT,
            "the request's body did not arrive in time",
        )),
    }
}

/// A JSON body, where none at all means `{}`.
pub(super) struct Arguments(pub(super) Value);

impl FromRequest<Arc<State>> for Arguments {
    type Rejection = Response;

    async fn from_request(request: Request, state: &Arc<State>) -> Result<Self, Response> {
        let body = whole_body(request, state).await?;
        let (text, is_malformed) = encoding_rs::UTF_8.decode_with_bom_removal(&body);
        let json = if text.trim().is_empty() { "{}" } else { &text };
        let arguments = serde_json::from_str(json).map_err(|error| {
            refusal(
                StatusCode::BAD_REQUEST,
                &format!("the body is not JSON: {error}"),
            )
        })?;
        if is_malformed {
            return Err(refusal(StatusCode::BAD_REQUEST, "the body is not UTF-8"));
        }
        Ok(Self(arguments))
    }
}

pub(super) fn failure(error: &ToolError) -> Response {
    let mut response = (error.status(), Json(error.to_json())).into_response();
    if matches!(error.code, ErrorCode::NotReady | ErrorCode::RateLimited) {
        response
            .headers_mut()
            .insert(RETRY_AFTER, HeaderValue::from(1));
    }
    response
}

/// A request that is wrong in itself, whatever its arguments.
pub(super) fn refusal(status: StatusCode, message: &str) -> Response {
    let error = ToolError::new(ErrorCode::InvalidArgument, message);
    (status, failure(&error)).into_response()
}
