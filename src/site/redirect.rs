//! Redirects, and pages that send a new visitor round once to set a cookie.

use http::header::{COOKIE, LOCATION, SET_COOKIE};
use http::{HeaderMap, HeaderValue};
use percent_encoding::percent_decode_str;
use url::Url;

use super::{Fetched, Site};
use crate::address::{self, SitePath};

/// Only a redirect is of use from the address in between, and those are short.
const LARGEST_DETOUR: usize = 64 << 10;

impl Fetched {
    /// Where the answer to a request for `url` redirects to.
    pub(crate) fn redirect(&self, url: &Url) -> Option<Url> {
        if !self.status.is_redirection() {
            return None;
        }
        let location = self.headers.get(LOCATION)?;
        url.join(&String::from_utf8_lossy(location.as_bytes())).ok()
    }

    /// The `name=value` of each cookie that it sets.
    fn cookies(&self) -> Vec<String> {
        let lines = self.headers.get_all(SET_COOKIE).iter();
        let pairs = lines.filter_map(|line| line.to_str().ok()?.split(';').next());
        pairs.map(|pair| pair.trim().to_owned()).collect()
    }
}

impl Site {
    /// The headers to ask for `path` with again, if `answer` only sets a cookie and leads back,
    /// at once or by way of one address that `may_ask` allows. The cookies are an anonymous
    /// visitor's, and are used for that one request.
    pub(crate) async fn headers_for_return(
        &self,
        path: &SitePath,
        answer: &Fetched,
        may_ask: impl FnOnce(&SitePath) -> bool,
    ) -> Option<HeaderMap> {
        let target = self.local(&answer.redirect(&self.url(path))?)?;
        let mut cookies = answer.cookies();
        if target != *path {
            let query = percent_decode_str(target.query().unwrap_or_default()).decode_utf8_lossy();
            let may_lead_back = !cookies.is_empty() || query.contains(path.without_query());
            let is_respelling = target.query().is_none() && address::is_same_page(&target, path);
            if !may_lead_back || is_respelling || address::is_sign_in(&target) || !may_ask(&target)
            {
                return None;
            }
            let detour = self
                .fetch(&target, with(&cookies), LARGEST_DETOUR)
                .await
                .ok()?;
            if self.local(&detour.redirect(&self.url(&target))?)? != *path {
                return None;
            }
            cookies.extend(detour.cookies());
        }
        Some(with(&cookies)).filter(|headers| !headers.is_empty())
    }
}

fn with(cookies: &[String]) -> HeaderMap {
    let mut headers = HeaderMap::new();
    if !cookies.is_empty()
        && let Ok(value) = HeaderValue::try_from(cookies.join("; "))
    {
        headers.insert(COOKIE, value);
    }
    headers
}
