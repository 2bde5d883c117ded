//! What lets us ask the site whether a page has changed.

use std::time::{Duration, SystemTime};

use http::{HeaderMap, HeaderName, HeaderValue, header};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Validators {
    etag: Option<String>,
    last_modified: Option<String>,
}

impl Validators {
    pub(crate) fn of(response: &HeaderMap) -> Self {
        let text = |name: HeaderName| Some(response.get(name)?.to_str().ok()?.to_owned());
        let time = |name: HeaderName| httpdate::parse_http_date(&text(name)?).ok();
        // Keep no validators for a page that was written in the last second: dates count whole
        // seconds, and many servers make their tags from them, so it could change again unnoticed.
        let now = time(header::DATE).unwrap_or_else(SystemTime::now);
        let is_just_written = time(header::LAST_MODIFIED)
            .is_some_and(|modified| modified + Duration::from_secs(1) > now);
        if is_just_written {
            return Self::default();
        }
        Self {
            etag: text(header::ETAG),
            last_modified: text(header::LAST_MODIFIED),
        }
    }

    /// Asks by the tag if there is one, else by the date.
    pub(crate) fn request_headers(&self) -> HeaderMap {
        let as_value = |text: &Option<String>| text.as_ref()?.parse::<HeaderValue>().ok();
        let mut headers = HeaderMap::new();
        if let Some(etag) = as_value(&self.etag) {
            headers.insert(header::IF_NONE_MATCH, etag);
        } else if let Some(date) = as_value(&self.last_modified) {
            headers.insert(header::IF_MODIFIED_SINCE, date);
        }
        headers
    }
}
