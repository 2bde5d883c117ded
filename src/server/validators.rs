//! Conditional requests for pages that we change, and for files that we compress.
//!
//! Such a page goes out under the site's `ETag` with our mark on it: `"v1"` becomes
//! `W/"v1-s3fa2c1"`, where `s` is the [`Kind`] and the rest is the script's fingerprint. A request
//! with a marked tag is passed on with the site's own, and may get 304. A copy from before
//! sitetools has no mark, so the site is asked for the whole page.

use axum::body::Body;
use axum::response::Response;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine as _};
use bytes::Bytes;
use http::header::{
    CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, ETAG, IF_MATCH, IF_MODIFIED_SINCE,
    IF_NONE_MATCH, IF_RANGE, LAST_MODIFIED, RANGE,
};
use http::{HeaderMap, HeaderValue, StatusCode};

use super::accept::Purpose;
use super::etag::{is_weak, lists, opaque};
use crate::site::members;

/// The extensions of files that are never pages.
const FILE_EXTENSIONS: [&str; 25] = [
    "avif", "css", "csv", "gif", "gz", "ico", "jpeg", "jpg", "js", "json", "map", "mjs", "mp3",
    "mp4", "pdf", "png", "svg", "txt", "wasm", "webm", "webp", "woff", "woff2", "xml", "zip",
];

/// Puts our mark on the `ETag` of a response, and takes it off the conditions of a request.
pub(super) struct EtagMarker {
    /// Changes with the script tag, so that a page that was cached with an old one is fetched anew.
    fingerprint: String,
}

/// What the site's validator was.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Strong,
    Weak,
    /// `Last-Modified`, in Base64.
    Date,
    /// A strong tag, of something that we only compressed.
    Compressed,
}

/// What one of our tags was made from.
struct SiteValidator<'a> {
    value: &'a [u8],
    kind: Kind,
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

    /// Gives a changed page our tag. A page with only a date gets one too, because the date cannot
    /// tell a copy with the script from one without.
    pub(super) fn mark(&self, headers: &mut HeaderMap) {
        let marked = if let Some(tag) = headers.get(ETAG) {
            let kind = if is_weak(tag) {
                Kind::Weak
            } else {
                Kind::Strong
            };
            self.marked(opaque(tag.as_bytes()), kind)
        } else if let Some(date) = headers.get(LAST_MODIFIED) {
            self.marked(BASE64_URL_SAFE_NO_PAD.encode(date).as_bytes(), Kind::Date)
        } else {
            None
        };
        if let Some(marked) = marked {
            headers.insert(ETAG, marked);
        }
    }

    /// Marks the strong tag of what we compress. It may not stay, since it promises the same bytes,
    /// and if it were only made weak the site would not know it again.
    pub(super) fn mark_compressed(&self, headers: &mut HeaderMap) {
        if let Some(tag) = headers.get(ETAG)
            && !is_weak(tag)
            && let Some(marked) = self.marked(opaque(tag.as_bytes()), Kind::Compressed)
        {
            headers.insert(ETAG, marked);
        }
    }

    fn marked(&self, value: &[u8], kind: Kind) -> Option<HeaderValue> {
        let fingerprint = self.fingerprint.as_bytes();
        let tag = [b"W/\"", value, &[b'-', kind.letter()], fingerprint, b"\""].concat();
        HeaderValue::from_maybe_shared(Bytes::from(tag)).ok()
    }

    fn unmark<'a>(&self, tag: &'a [u8]) -> Option<SiteValidator<'a>> {
        let [value @ .., b'-', letter] = opaque(tag).strip_suffix(self.fingerprint.as_bytes())?
        else {
            return None;
        };
        let kind = Kind::from_letter(*letter)?;
        Some(SiteValidator { value, kind })
    }

    /// Rewrites the conditions of `request` into those that the site should see.
    pub(super) fn translate(
        &self,
        request: &mut HeaderMap,
        path: &str,
        purpose: Purpose,
        is_read: bool,
    ) -> Conditions {
        self.translate_if_match(request);
        if !is_read || !is_conditional(request) {
            return Conditions::Untouched;
        }
        let tags = request.get(IF_NONE_MATCH).cloned();
        if let Some(tags) = &tags
            && let Some(translated) = self.translate_if_none_match(tags, request)
        {
            return translated;
        }
        if !may_lack_script(purpose, tags.as_ref()) || !may_be_page(path) {
            return Conditions::Untouched;
        }
        // Ask for the whole page when a browser resumes one: it has the start of our copy, and the
        // rest of the site's would not fit that. Only a strong tag shows that it has the site's.
        let is_strong = |validator: &HeaderValue| validator.as_bytes().starts_with(b"\"");
        if purpose == Purpose::Navigation
            && let Some(validator) = request.get(IF_RANGE)
            && !is_strong(validator)
        {
            request.remove(RANGE);
        }
        request.remove(IF_NONE_MATCH);
        Conditions::Withheld {
            tags,
            date: request.remove(IF_MODIFIED_SINCE),
        }
    }

    /// Without this, the site would refuse every write that is conditional on a tag of ours.
    fn translate_if_match(&self, request: &mut HeaderMap) {
        if let Some(tag) = request.get(IF_MATCH)
            && let Some(validator) = self.unmark(tag.as_bytes())
            && let Some(site_tag) = validator.to_tag()
        {
            request.insert(IF_MATCH, site_tag);
        }
    }

    /// Replaces `tags` with the site's validator behind the first of them that is ours, if one is.
    fn translate_if_none_match(
        &self,
        tags: &HeaderValue,
        request: &mut HeaderMap,
    ) -> Option<Conditions> {
        let (tag, validator) = members(tags).find_map(|tag| Some((tag, self.unmark(tag)?)))?;
        let tag = HeaderValue::from_bytes(tag).ok()?;
        request.remove(IF_NONE_MATCH);
        if let Some(site_tag) = validator.to_tag() {
            request.insert(IF_NONE_MATCH, site_tag);
        } else if let Some(date) = validator.to_date() {
            request.insert(IF_MODIFIED_SINCE, date);
        }
        Some(Conditions::Translated {
            tag,
            has_script: validator.kind != Kind::Compressed,
        })
    }
}

