//! Listing and calling tools over HTTP.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{FromRequest, Path, RawQuery, Request, State as With};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use bytes::Bytes;
use http::header::{CONTENT_TYPE, ORIGIN, RETRY_AFTER};
use http::{HeaderMap, HeaderValue, StatusCode};
use serde_json::Value;

use super::{State, accept, compress, validators};
use crate::address::SitePath;
use crate::site::{Visitor, has_media_type};
use crate::tools::{Caller, ErrorCode, ToolError};

const BODY_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) async fn manifest(
    With(state): With<Arc<State>>,
    RawQuery(query): RawQuery,
    request: HeaderMap,
) -> Response {
    let manifest = state.toolbox.manifest(caller(query).page.as_ref()).await;
    let response = validators::revalidated(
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
    request: http::request::Parts,
    Arguments(arguments): Arguments,
) -> Response {
    let result = state
        .toolbox
        .call(
            &name,
            arguments,
            &Caller {
                request: Some(request),
                ..caller(query)
            },
        )
        .await;
    if let Some(metrics) = &state.options.metrics {
        let is_tool = state
            .toolbox
            .offer()
            .tools
            .iter()
            .any(|tool| tool.name == name);
        metrics.record_call(
            if is_tool { &name } else { "unknown" },
            result.as_ref().err(),
        );
    }
    result.map_or_else(|error| failure(&error), |value| Json(value).into_response())
}

pub(super) async fn report(
    With(state): With<Arc<State>>,
    Arguments(report): Arguments,
) -> Response {
    state.toolbox.report(report).map_or_else(
        |error| failure(&error),
        |()| StatusCode::NO_CONTENT.into_response(),
    )
}

/// Stops what another site's page could send, then applies the limits.
pub(super) async fn guard(
    With(state): With<Arc<State>>,
    Extension(visitor): Extension<Visitor>,
    request: Request,
    next: Next,
) -> Response {
    if is_foreign(request.headers(), &visitor) {
        return refusal(
            StatusCode::FORBIDDEN,
            "calls from the pages of another origin are refused",
        );
    }
    if request.method() == http::Method::POST
        && !has_media_type(request.headers(), "application/json")
    {
        let found = request
            .headers()
            .get(CONTENT_TYPE)
            .map_or("none".into(), |value| format!("{value:?}"));
        let message = format!("send JSON with Content-Type: application/json, got {found}");
        return refusal(StatusCode::UNSUPPORTED_MEDIA_TYPE, &message);
    }
    match state.limiter.admit(&state, &visitor, request.headers()) {
        Ok(_in_progress) => next.run(request).await,
        Err(refused) => refused.into_response(),
    }
}

/// Schemes are not compared, because TLS ends before us. Where `Host` was changed on the way too,
/// the browser's own word counts: no page can set `Sec-Fetch-Site`.
fn is_foreign(headers: &HeaderMap, visitor: &Visitor) -> bool {
    let Some(origin) = headers.get(ORIGIN) else {
        return false;
    };
    let host = origin
        .to_str()
        .ok()
        .and_then(|origin| origin.split_once("://"))
        .map(|(_, host)| host);
    let is_own = host.is_some_and(|host| visitor.hosts().any(|own| own.eq_ignore_ascii_case(host)));
    !is_own
        && headers
            .get("sec-fetch-site")
            .is_none_or(|site| site != "same-origin")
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

/// A call holds its place while it is read, so that may not take long.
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
pub(super) struct Arguments(Value);

impl FromRequest<Arc<State>> for Arguments {
    type Rejection = Response;

    async fn from_request(request: Request, state: &Arc<State>) -> Result<Self, Response> {
        let body = whole_body(request, state).await?;
        let (text, is_malformed) = encoding_rs::UTF_8.decode_with_bom_removal(&body);
        let problem = match serde_json::from_str(if text.trim().is_empty() { "{}" } else { &text })
        {
            Ok(arguments) if !is_malformed => return Ok(Self(arguments)),
            Ok(_) => "the body is not UTF-8".into(),
            Err(error) => format!("the body is not JSON: {error}"),
        };
        Err(refusal(StatusCode::BAD_REQUEST, &problem))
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
    (
        status,
        failure(&ToolError::new(ErrorCode::InvalidArgument, message)),
    )
        .into_response()
}
