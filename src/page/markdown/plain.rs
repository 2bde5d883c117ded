//! Markdown back to the words that a reader sees.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// The words that a reader sees in Markdown that [`crate::page::Page::parse`] wrote: no markup, no
/// link targets. Each block is on a line of its own.
pub(crate) fn plain_text(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let mut text = String::with_capacity(markdown.len());
    for event in Parser::new_ext(markdown, options) {
        match event {
            Event::Text(words)
            | Event::Code(words)
            | Event::Html(words)
            | Event::InlineHtml(words) => text.push_str(&words),
            Event::Start(Tag::TableCell) => {}
            Event::End(TagEnd::TableCell) => {
                if !text.ends_with('\n') {
                    separate(&mut text, ' ');
                }
            }
            Event::Start(tag) if is_inline(tag.to_end()) => {}
            Event::End(tag) if is_inline(tag) => {}
            _ => separate(&mut text, '\n'),
        }
    }
    text.truncate(text.trim_end().len());
    text
}

fn is_inline(tag: TagEnd) -> bool {
    matches!(
        tag,
        TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image
    )
}

/// Ends `text` with `gap` in place of any white space, unless there is no text yet.
fn separate(text: &mut String, gap: char) {
    text.truncate(text.trim_end().len());
    if !text.is_empty() {
        text.push(gap);
    }
}
