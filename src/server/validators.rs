//! Conditional requests for pages that we change, and for files that we compress.
//!
//! Such a page goes out under the site's `ETag` with our mark on it. A request with a marked tag is
//! passed on with the site's own, and may get 304. A copy from before sitetools has no mark, so the
//! site is asked for the whole page.

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine as _};
use http::header::{
    CACHE_CONTROL, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, ETAG, IF_MATCH,
    IF_MODIFIED_SINCE, IF_NONE_MATCH, IF_RANGE, LAST_MODIFIED, RANGE,
};
use http::{HeaderMap, HeaderValue, StatusCode};
use sha2::{Digest, Sha256};

use super::accept::Purpose;
use crate::site::members;

/// What the site's validator was. The letter follows it in our tag.
const STRONG: u8 = b's';
const WEAK: u8 = b'w';
const DATE: u8 = b'd';
/// A strong tag, of something that was only compressed.
const COMPRESSED: u8 = b'c';

pub(super) struct EtagMarker {
    fingerprint: String,
}

/// What became of a request's conditions.
pub(super) enum Conditions {
    Untouched,
    /// They named our copy, under this tag, and now name the site's.
    Translated {
        tag: HeaderValue,
        has_script: bool,
    },
    /// They named a copy without our script, and were taken out.
    Withheld {
        tags: Option<HeaderValue>,
        date: Option<HeaderValue>,
    },
}

impl EtagMarker {
    pub(super) fn new(fingerprint: String) -> Self {
        Self { fingerprint }
    }

    /// Gives a changed page our tag. A page with only a date gets one too, to tell its copies apart.
    pub(super) fn mark(&self, headers: &mut HeaderMap) {
        let (validator, kind) = match (headers.get(ETAG), headers.get(LAST_MODIFIED)) {
            (Some(tag), _) => (
                opaque(tag.as_bytes()),
                if tag.as_bytes().starts_with(b"W/") {
                    WEAK
                } else {
                    STRONG
                },
            ),
            (None, Some(date)) => (date.as_bytes(), DATE),
            (None, None) => return,
        };
        let encoded = (kind == DATE).then(|| BASE64_URL_SAFE_NO_PAD.encode(validator));
        let validator = encoded.as_ref().map_or(validator, String::as_bytes);
        if let Some(tag) = self.tag(validator, kind) {
            headers.insert(ETAG, tag);
        }
    }

    /// Other bytes may not keep a strong tag, and the site would not know a weak one again.
    pub(super) fn mark_compressed(&self, headers: &mut HeaderMap) {
        let strong = headers
            .get(ETAG)
            .filter(|tag| !tag.as_bytes().starts_with(b"W/"));
        if let Some(tag) = strong.and_then(|tag| self.tag(opaque(tag.as_bytes()), COMPRESSED)) {
            headers.insert(ETAG, tag);
        }
    }

    fn tag(&self, validator: &[u8], kind: u8) -> Option<HeaderValue> {
        let tag = [
            b"W/\"",
            validator,
            &[b'-', kind],
            self.fingerprint.as_bytes(),
            b"\"",
        ]
        .concat();
        HeaderValue::from_maybe_shared(bytes::Bytes::from(tag)).ok()
    }

    fn unmark<'a>(&self, tag: &'a [u8]) -> Option<(&'a [u8], u8)> {
        match opaque(tag).strip_suffix(self.fingerprint.as_bytes())? {
            [
                validator @ ..,
                b'-',
                kind @ (STRONG | WEAK | DATE | COMPRESSED),
            ] => Some((validator, *kind)),
            _ => None,
        }
    }

    pub(super) fn translate(
        &self,
        request: &mut HeaderMap,
        path: &str,
        purpose: Purpose,
        is_read: bool,
    ) -> Conditions {
        if let Some(own) = request
            .get(IF_MATCH)
            .and_then(|tag| self.unmark(tag.as_bytes()))
            .and_then(site_tag)
        {
            request.insert(IF_MATCH, own);
        }
        let tags = request.get(IF_NONE_MATCH).cloned();
        if !is_read
            || (tags.is_none()
                && !request.contains_key(IF_MODIFIED_SINCE)
                && !request.contains_key(IF_RANGE))
        {
            return Conditions::Untouched;
        }
        let ours = tags
            .iter()
            .flat_map(members)
            .find_map(|tag| Some((tag, self.unmark(tag)?)));
        if let Some((tag, (validator, kind))) = ours
            && let Ok(tag) = HeaderValue::from_bytes(tag)
        {
            request.remove(IF_NONE_MATCH);
            request.extend(match site_tag((validator, kind)) {
                Some(own) => Some((Some(IF_NONE_MATCH), own)),
                None => site_date(validator).map(|date| (Some(IF_MODIFIED_SINCE), date)),
            });
            return Conditions::Translated {
                tag,
                has_script: kind != COMPRESSED,
            };
        }
        // Browsers always send the tag that they have, so a date alone from one is from before sitetools.
        let may_be_stale = match purpose {
            Purpose::Navigation => true,
            Purpose::Unknown => tags.as_ref().is_some_and(|tags| tags != "*"),
            Purpose::Script | Purpose::Resource => false,
        };
        if !may_be_stale || !may_be_page(path) {
            return Conditions::Untouched;
        }
        // A browser that resumes our copy by date must not get the rest of the site's.
        if purpose == Purpose::Navigation
            && request
                .get(IF_RANGE)
                .is_some_and(|by| !by.as_bytes().starts_with(b"\""))
        {
            request.remove(RANGE);
        }
        request.remove(IF_NONE_MATCH);
        Conditions::Withheld {
            tags,
            date: request.remove(IF_MODIFIED_SINCE),
        }
    }
}

