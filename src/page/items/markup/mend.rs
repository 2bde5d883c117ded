//! Repairs the damage that templates do to JSON-LD. It never invents what is missing: a block
//! that was cut short stays broken, since its last value may be cut too.

use std::ops::Range;

use serde_json::Value as Json;

/// The length of `u00e9`: a Unicode escape without its backslash.
const UNICODE_ESCAPE: usize = 5;
const HIGH_SURROGATES: Range<u16> = 0xD800..0xDC00;
const LOW_SURROGATES: Range<u16> = 0xDC00..0xE000;

/// The block's value: as it is if it is valid, else mended. The error is that of the original.
pub(crate) fn parse(block: &str) -> Result<Json, serde_json::Error> {
    if block.trim().is_empty() {
        return Ok(Json::Null);
    }
    serde_json::from_str(block).or_else(|error| {
        let mended = mend(block);
        // Read a series of values, since some templates print several in one block.
        let values: Result<Vec<Json>, _> = serde_json::Deserializer::from_str(&mended)
            .into_iter()
            .collect();
        match values {
            Ok(mut values) if values.len() == 1 => Ok(values.remove(0)),
            Ok(values) if !values.is_empty() => Ok(Json::Array(values)),
            _ => Err(error),
        }
    })
}

/// `block` without wrappers, comments and stray punctuation, and with its strings escaped.
pub(crate) fn mend(block: &str) -> String {
    let escaped_throughout = block
        .find('&')
        .is_some_and(|entity| block.find('"').is_none_or(|quote| entity < quote));
    let block = if escaped_throughout {
        html_escape::decode_html_entities(block)
    } else {
        block.into()
    };
    let mut mended = String::with_capacity(block.len());
    let mut rest = &*block;
    let mut depth = 0_usize;
    // Write commas only between two values, which drops stray ones and adds forgotten ones.
    let mut after_value = false;
    let mut after_comma = false;
    while let Some(next) = rest.chars().next() {
        if let Some(after) = skip_filler(rest, depth) {
            rest = after;
            continue;
        }
        rest = &rest[next.len_utf8()..];
        match next {
            '}' | ']' if depth > 0 => {
                mended.push(next);
                depth -= 1;
                after_value = depth > 0;
            }
            '{' | '[' => {
                if after_value {
                    mended.push(',');
                }
                mended.push(next);
                depth += 1;
                after_value = false;
            }
            // Give up on a key outside all braces: one brace is too many, and any could be it.
            '"' if depth == 0 => return block.to_string(),
            _ if depth == 0 => {}
            ',' => {
                if mended.ends_with(':') {
                    mended.push_str("null");
                    after_value = true;
                }
                after_comma = true;
                continue;
            }
            ':' => {
                mended.push(':');
                after_value = false;
            }
            '"' | '\'' => {
                if after_value {
                    mended.push(',');
                }
                rest = copy_string(rest, next, &mut mended);
                after_value = true;
            }
            _ => {
                // Add no comma between two bare words: `1 299` is one broken value, and not two.
                if after_value {
                    mended.push(if after_comma { ',' } else { ' ' });
                }
                let end = rest
                    .find(|c: char| c.is_whitespace() || ",:{}[]\"".contains(c))
                    .unwrap_or(rest.len());
                mended.push(next);
                mended.push_str(&rest[..end]);
                rest = &rest[end..];
                after_value = true;
            }
        }
        after_comma = false;
    }
    mended
}

/// What follows the space, comment or wrapper that `text` starts with.
fn skip_filler(text: &str, depth: usize) -> Option<&str> {
    if let Some(comment) = text.strip_prefix("/*") {
        return Some(comment.split_once("*/").map_or("", |(_, after)| after));
    }
    if depth > 0
        && let Some(comment) = text.strip_prefix("//")
    {
        return Some(comment.split_once('\n').map_or("", |(_, after)| after));
    }
    text.strip_prefix("<![CDATA[")
        .or_else(|| text.strip_prefix(char::is_whitespace))
}

/// Copies the string whose opening `quote` came before `text`, and returns what follows it.
fn copy_string<'t>(text: &'t str, quote: char, mended: &mut String) -> &'t str {
    mended.push('"');
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        rest = &rest[next.len_utf8()..];
        if next == quote && ends_string(rest) {
            mended.push('"');
            break;
        }
        match next {
            '\\' => rest = copy_escape(rest, mended),
            '"' => mended.push_str("\\\""),
            '\0'..' ' => mended.push_str(&format!("\\u{:04x}", u32::from(next))),
            _ => mended.push(next),
        }
    }
    rest
}

/// Copies the escape whose backslash came before `text`, and returns what follows it.
fn copy_escape<'t>(text: &'t str, mended: &mut String) -> &'t str {
    let length = if starts_with_surrogate_pair(text) {
        UNICODE_ESCAPE + 1 + UNICODE_ESCAPE
    } else if let Some(unit) = code_unit(text) {
        // Drop half of an emoji, which a template leaves when it cuts a text.
        if HIGH_SURROGATES.contains(&unit) || LOW_SURROGATES.contains(&unit) {
            return &text[UNICODE_ESCAPE..];
        }
        UNICODE_ESCAPE
    } else if text.starts_with(['"', '\\', '/', 'b', 'f', 'n', 'r', 't']) {
        1
    } else {
        // Keep the backslash in `C:\dir`, and drop the needless one in `it\'s`.
        if text.starts_with(char::is_alphanumeric) {
            mended.push_str("\\\\");
        }
        return text;
    };
    mended.push('\\');
    mended.push_str(&text[..length]);
    &text[length..]
}

