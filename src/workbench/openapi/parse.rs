//! From bytes to data, for JSON and YAML, within limits.

use serde_json::Value;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::options::{DuplicateKeyPolicy, NonFiniteFloatPolicy};

/// Less than the JSON library's fixed 128, since each level of YAML takes far more of the stack.
const DEEPEST_YAML: usize = 64;
/// What aliases may add to a document, in values and in bytes of text.
const MOST_REPEATED_VALUES: usize = 1_000_000;
const MOST_REPEATED_BYTES: usize = 64 << 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ParseError {
    #[error("it is empty")]
    Empty,
    #[error("it is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8")]
    Encoding,
    #[error("it is an HTML or XML page; give the JSON or YAML document that such a page shows")]
    Markup,
    #[error("it is nested more than 128 levels deep as JSON, or {DEEPEST_YAML} as YAML")]
    TooDeep,
    #[error("its YAML aliases repeat too much: over a million values, or 64 MiB of text")]
    TooManyRepeats,
    #[error("it is not valid JSON: {0}")]
    Json(serde_json::Error),
    #[error("it is not valid YAML: {0}")]
    Yaml(String),
}

pub(super) fn parse(bytes: &[u8]) -> Result<Value, ParseError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed || text.contains('\0') {
        return Err(ParseError::Encoding);
    }
    match text.trim_start().chars().next() {
        None => Err(ParseError::Empty),
        Some('<') => Err(ParseError::Markup),
        Some('{' | '[') => json(&text),
        Some(_) => yaml(&text),
    }
}

fn json(text: &str) -> Result<Value, ParseError> {
    match serde_json::from_str(text) {
        Ok(data) => Ok(data),
        Err(error) if is_about_nesting(&error) => Err(ParseError::TooDeep),
        Err(error) if error.is_eof() => Err(ParseError::Json(error)),
        // Try YAML too: its flow style also starts with a brace.
        Err(error) => yaml(text).map_err(|_| ParseError::Json(error)),
    }
}

fn yaml(text: &str) -> Result<Value, ParseError> {
    // Lift the limits on what is written out, which the document's size already bounds.
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: DEEPEST_YAML,
            max_total_scalar_bytes: text.len() + MOST_REPEATED_BYTES,
            max_events: usize::MAX,
            max_nodes: usize::MAX,
            max_aliases: usize::MAX,
            max_anchors: usize::MAX,
            max_merge_keys: usize::MAX,
            enforce_alias_anchor_ratio: false,
        },
        alias_limits: serde_saphyr::alias_limits! {
            max_total_replayed_events: MOST_REPEATED_VALUES,
        },
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        // Keep `NO`, `on` and `007` as text, since they are values of an `enum`.
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| explain(&error))
}

fn explain(error: &serde_saphyr::Error) -> ParseError {
    use serde_saphyr::Error;
    match error {
        Error::AliasError { error, .. } => explain(error),
        Error::Budget {
            breach: BudgetBreach::Depth { .. },
            ..
        } => ParseError::TooDeep,
        Error::Budget { .. } | Error::AliasReplayLimitExceeded { .. } => ParseError::TooManyRepeats,
        _ if is_about_nesting(error) => ParseError::TooDeep,
        _ => ParseError::Yaml(error.to_string()),
    }
}

/// Goes by the message, since neither library has a kind of error for this.
fn is_about_nesting(error: &impl ToString) -> bool {
    error.to_string().starts_with("recursion limit")
}
