//! How a page's headers change when it gets the script tag.

use http::header::{
    ACCEPT_RANGES, CONTENT_LENGTH, CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY_REPORT_ONLY,
};
use http::{HeaderMap, HeaderName, HeaderValue};

use super::State;
use super::warnings::Warning;
use crate::publish::Tag;
use crate::site::members;

const ORIGIN_AGENT_CLUSTER: HeaderName = HeaderName::from_static("origin-agent-cluster");
const ORIGIN_TRIAL: HeaderName = HeaderName::from_static("origin-trial");
const DIGESTS: [&str; 4] = ["content-md5", "content-digest", "repr-digest", "digest"];

/// Worked out before the body is read, because a policy shapes the tag. Applied only afterwards, so
/// that a page that gets no tag keeps its policy as it is.
#[derive(Default)]
pub(super) struct Amendments {
    /// Every line of policy, amended or not.
    policies: Vec<(HeaderName, HeaderValue)>,
    has_digest: bool,
    warnings: Vec<Warning>,
}

impl Amendments {
    /// Also fits `tag` to the policies. Fails with the reason if the headers keep the script out.
    pub(super) fn plan(headers: &HeaderMap, tag: &mut Tag) -> Result<Self, &'static str> {
        let mut planned = Self::default();
        // One pass over the few headers that are there costs less than looking up each name.
        for (name, value) in headers {
            let says = |text: &[u8]| memchr::memmem::find(value.as_bytes(), text).is_some();
            match name.as_str() {
                "content-security-policy" | "content-security-policy-report-only" => {
                    planned.policies.push((name.clone(), value.clone()));
                }
                "integrity-policy" if says(b"script") => {
                    return Err("its Integrity-Policy rules out import()");
                }
                "origin-agent-cluster" if says(b"?0") => {
                    planned.warnings.push(Warning::AgentCluster);
                }
                "permissions-policy" if members(value).any(|rule| rule == b"tools=()") => {
                    planned.warnings.push(Warning::PermissionsPolicy);
                }
                name => planned.has_digest |= DIGESTS.contains(&name),
            }
        }
        if !planned.policies.is_empty() {
            planned.admit(tag, headers)?;
        }
        Ok(planned)
    }

    fn admit(&mut self, tag: &mut Tag, headers: &HeaderMap) -> Result<(), &'static str> {
        let enforced = headers.get_all(CONTENT_SECURITY_POLICY);
        let reported = headers.get_all(CONTENT_SECURITY_POLICY_REPORT_ONLY);
        let lines = enforced.iter().chain(&reported);
        tag.choose_nonce(lines.filter_map(|line| line.to_str().ok()));
        for (name, value) in &mut self.policies {
            match tag.admit_in_header(&String::from_utf8_lossy(value.as_bytes())) {
                Ok(Some(amended)) => {
                    *value = amended
                        .try_into()
                        .map_err(|_| "its policy cannot be read")?;
                }
                Ok(None) => {}
                Err(reason) if *name == CONTENT_SECURITY_POLICY => return Err(reason),
                // A policy that only reports cannot keep the script out.
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// `path` is the page's, for warnings.
    pub(super) fn apply(self, headers: &mut HeaderMap, state: &State, path: &str) {
        for (name, _) in &self.policies {
            headers.remove(name);
        }
        for (name, policy) in self.policies {
            headers.append(name, policy);
        }

        // Drop what describes the site's bytes: a client would find ours damaged or too long, or
        // ask for a range that does not fit them.
        if self.has_digest {
            for name in DIGESTS {
                headers.remove(name);
            }
        }
        headers.remove(CONTENT_LENGTH);
        headers.remove(ACCEPT_RANGES);
        state.etags.mark(headers);

        // WebMCP needs the origin to have an agent cluster of its own. A site's `?0` stays, since
        // its pages may rely on `document.domain`.
        headers
            .entry(ORIGIN_AGENT_CLUSTER)
            .or_insert(HeaderValue::from_static("?1"));
        for token in &state.config.browser.origin_trial_tokens {
            if let Ok(token) = HeaderValue::from_str(token.trim()) {
                headers.append(ORIGIN_TRIAL, token);
            }
        }
        for warning in self.warnings {
            state.warnings.once(warning, path);
        }
    }
}