impl Kind {
    fn letter(self) -> u8 {
        match self {
            Self::Strong => b's',
            Self::Weak => b'w',
            Self::Date => b'd',
            Self::Compressed => b'c',
        }
    }

    fn from_letter(letter: u8) -> Option<Self> {
        let kinds = [Self::Strong, Self::Weak, Self::Date, Self::Compressed];
        kinds.into_iter().find(|kind| kind.letter() == letter)
    }
}

impl SiteValidator<'_> {
    fn to_tag(&self) -> Option<HeaderValue> {
        let start: &[u8] = match self.kind {
            Kind::Strong | Kind::Compressed => b"\"",
            Kind::Weak => b"W/\"",
            Kind::Date => return None,
        };
        HeaderValue::try_from([start, self.value, b"\""].concat()).ok()
    }

    fn to_date(&self) -> Option<HeaderValue> {
        HeaderValue::try_from(BASE64_URL_SAFE_NO_PAD.decode(self.value).ok()?).ok()
    }
}

impl Conditions {
    /// Answers withheld conditions as the site would have, once `response` has turned out to need
    /// no change.
    pub(super) fn settle(&self, mut response: Response) -> Response {
        if self.withheld_copy_is_current(response.headers()) && response.status().is_success() {
            *response.status_mut() = StatusCode::NOT_MODIFIED;
            *response.body_mut() = Body::empty();
            for name in [CONTENT_LENGTH, CONTENT_TYPE, CONTENT_ENCODING] {
                response.headers_mut().remove(name);
            }
        }
        response
    }

    fn withheld_copy_is_current(&self, response: &HeaderMap) -> bool {
        let Self::Withheld { tags, date } = self else {
            return false;
        };
        // Tags overrule a date, as they would at the site.
        if let Some(tags) = tags {
            return response
                .get(ETAG)
                .is_some_and(|tag| lists(tags, tag.as_bytes()));
        }
        date.is_some() && response.get(LAST_MODIFIED) == date.as_ref()
    }
}

fn is_conditional(request: &HeaderMap) -> bool {
    request.contains_key(IF_NONE_MATCH)
        || request.contains_key(IF_MODIFIED_SINCE)
        || request.contains_key(IF_RANGE)
}

/// Whether a client that names none of our tags may hold a page without the script.
fn may_lack_script(purpose: Purpose, tags: Option<&HeaderValue>) -> bool {
    match purpose {
        // Even with a date alone: a browser that had a tag of ours would have sent it.
        Purpose::Navigation => true,
        // Trust a date alone from other clients: many, such as mirroring tools, send nothing else.
        Purpose::Unknown => tags.is_some_and(|tags| tags != "*"),
        Purpose::Script | Purpose::Resource => false,
    }
}

/// Only a known extension rules a page out, since `/users/j.doe` and `/a.php` may be pages.
fn may_be_page(path: &str) -> bool {
    let Some((_, extension)) = path.rsplit_once('.') else {
        return true;
    };
    !FILE_EXTENSIONS
        .iter()
        .any(|known| known.eq_ignore_ascii_case(extension))
}
