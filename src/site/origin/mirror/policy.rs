//! Making a site's Content Security Policy mean the same at our address as at its own.

use http::HeaderMap;
use http::header::{
    CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY_REPORT_ONLY, STRICT_TRANSPORT_SECURITY,
};
use url::Url;

/// We speak no HTTPS. And reports from here would reach the owner as faults of the site.
const DROPPED: [&str; 3] = ["upgrade-insecure-requests", "report-uri", "report-to"];
const HASHES: [&str; 3] = ["'sha256-", "'sha384-", "'sha512-"];
const SELF: &str = "'self'";

pub(super) fn adapt(headers: &mut HeaderMap, site: &Url) {
    headers.remove(STRICT_TRANSPORT_SECURITY);
    for (name, value) in headers.iter_mut() {
        let is_policy =
            name == CONTENT_SECURITY_POLICY || name == CONTENT_SECURITY_POLICY_REPORT_ONLY;
        if is_policy
            && let Ok(policies) = value.to_str()
            && let Ok(adapted) = adapted(policies, site).try_into()
        {
            *value = adapted;
        }
    }
}

/// Whether a script or a style in the page may be allowed only as long as no byte of it changes.
pub(super) fn has_hashes(headers: &HeaderMap) -> bool {
    let lines = headers.get_all(CONTENT_SECURITY_POLICY).iter();
    let mut policies = lines.filter_map(|line| line.to_str().ok());
    policies.any(|policy| HASHES.iter().any(|hash| policy.contains(hash)))
}

fn adapted(policies: &str, site: &Url) -> String {
    let adapt_policy = |policy: &str| {
        let directives = policy.split(';');
        let kept: Vec<String> = directives
            .filter_map(|directive| adapted_directive(directive, site))
            .collect();
        kept.join("; ")
    };
    let policies: Vec<String> = policies.split(',').map(adapt_policy).collect();
    policies.join(", ")
}

/// Where either address is allowed, both are: a page has ours, and its style sheets the site's.
fn adapted_directive(directive: &str, site: &Url) -> Option<String> {
    let mut words: Vec<&str> = directive.split_ascii_whitespace().collect();
    let (name, sources) = words.split_first()?;
    if DROPPED.iter().any(|other| name.eq_ignore_ascii_case(other)) {
        return None;
    }
    let allows_us = sources.iter().any(|word| word.eq_ignore_ascii_case(SELF));
    let allows_site = sources.iter().any(|source| names(source, site));
    let origin = site.origin().ascii_serialization();
    if allows_us {
        words.push(&origin);
    } else if allows_site {
        words.push(SELF);
    }
    Some(words.join(" "))
}

/// Whether `source` covers some of the `site`. Its port and path are not looked at.
fn names(source: &str, site: &Url) -> bool {
    let source = source.to_ascii_lowercase();
    if source.strip_suffix(':') == Some(site.scheme()) {
        return true;
    }
    let address = source.split_once("://").map_or(&*source, |(_, rest)| rest);
    let named = address.split([':', '/']).next().unwrap_or_default();
    let host = site.host_str().unwrap_or_default();
    match named.strip_prefix('*') {
        Some(ending) => host.ends_with(ending),
        None => named == host,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_allows_the_site_allows_us_and_nothing_else_does() {
        let site = "https://www.shop.example".parse().unwrap();
        for (theirs, ours) in [
            ("default-src https:", "default-src https: 'self'"),
            ("img-src *.shop.example", "img-src *.shop.example 'self'"),
            (
                "script-src https://www.shop.example/js/; upgrade-insecure-requests",
                "script-src https://www.shop.example/js/ 'self'",
            ),
            (
                "font-src 'self'; report-uri /r, img-src 'none'",
                "font-src 'self' https://www.shop.example, img-src 'none'",
            ),
            ("img-src cdn.example data:", "img-src cdn.example data:"),
        ] {
            assert_eq!(adapted(theirs, &site), ours);
        }
    }
}