impl Conditions {
    /// Answers withheld conditions as the site would have, once `response` turned out to need no change.
    pub(super) fn settle(&self, mut response: Response) -> Response {
        let headers = response.headers();
        let is_current = match self {
            Self::Withheld {
                tags: Some(tags), ..
            } => headers
                .get(ETAG)
                .is_some_and(|tag| lists(tags, tag.as_bytes())),
            Self::Withheld {
                date: Some(date), ..
            } => headers.get(LAST_MODIFIED) == Some(date),
            _ => false,
        };
        if is_current && response.status().is_success() {
            *response.status_mut() = StatusCode::NOT_MODIFIED;
            *response.body_mut() = Body::empty();
            for name in [CONTENT_LENGTH, CONTENT_TYPE, CONTENT_ENCODING] {
                response.headers_mut().remove(name);
            }
        }
        response
    }
}

/// A body of ours under a tag made from it, or 304.
pub(super) fn revalidated(
    request: &HeaderMap,
    body: String,
    content_type: &str,
    cache_control: &str,
) -> Response {
    let tag = format!(
        "W/\"{}\"",
        BASE64_URL_SAFE_NO_PAD.encode(&Sha256::digest(&body)[..12])
    );
    let headers = [(ETAG, tag.as_str()), (CACHE_CONTROL, cache_control)];
    if is_current(request, tag.as_bytes()) {
        return (StatusCode::NOT_MODIFIED, headers).into_response();
    }
    (headers, [(CONTENT_TYPE, content_type)], body).into_response()
}

pub(super) fn is_current(request: &HeaderMap, tag: &[u8]) -> bool {
    request
        .get_all(IF_NONE_MATCH)
        .iter()
        .any(|tags| lists(tags, tag))
}

fn lists(tags: &HeaderValue, tag: &[u8]) -> bool {
    members(tags).any(|listed| listed == b"*" || opaque(listed) == opaque(tag))
}

fn opaque(tag: &[u8]) -> &[u8] {
    let tag = tag.strip_prefix(b"W/").unwrap_or(tag);
    tag.strip_prefix(b"\"")
        .and_then(|tag| tag.strip_suffix(b"\""))
        .unwrap_or(tag)
}

fn site_tag((validator, kind): (&[u8], u8)) -> Option<HeaderValue> {
    let start: &[u8] = if kind == WEAK { b"W/\"" } else { b"\"" };
    HeaderValue::try_from([start, validator, b"\""].concat())
        .ok()
        .filter(|_| kind != DATE)
}

fn site_date(validator: &[u8]) -> Option<HeaderValue> {
    HeaderValue::try_from(BASE64_URL_SAFE_NO_PAD.decode(validator).ok()?).ok()
}

/// False only for the extensions of files that are never pages; `/users/j.doe` and `/a.php` may be.
fn may_be_page(path: &str) -> bool {
    let extension = path
        .rsplit_once('.')
        .map(|(_, extension)| extension.to_ascii_lowercase())
        .unwrap_or_default();
    let files = "avif css csv gif gz ico jpeg jpg js json map mjs mp3 mp4 pdf png svg txt wasm webm webp woff woff2 xml zip";
    !files.split(' ').any(|file| file == extension)
}
