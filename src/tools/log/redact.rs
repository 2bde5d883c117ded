//! Taking what is personal out of logged arguments, and bounding their size.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Map, Value};

use crate::tools::budget::shortened;

const REDACTED: &str = "[redacted]";
const LONGEST_TEXT: usize = 200;
const LONGEST_NAME: usize = 60;
/// Values kept of one call's arguments, at any depth.
const MOST_VALUES: usize = 40;

/// Names of personal values. The short ones count only as whole words, since `hotel` holds `tel`.
static PERSONAL_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let parts = "name|mail|phone|mobile|address|street|postcode|postal|birth|passw|passport|\
                 secret|token|card|iban|account|session|author_?iz";
    let words = "tel|fax|zip|dob|ssn|cvv|cvc|cc|pin|otp|pwd|pass|key|user|login";
    Regex::new(&format!("{parts}|(^|[^a-z])({words})([^a-z]|$)")).expect("a valid expression")
});

/// Mail addresses, and runs of digits as long as a phone or card number, under any name.
static PERSONAL_TEXT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"[^ \t\r\n@/=&]+(@|%40)[^ \t\r\n@/&]+\.[a-zA-Z]{2,}|\+?[0-9]([ ().-]{0,2}[0-9]){8,}",
    )
    .expect("a valid expression")
});

/// A query or an anchor with named values, up to the end of the word.
static QUERY_IN_TEXT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[?#][^\s?#=]+=\S*").expect("a valid expression"));

/// `also` has the owner's further names of personal values.
pub(super) fn redacted(arguments: &Value, also: &[String]) -> Value {
    let mut values_left = MOST_VALUES;
    redact(arguments, also, &mut values_left)
}

fn redact(value: &Value, also: &[String], values_left: &mut usize) -> Value {
    *values_left = values_left.saturating_sub(1);
    match value {
        Value::String(text) => {
            let text = without_query_values(text);
            shortened(&PERSONAL_TEXT.replace_all(&text, REDACTED), LONGEST_TEXT).into()
        }
        Value::Array(values) => {
            let mut kept = Vec::new();
            for value in values {
                if *values_left == 0 {
                    break;
                }
                kept.push(redact(value, also, values_left));
            }
            kept.into()
        }
        Value::Object(fields) => {
            let placeholder = Value::from(REDACTED);
            let mut kept = Map::new();
            for (name, value) in fields {
                if *values_left == 0 {
                    break;
                }
                let value = if is_personal(name, also) {
                    &placeholder
                } else {
                    value
                };
                kept.insert(
                    shortened(name, LONGEST_NAME),
                    redact(value, also, values_left),
                );
            }
            kept.into()
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => value.clone(),
    }
}

/// Takes every value out of an address's query, whatever its name: a secret may be under `t`, `k`
/// or `code` as well as `token`.
fn without_query_values(text: &str) -> String {
    let is_address = ["/", "http://", "https://"]
        .iter()
        .any(|start| text.trim_start().starts_with(start));
    if is_address {
        return without_values(text);
    }
    let redact = |query: &Captures<'_>| without_values(&query[0]);
    QUERY_IN_TEXT.replace_all(text, redact).into_owned()
}

/// Also covers a path's `;jsessionid=…`, and an anchor such as `#access_token=…`.
fn without_values(address: &str) -> String {
    let (address, anchor) = split_before(address, '#');
    let (path, query) = split_before(address, '?');
    let (path, path_parameters) = split_before(path, ';');
    let mut kept = path.to_owned();
    push_names(path_parameters, &mut kept);
    push_names(query, &mut kept);
    if anchor.contains(['=', '?']) {
        let (route, route_query) = split_before(anchor, '?');
        if route.contains('=') {
            push_names(anchor, &mut kept);
        } else {
            kept.push_str(route);
            push_names(route_query, &mut kept);
        }
    } else {
        kept.push_str(anchor);
    }
    kept
}

fn split_before(text: &str, mark: char) -> (&str, &str) {
    text.split_at(text.find(mark).unwrap_or(text.len()))
}

/// `parameters` is empty, or starts with the mark that opens them.
fn push_names(parameters: &str, kept: &mut String) {
    let Some((mark, list)) = parameters.split_at_checked(1) else {
        return;
    };
    for (position, parameter) in list.split('&').enumerate() {
        kept.push_str(if position == 0 { mark } else { "&" });
        // Take a parameter for a bare token unless a value follows its name: `=` also pads Base64.
        if let Some((name, _)) = parameter.trim_end_matches('=').split_once('=') {
            kept.extend([name, "="]);
        }
        kept.push_str(REDACTED);
    }
}

fn is_personal(name: &str, also: &[String]) -> bool {
    PERSONAL_NAME.is_match(&name.to_lowercase())
        || also.iter().any(|other| other.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn personal_names_and_values_go_and_the_rest_stays() {
        let arguments = json!({
            "firstName": "A", "user[tel]": 5, "Message": "hi", "to": [{"e-mail": "x"}],
            "query": "jobs for a@b.example or +44 20 7946 0000", "posted_after": "2026-01-02", "hotel": "Ritz", "min_salary": 100000,
        });
        let expected = json!({
            "firstName": REDACTED, "user[tel]": REDACTED, "Message": REDACTED, "to": [{"e-mail": REDACTED}],
            "query": "jobs for [redacted] or [redacted]", "posted_after": "2026-01-02", "hotel": "Ritz", "min_salary": 100000,
        });
        assert_eq!(redacted(&arguments, &["message".into()]), expected);
    }

    #[test]
    fn each_value_of_a_filter_is_redacted() {
        let arguments = json!({"author": ["Ann", "a@b.example"], "username": ["ann", "bo"]});
        let expected = json!({"author": ["Ann", REDACTED], "username": REDACTED});
        assert_eq!(redacted(&arguments, &[]), expected);
    }

    #[test]
    fn an_address_keeps_its_names_and_loses_its_values() {
        for (written, expected) in [
            ("/reset?token=abc&password=x y", "/reset?token=_&password=_"),
            (
                "https://a.example/in?k=1#part",
                "https://a.example/in?k=_#part",
            ),
            ("/confirm?c2VjcmV0==", "/confirm?_"),
            ("/a;jsessionid=1f?page=2", "/a;jsessionid=_?page=_"),
            ("/back#access_token=abc&x=1", "/back#access_token=_&x=_"),
            ("/#/reset?code=abc", "/#/reset?code=_"),
            ("open reset?t=abc now", "open reset?t=_ now"),
            ("/docs/a#usage", "/docs/a#usage"),
            ("is a=b in C#? why", "is a=b in C#? why"),
        ] {
            let expected = expected
                .replace("=_", "=[redacted]")
                .replace("?_", "?[redacted]");
            assert_eq!(redacted(&json!(written), &[]), expected);
        }
    }

    #[test]
    fn huge_arguments_make_a_short_line() {
        let arguments = json!({"list": vec!["x".repeat(1000); 1000]});
        assert!(redacted(&arguments, &[]).to_string().len() < 10_000);
    }
}
