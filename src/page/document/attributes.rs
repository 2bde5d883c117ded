//! Finding a tag with too many attributes before the tokenizer has read it.
//!
//! The tokenizer compares each attribute with all before it, and shows a tag only at its end, which
//! is too late. This reads just enough of HTML to count them. Where it goes astray, as in a
//! `<style>` within `<svg>`, it misses a tag, and the page's time runs out instead.

use memchr::{memchr, memmem};

pub(super) const MAX_ATTRIBUTES: usize = 1000;

/// Elements whose content is text, even where it looks like tags.
const TEXT_ELEMENTS: [&str; 8] = [
    "script", "style", "textarea", "title", "xmp", "iframe", "noembed", "noframes",
];

pub(super) fn has_crowded_tag(html: &str) -> bool {
    let mut rest = html.as_bytes();
    while let Some(start) = memchr(b'<', rest) {
        rest = &rest[start + 1..];
        if rest.starts_with(b"!--") {
            rest = after(rest, b"-->");
            continue;
        }
        if rest.starts_with(b"![CDATA[") {
            rest = after(rest, b"]]>");
            continue;
        }
        let tag = rest.strip_prefix(b"/").unwrap_or(rest);
        if !tag.first().is_some_and(u8::is_ascii_alphabetic) {
            continue;
        }
        let is_start_tag = tag.len() == rest.len();
        let attributes = skip_until(tag, ends_name);
        let name = &tag[..tag.len() - attributes.len()];
        let Some(following) = after_attributes(attributes) else {
            return true;
        };
        rest = following;
        if is_start_tag && holds_text(name) {
            rest = at_end_tag(rest, name);
        }
    }
    false
}

/// What follows a tag's attributes, or `None` if there are too many.
fn after_attributes(mut rest: &[u8]) -> Option<&[u8]> {
    for _ in 0..=MAX_ATTRIBUTES {
        rest = skip_until(rest, |byte| !byte.is_ascii_whitespace() && byte != b'/');
        if matches!(rest.first(), None | Some(b'>')) {
            return Some(rest);
        }
        rest = skip_until(&rest[1..], |byte| ends_name(byte) || byte == b'=');
        if let Some(value) = rest.trim_ascii_start().strip_prefix(b"=") {
            rest = after_value(value.trim_ascii_start());
        }
    }
    None
}

fn after_value(value: &[u8]) -> &[u8] {
    match value {
        [quote @ (b'"' | b'\''), quoted @ ..] => after(quoted, &[*quote]),
        _ => skip_until(value, |byte| byte.is_ascii_whitespace() || byte == b'>'),
    }
}

fn holds_text(name: &[u8]) -> bool {
    TEXT_ELEMENTS
        .iter()
        .any(|element| name.eq_ignore_ascii_case(element.as_bytes()))
}

fn at_end_tag<'a>(text: &'a [u8], name: &[u8]) -> &'a [u8] {
    let is_end_tag = |&start: &usize| {
        let written = text[start + "</".len()..].get(..name.len());
        written.is_some_and(|written| written.eq_ignore_ascii_case(name))
    };
    let start = memmem::find_iter(text, b"</").find(is_end_tag);
    &text[start.unwrap_or(text.len())..]
}

fn ends_name(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b'/' | b'>')
}

fn skip_until(text: &[u8], is_end: impl Fn(u8) -> bool) -> &[u8] {
    let end = text.iter().position(|&byte| is_end(byte));
    &text[end.unwrap_or(text.len())..]
}

fn after<'a>(text: &'a [u8], end: &[u8]) -> &'a [u8] {
    match memmem::find(text, end) {
        Some(start) => &text[start + end.len()..],
        None => &[],
    }
}
