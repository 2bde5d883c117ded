//! `fetch.csrf`: the token that a site wants with a request.

use serde::{Deserialize, Serialize};

use super::answer::DottedPath;
use super::headers::parse_name;
use super::path::LocalPath;

/// Where the token is kept, and how the request carries it (`header` or `param`). With neither, a
/// `field` or a response's header is sent back under its own name.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Csrf {
    #[serde(skip_serializing_if = "Option::is_none")]
    meta: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cookie: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    /// A path from `window`.
    #[serde(skip_serializing_if = "Option::is_none")]
    global: Option<DottedPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) from_response: Option<FromResponse>,
    #[serde(skip_serializing_if = "Option::is_none")]
    header: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    param: Option<String>,
}

/// A header of the answer to a GET.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FromResponse {
    pub(super) path: LocalPath,
    header: String,
}

impl Csrf {
    pub(super) fn check(&self) -> Result<(), String> {
        let sources = [
            self.meta.is_some(),
            self.cookie.is_some(),
            self.field.is_some(),
            self.global.is_some(),
            self.from_response.is_some(),
        ];
        if sources.into_iter().filter(|is_given| *is_given).count() != 1 {
            return Err(
                "csrf needs exactly one of meta, cookie, field, global and from_response: where \
                 the token is kept"
                    .into(),
            );
        }
        let has_own_name = self.field.is_some() || self.from_response.is_some();
        if self.header.is_none() && self.param.is_none() && !has_own_name {
            return Err("csrf needs header or param: the name that the token is sent under".into());
        }
        match &self.from_response {
            Some(source) => source.check(),
            None => Ok(()),
        }
    }

    pub(super) fn is_sent_as_parameter(&self) -> bool {
        self.param.is_some() || (self.header.is_none() && self.field.is_some())
    }
}

impl FromResponse {
    fn check(&self) -> Result<(), String> {
        if self.path.placeholders().next().is_some() {
            return Err("the path of csrf.from_response cannot use an argument".into());
        }
        if parse_name(&self.header)? == http::header::SET_COOKIE {
            return Err("a browser hides Set-Cookie from scripts; use csrf.cookie".into());
        }
        Ok(())
    }
}
