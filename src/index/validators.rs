//! What lets us ask the site whether a page has changed.

use std::time::{Duration, SystemTime};

use http::{HeaderMap, HeaderName, header};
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
        // Dates count whole seconds, and many servers make their tags from them, so a page that
        // was just written can change again unnoticed.
        let now = time(header::DATE).unwrap_or_else(SystemTime::now);
        if time(header::LAST_MODIFIED)
            .is_some_and(|modified| modified + Duration::from_secs(1) > now)
        {
            return Self::default();
        }
        Self {
            etag: text(header::ETAG),
            last_modified: text(header::LAST_MODIFIED),
        }
    }

    pub(crate) fn request_headers(&self) -> HeaderMap {
        let conditions = [
            (header::IF_NONE_MATCH, &self.etag),
            (header::IF_MODIFIED_SINCE, &self.last_modified),
        ];
        conditions
            .into_iter()
            .filter_map(|(name, value)| Some((name, value.as_ref()?.parse().ok()?)))
            .take(1)
            .collect()
    }
}