/// The UTF-16 code unit of the `u00e9` that `text` starts with.
fn code_unit(text: &str) -> Option<u16> {
    let digits = text.get(..UNICODE_ESCAPE)?.strip_prefix('u')?;
    if digits.starts_with('+') {
        return None;
    }
    u16::from_str_radix(digits, 16).ok()
}

fn starts_with_surrogate_pair(text: &str) -> bool {
    if !code_unit(text).is_some_and(|unit| HIGH_SURROGATES.contains(&unit)) {
        return false;
    }
    let second = text[UNICODE_ESCAPE..]
        .strip_prefix('\\')
        .and_then(code_unit);
    second.is_some_and(|unit| LOW_SURROGATES.contains(&unit))
}

/// Whether a quote before `text` closes its string, as opposed to being an unescaped `27" screen`.
fn ends_string(text: &str) -> bool {
    let after = text.trim_start();
    if let Some(after_comma) = after.strip_prefix(',') {
        return may_follow_a_comma(after_comma.trim_start());
    }
    let gap = &text[..text.len() - after.len()];
    let lacks_its_comma = after.starts_with('"') && gap.contains('\n');
    after.starts_with([':', '}', ']'])
        || lacks_its_comma
        || (!gap.is_empty() && starts_comment(after))
}

/// Whether `text` starts as JSON does, and not as the rest of a sentence.
fn may_follow_a_comma(text: &str) -> bool {
    text.starts_with(|c: char| "\"'{}[],-".contains(c) || c.is_ascii_digit())
        || ["true", "false", "null"]
            .iter()
            .any(|word| text.starts_with(word))
        || starts_comment(text)
}

fn starts_comment(text: &str) -> bool {
    text.starts_with("/*") || text.starts_with("//")
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use serde_json::json;

    use super::*;

    fn text(rng: &mut Rng, alphabet: &str) -> String {
        let alphabet: Vec<char> = alphabet.chars().collect();
        (0..rng.usize(..12))
            .map(|_| *rng.choice(&alphabet).unwrap())
            .collect()
    }

    fn value(rng: &mut Rng, depth: u8) -> Json {
        let string = |rng: &mut Rng| text(rng, "ab é😀\n\t\"'\\/*,;:{}[]<>&-");
        // An object at the top, and no deeper nesting than four levels.
        let kind = match depth {
            0 => 0,
            1..=3 => rng.u8(0..6),
            _ => rng.u8(2..6),
        };
        match kind {
            0 => (0..rng.usize(1..4))
                .map(|_| (string(rng), value(rng, depth + 1)))
                .collect(),
            1 => (0..rng.usize(..4)).map(|_| value(rng, depth + 1)).collect(),
            2 => json!(f64::from(rng.i16(..)) / 4.0),
            3 => json!(rng.bool().then_some(true)),
            _ => string(rng).into(),
        }
    }

    #[test]
    fn any_value_survives_any_wrapper() {
        let mut rng = Rng::with_seed(3);
        for _ in 0..1_000 {
            let value = value(&mut rng, 0);
            let valid = if rng.bool() {
                format!("{value:#}")
            } else {
                value.to_string()
            };
            for damaged in [
                format!("\u{FEFF}{valid};"),
                format!("{valid},"),
                format!("{},}}", &valid[..valid.len() - 1]),
                format!("<!-- {valid} -->"),
                format!("//<![CDATA[\n{valid}\n//]]>"),
                format!("/*<![CDATA[*/{valid}/*]]>*/"),
                valid.replace('&', "&amp;").replace('"', "&quot;"),
            ] {
                assert_eq!(parse(&damaged).ok().as_ref(), Some(&value), "{damaged}");
            }
        }
    }

    #[test]
    fn a_block_that_is_cut_short_is_never_completed() {
        let mut rng = Rng::with_seed(4);
        for _ in 0..1_000 {
            let valid = value(&mut rng, 0).to_string();
            let cut = &valid[..valid.floor_char_boundary(rng.usize(1..valid.len()))];
            assert!(parse(cut).is_err(), "{cut}");
        }
    }

    #[test]
    fn noise_stays_in_proportion() {
        let mut rng = Rng::with_seed(5);
        for _ in 0..5_000 {
            let noise = format!(
                "{{{}{}",
                text(&mut rng, "\"'\\ud83é{}[],:/*\n&;"),
                text(&mut rng, "\"\\ud8é0}")
            );
            assert!(mend(&noise).len() <= noise.len() * 6, "{noise}");
        }
    }

    #[test]
    fn damaged_strings_keep_their_text() {
        for (damaged, expected) in [
            ("{\"a\": \"one\r\ntwo\"}", "one\r\ntwo"),
            (r#"{"a": "it\'s 5\% of C:\dir"}"#, r"it's 5% of C:\dir"),
            (
                r#"{"a": "a 27" screen, "new", boxed"}"#,
                r#"a 27" screen, "new", boxed"#,
            ),
            (r#"{"a": "cut \ud83d", "b": "\ud83d\ude00"}"#, "cut "),
            ("{'a': 'x' // note\n, \"b\": , \"c\": 1}", "x"),
            ("{\"a\": \"x\"\n \"b\": 1}", "x"),
        ] {
            assert_eq!(parse(damaged).unwrap()["a"], expected, "{damaged}");
        }
    }

    #[test]
    fn damage_that_would_change_a_value_is_not_mended() {
        for broken in [
            r#"{"price": 39,99}"#,
            r#"{"price": 1 299}"#,
            r#"{"a": {"b": 1}}, "price": 5}"#,
            "none",
        ] {
            assert!(parse(broken).is_err(), "{broken}");
        }
    }
}
