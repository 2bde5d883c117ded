//! Under `dev`, letting the lab show a site that forbids frames. Other origins stay forbidden.

use http::header::{CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY_REPORT_ONLY, X_FRAME_OPTIONS};
use http::{HeaderMap, HeaderValue};

/// What ends a directive, and what ends a whole policy.
const SEPARATORS: [char; 2] = [';', ','];

pub(super) fn allow_own_origin(headers: &mut HeaderMap) {
    if headers.contains_key(X_FRAME_OPTIONS) {
        headers.insert(X_FRAME_OPTIONS, HeaderValue::from_static("SAMEORIGIN"));
    }
    for (name, value) in headers.iter_mut() {
        if name != CONTENT_SECURITY_POLICY && name != CONTENT_SECURITY_POLICY_REPORT_ONLY {
            continue;
        }
        let Ok(policies) = value.to_str() else {
            continue;
        };
        let amended: String = policies
            .split_inclusive(SEPARATORS)
            .map(with_self)
            .collect();
        if let Ok(amended) = amended.try_into() {
            *value = amended;
        }
    }
}

/// Adds `'self'` if `directive` is `frame-ancestors`. The space before it and the separator after
/// it stay as they are.
fn with_self(directive: &str) -> String {
    let text = directive.trim_end_matches(SEPARATORS);
    let mut words = text.split_ascii_whitespace();
    let name = words.next().unwrap_or_default();
    if !name.eq_ignore_ascii_case("frame-ancestors") {
        return directive.into();
    }
    let space = &text[..text.len() - text.trim_start().len()];
    let separator = &directive[text.len()..];
    let others: String = words
        .filter(|source| !source.eq_ignore_ascii_case("'none'"))
        .filter(|source| !source.eq_ignore_ascii_case("'self'"))
        .map(|source| format!(" {source}"))
        .collect();
    format!("{space}frame-ancestors 'self'{others}{separator}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_frame_ancestors_changes() {
        let mut headers = HeaderMap::new();
        let policies = "img-src 'none'; Frame-Ancestors 'NONE';script-src a, \
                        frame-ancestors https://a.example";
        headers.insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(policies));
        allow_own_origin(&mut headers);
        let expected = "img-src 'none'; frame-ancestors 'self';script-src a, \
                        frame-ancestors 'self' https://a.example";
        assert_eq!(headers[CONTENT_SECURITY_POLICY], expected);
        assert!(!headers.contains_key(X_FRAME_OPTIONS));
    }
}
