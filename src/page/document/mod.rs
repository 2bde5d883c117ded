//! Bytes to a parsed document, by the HTML rules for encodings and within the owner's limits.

mod attributes;
mod guard;
mod streamed;

use dom_query::Document;
use encoding_rs::{Encoding, UTF_8};
use html5ever::TokenizerResult;
use html5ever::tokenizer::{BufferQueue, Tokenizer, TokenizerOpts};

use super::PageError;
use super::budget::Budget;
use crate::config::Limits;
use guard::Guard;

/// The parser is quadratic in depth, so it is fed this much at a time and stopped when too deep.
const CHUNK_BYTES: usize = 4096;

pub(super) fn parse(
    html: &[u8],
    content_type: Option<&str>,
    limits: &Limits,
    budget: &Budget,
) -> Result<Document, PageError> {
    if html.len() > limits.page_bytes {
        return Err(PageError::TooLarge(limits.page_bytes));
    }
    let declared = match Encoding::for_bom(html) {
        Some((encoding, _)) => Some(encoding),
        None => content_type.and_then(encoding_in_header),
    };
    parse_as(html, declared, limits, budget)
}

fn encoding_in_header(content_type: &str) -> Option<&'static Encoding> {
    let media_type = content_type.parse::<mime::Mime>().ok()?;
    let charset = media_type.get_param(mime::CHARSET)?;
    Encoding::for_label(charset.as_str().as_bytes())
}

/// With no `declared` encoding, reads UTF-8 until a `<meta>` names another, and then starts again.
fn parse_as(
    html: &[u8],
    mut declared: Option<&'static Encoding>,
    limits: &Limits,
    budget: &Budget,
) -> Result<Document, PageError> {
    let (text, _) = declared.unwrap_or(UTF_8).decode_with_bom_removal(html);
    let guard = Guard::new(html.len(), limits, budget);
    let tokenizer = Tokenizer::new(guard, TokenizerOpts::default());
    let input = BufferQueue::default();
    let mut has_counted_attributes = false;
    let mut fed = 0;
    while fed < text.len() {
        let end = text.ceil_char_boundary(fed + CHUNK_BYTES);
        input.push_back(text[fed..end].into());
        fed = end;
        loop {
            match tokenizer.feed(&input) {
                TokenizerResult::Done => break,
                TokenizerResult::EncodingIndicator(label) if declared.is_none() => {
                    declared = Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding);
                    if declared.is_some_and(|encoding| encoding != UTF_8) {
                        return parse_as(html, declared, limits, budget);
                    }
                }
                _ => {}
            }
        }
        tokenizer.sink.check()?;
        // Count attributes ahead only once a token is longer than a chunk: most pages have none.
        if !tokenizer.sink.take_progress() && !has_counted_attributes {
            has_counted_attributes = true;
            if attributes::has_crowded_tag(&text) {
                return Err(PageError::TooManyAttributes(attributes::MAX_ATTRIBUTES));
            }
        }
    }
    tokenizer.end();
    let document = tokenizer.sink.finish()?;
    streamed::assemble(&document, &text);
    Ok(document)
}
