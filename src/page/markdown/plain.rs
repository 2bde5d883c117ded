//! Markdown back to the words that a reader sees.

use pulldown_cmark::{Event, Options, Parser, TagEnd};

/// The words that a reader sees in Markdown that [`crate::page::Page::parse`] wrote: no markup, no link targets.
/// Each block is on a line of its own.
pub(crate) fn plain_text(markdown: &str) -> String {
    let mut text = String::with_capacity(markdown.len());
    let separate = |text: &mut String, gap: char| {
        text.truncate(text.trim_end().len());
        text.extend((!text.is_empty()).then_some(gap));
    };
    for event in Parser::new_ext(
        markdown,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
    ) {
        let end = match event {
            Event::Text(words)
            | Event::Code(words)
            | Event::Html(words)
            | Event::InlineHtml(words) => {
                text.push_str(&words);
                continue;
            }
            Event::Start(tag) => Some(tag.to_end()).filter(|end| *end != TagEnd::TableCell),
            Event::End(end) => Some(end),
            _ => Some(TagEnd::Paragraph),
        };
        match end {
            None
            | Some(
                TagEnd::Emphasis
                | TagEnd::Strong
                | TagEnd::Strikethrough
                | TagEnd::Link
                | TagEnd::Image,
            ) => {}
            Some(TagEnd::TableCell) if text.ends_with('\n') => {}
            Some(TagEnd::TableCell) => separate(&mut text, ' '),
            Some(_) => separate(&mut text, '\n'),
        }
    }
    text.truncate(text.trim_end().len());
    text
}
