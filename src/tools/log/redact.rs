//! Taking what is personal out of logged arguments, and bounding their size.

use std::sync::LazyLock;

use regex::Regex;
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

/// `also` has the owner's further names of personal values.
pub(super) fn redacted(arguments: &Value, also: &[String]) -> Value {
    let mut values_left = MOST_VALUES;
    redact(arguments, also, &mut values_left)
}

fn redact(value: &Value, also: &[String], values_left: &mut usize) -> Value {
    *values_left = values_left.saturating_sub(1);
    match value {
        Value::String(text) => {
            shortened(&PERSONAL_TEXT.replace_all(text, REDACTED), LONGEST_TEXT).into()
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
    fn huge_arguments_make_a_short_line() {
        let arguments = json!({"list": vec!["x".repeat(1000); 1000]});
        assert!(redacted(&arguments, &[]).to_string().len() < 10_000);
    }
}
