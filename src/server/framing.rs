//! Under `dev`, letting the lab show a site that forbids frames. Other origins stay forbidden.

use http::header::{CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY_REPORT_ONLY, X_FRAME_OPTIONS};
use http::{HeaderMap, HeaderValue};

pub(super) fn allow_own_origin(headers: &mut HeaderMap) {
    if headers.contains_key(X_FRAME_OPTIONS) {
        headers.insert(X_FRAME_OPTIONS, HeaderValue::from_static("SAMEORIGIN"));
    }
    for (name, value) in headers.iter_mut() {
        if (name == CONTENT_SECURITY_POLICY || name == CONTENT_SECURITY_POLICY_REPORT_ONLY)
            && let Ok(policies) = value.to_str()
            && let Ok(amended) = policies
                .split_inclusive([';', ','])
                .map(with_self)
                .collect::<String>()
                .try_into()
        {
            *value = amended;
        }
    }
}

/// `directive` keeps the mark that ends it.
fn with_self(directive: &str) -> String {
    let text = directive.trim_end_matches([';', ',']);
    let mut words = text.split_ascii_whitespace();
    if !words
        .next()
        .is_some_and(|name| name.eq_ignore_ascii_case("frame-ancestors"))
    {
        return directive.into();
    }
    let others = words.filter(|source| {
        !["'none'", "'self'"]
            .iter()
            .any(|word| source.eq_ignore_ascii_case(word))
    });
    let sources: String = others.map(|source| format!(" {source}")).collect();
    format!(
        "{}frame-ancestors 'self'{sources}{}",
        &text[..text.len() - text.trim_start().len()],
        &directive[text.len()..]
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_frame_ancestors_changes() {
        let mut headers = HeaderMap::new();
        let policies = "img-src 'none'; Frame-Ancestors 'NONE';script-src a, frame-ancestors https://a.example";
        headers.insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(policies));
        allow_own_origin(&mut headers);
        let expected = "img-src 'none'; frame-ancestors 'self';script-src a, frame-ancestors 'self' https://a.example";
        assert_eq!(headers[CONTENT_SECURITY_POLICY], expected);
        assert!(!headers.contains_key(X_FRAME_OPTIONS));
    }
}
