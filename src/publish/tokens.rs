//! Just enough of HTML's tokenizer to walk a page's head, on bytes in any ASCII-compatible
//! encoding.
//!
//! No general rewriter is used: this runs for every page view, where one would cost more than all
//! the rest of proxying.

use std::ops::Range;

use memchr::{memchr, memchr2};

pub(super) const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
/// Elements whose content is text up to their end tag. `noscript` is one wherever scripts run.
const RAW_TEXT: [&[u8]; 5] = [b"script", b"style", b"title", b"noscript", b"noframes"];

#[derive(Debug)]
pub(super) enum Token<'a> {
    /// White space or a comment.
    Blank,
    Doctype,
    /// A start tag; for a raw text element, all of the element.
    Start(&'a [u8]),
    End(&'a [u8]),
    Text,
}

/// The token that `html` starts with and its length, or `None` if it is not complete yet.
pub(super) fn next(html: &[u8]) -> Option<(Token<'_>, usize)> {
    match html {
        // The start of a tag or of a byte order mark.
        [] | [b'<'] | [b'<', b'/'] | [0xEF] | [0xEF, 0xBB] => None,
        [first, ..] if first.is_ascii_whitespace() => {
            Some((Token::Blank, html.len() - html.trim_ascii_start().len()))
        }
        [0xEF, 0xBB, 0xBF, ..] => Some((Token::Blank, BYTE_ORDER_MARK.len())),
        [b'<', b'!', b'-', b'-', ..] => Some((Token::Blank, comment_length(html)?)),
        [b'<', letter, ..] if letter.is_ascii_alphabetic() => {
            let (name, mut length) = tag(html, "<".len())?;
            if let Some(raw) = RAW_TEXT.iter().find(|raw| raw.eq_ignore_ascii_case(name)) {
                length += raw_text_length(&html[length..], raw)?;
                let (_, end_tag_length) = tag(&html[length..], "</".len())?;
                length += end_tag_length;
            }
            Some((Token::Start(name), length))
        }
        [b'<', b'/', letter, ..] if letter.is_ascii_alphabetic() => {
            tag(html, "</".len()).map(|(name, length)| (Token::End(name), length))
        }
        // Apart from the doctype, browsers read all of these as comments.
        [b'<', b'!' | b'?' | b'/', ..] => {
            let token = if starts_with(html, b"<!doctype") {
                Token::Doctype
            } else {
                Token::Blank
            };
            Some((token, memchr(b'>', html)? + 1))
        }
        _ => Some((
            Token::Text,
            memchr(b'<', &html[1..]).map_or(html.len(), |at| at + 1),
        )),
    }
}

/// Where the value of the first attribute called `name` lies in the start tag `html`, without its
/// quotes.
pub(super) fn attribute(html: &[u8], name: &[u8]) -> Option<Range<usize>> {
    let mut at = html.iter().position(|byte| ends_name(*byte))?;
    loop {
        let TagPart::Attribute { name: found, value } = next_part(html, &mut at)? else {
            return None;
        };
        if html[found].eq_ignore_ascii_case(name) {
            return Some(value);
        }
    }
}

enum TagPart {
    Attribute {
        name: Range<usize>,
        value: Range<usize>,
    },
    Close,
}

/// The name and length of the tag that `html` starts with.
fn tag(html: &[u8], name_start: usize) -> Option<(&[u8], usize)> {
    let mut at = find(html, name_start, ends_name)?;
    let name = &html[name_start..at];
    while let Some(length) = plain_attribute_length(&html[at..]) {
        at += length;
    }
    match html[at..] {
        [b'>', ..] => at += 1,
        [b' ', b'/', b'>', ..] => at += 3,
        _ => while let TagPart::Attribute { .. } = next_part(html, &mut at)? {},
    }
    Some((name, at))
}

/// A shortcut for ` name="value"`, which nearly all attributes look like.
fn plain_attribute_length(html: &[u8]) -> Option<usize> {
    let name_length = html
        .strip_prefix(b" ")?
        .iter()
        .position(|byte| !matches!(byte, b'a'..=b'z' | b'-'))?;
    if name_length == 0 {
        return None;
    }
    let value = html[1 + name_length..].strip_prefix(b"=\"")?;
    Some(html.len() - value.len() + memchr(b'"', value)? + 1)
}

/// Moves `at` past the next attribute, or past the end of the tag.
fn next_part(html: &[u8], at: &mut usize) -> Option<TagPart> {
    let start = find(html, *at, |byte| {
        byte != b'/' && !byte.is_ascii_whitespace()
    })?;
    if html[start] == b'>' {
        *at = start + 1;
        return Some(TagPart::Close);
    }
    let name = start..find(html, start + 1, |byte| byte == b'=' || ends_name(byte))?;
    *at = find(html, name.end, |byte| !byte.is_ascii_whitespace())?;
    if html[*at] != b'=' {
        return Some(TagPart::Attribute {
            name,
            value: *at..*at,
        });
    }
    let start = find(html, *at + 1, |byte| !byte.is_ascii_whitespace())?;
    let value = if let quote @ (b'"' | b'\'') = html[start] {
        *at = start + 2 + memchr(quote, &html[start + 1..])?;
        start + 1..*at - 1
    } else {
        *at = find(html, start, |byte| {
            byte == b'>' || byte.is_ascii_whitespace()
        })?;
        start..*at
    };
    Some(TagPart::Attribute { name, value })
}

fn comment_length(html: &[u8]) -> Option<usize> {
    // Let `-->` share the dashes of `<!--`, but not `--!>`: `<!-->` is a whole comment, and
    // `<!--!>` is not.
    let closes = |end: &usize| html[2..*end].ends_with(b"-->") || html[4..*end].ends_with(b"--!>");
    memchr::memchr_iter(b'>', html)
        .map(|at| at + 1)
        .find(closes)
}

/// The distance to the end tag of `name`. In a script, `<!--` followed by `<script` hides the next
/// end tag, and stopping there would put our tag inside the script.
fn raw_text_length(text: &[u8], name: &[u8]) -> Option<usize> {
    let is_tag = |rest: &[u8]| {
        starts_with(rest, name) && rest.get(name.len()).is_some_and(|byte| ends_name(*byte))
    };
    let mut in_comment = false;
    let mut is_hidden = false;
    let mut at = 0;
    loop {
        at += if in_comment {
            memchr2(b'<', b'>', &text[at..])?
        } else {
            memchr(b'<', &text[at..])?
        };
        match &text[at..] {
            [b'>', ..] if text[..at].ends_with(b"--") => {
                in_comment = false;
                is_hidden = false;
            }
            [b'<', b'/', rest @ ..] if is_tag(rest) && !is_hidden => return Some(at),
            [b'<', b'/', rest @ ..] if is_tag(rest) => is_hidden = false,
            [b'<', b'!', b'-', b'-', ..] => in_comment = name == b"script",
            [b'<', rest @ ..] if in_comment && is_tag(rest) => is_hidden = true,
            _ => {}
        }
        at += 1;
    }
}

fn find(html: &[u8], from: usize, wanted: impl Fn(u8) -> bool) -> Option<usize> {
    html[from..]
        .iter()
        .position(|byte| wanted(*byte))
        .map(|offset| from + offset)
}

fn ends_name(byte: u8) -> bool {
    byte == b'>' || byte == b'/' || byte.is_ascii_whitespace()
}

fn starts_with(text: &[u8], start: &[u8]) -> bool {
    text.get(..start.len())
        .is_some_and(|front| front.eq_ignore_ascii_case(start))
}
