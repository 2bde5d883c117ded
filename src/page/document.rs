//! Bytes to a parsed document, by the HTML rules for encodings and within the owner's limits.

use std::cell::RefCell;
use std::collections::HashSet;

use dom_query::{Document, NodeId};
use encoding_rs::{Encoding, UTF_8};
use html5ever::tendril::TendrilSink;
use html5ever::tree_builder::{Tracer, TreeBuilderOpts};
use html5ever::{ParseOpts, Parser, TokenizerResult};

use super::PageError;
use crate::config::Limits;

/// The parser is quadratic in depth, so it is fed this much at a time and stopped when too deep.
const CHUNK_BYTES: usize = 4096;
/// While parsing, allow this many levels too many: the parser also holds a few nodes that are not
/// levels. The exact depth is checked on the finished tree.
const DEPTH_SLACK: usize = 16;

pub(super) fn parse(
    html: &[u8],
    content_type: Option<&str>,
    limits: &Limits,
) -> Result<Document, PageError> {
    if html.len() > limits.page_bytes {
        return Err(PageError::TooLarge(limits.page_bytes));
    }
    let declared = match Encoding::for_bom(html) {
        Some((encoding, _)) => Some(encoding),
        None => content_type.and_then(encoding_in_header),
    };
    parse_as(html, declared, limits.page_depth)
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
    max_depth: usize,
) -> Result<Document, PageError> {
    let (text, _) = declared.unwrap_or(UTF_8).decode_with_bom_removal(html);
    let parser = new_parser();
    let mut fed = 0;
    while fed < text.len() {
        let end = text.ceil_char_boundary(fed + CHUNK_BYTES);
        parser.input_buffer.push_back(text[fed..end].into());
        fed = end;
        loop {
            match parser.tokenizer.feed(&parser.input_buffer) {
                TokenizerResult::Done => break,
                TokenizerResult::EncodingIndicator(label) if declared.is_none() => {
                    declared = Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding);
                    if declared.is_some_and(|encoding| encoding != UTF_8) {
                        return parse_as(html, declared, max_depth);
                    }
                }
                _ => {}
            }
        }
        if is_too_deep(&parser, fed, max_depth) {
            return Err(PageError::TooDeep(max_depth));
        }
    }
    Ok(parser.finish())
}

/// Scripting is off, so that what is in `<noscript>` is parsed as elements and not as text.
fn new_parser() -> Parser<Document> {
    let options = ParseOpts {
        tree_builder: TreeBuilderOpts {
            scripting_enabled: false,
            ..TreeBuilderOpts::default()
        },
        ..ParseOpts::default()
    };
    html5ever::parse_document(Document::default(), options)
}

fn is_too_deep(parser: &Parser<Document>, bytes_fed: usize, max_depth: usize) -> bool {
    let builder = &parser.tokenizer.sink;
    let open = OpenElements::default();
    builder.trace_handles(&open);
    // Also refuse a page with more nodes than bytes: the parser copies unclosed formatting tags
    // into every later block, which can multiply a page without bound.
    let is_multiplying = builder.sink.tree.len() > bytes_fed + CHUNK_BYTES;
    is_multiplying || open.0.borrow().len() > max_depth.saturating_add(DEPTH_SLACK)
}

#[derive(Default)]
struct OpenElements(RefCell<HashSet<NodeId>>);

impl Tracer for OpenElements {
    type Handle = NodeId;

    fn trace_handle(&self, node: &NodeId) {
        self.0.borrow_mut().insert(*node);
    }
}
