//! Markdown as a tree that the lab builds node by node, so that no text is ever parsed as HTML.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

/// Deeper elements are flattened, since JSON is written and read by recursion.
const DEEPEST: usize = 32;

/// A node is a text, or `[tag, attributes, ...children]`. Raw HTML is text, and an image is its
/// description.
pub(super) fn tree(markdown: &str) -> Value {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let mut open = vec![vec![json!("div"), json!({})]];
    let mut flattened = 0;
    for event in Parser::new_ext(markdown, options) {
        match event {
            Event::Start(_) if open.len() > DEEPEST => flattened += 1,
            Event::End(_) if flattened > 0 => flattened -= 1,
            Event::Start(tag) => open.push(element(&tag).into()),
            Event::End(_) => {
                let closed = open.pop().expect("an end follows its start");
                append(&mut open, closed.into());
            }
            other => append(&mut open, leaf(other)),
        }
    }
    open.swap_remove(0).into()
}

fn append(open: &mut [Vec<Value>], child: Value) {
    open.last_mut().expect("the root stays open").push(child);
}

fn leaf(event: Event) -> Value {
    match event {
        Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => json!(*text),
        Event::Code(text) => json!(["code", {}, *text]),
        Event::HardBreak => json!(["br", {}]),
        Event::Rule => json!(["hr", {}]),
        _ => json!("\n"),
    }
}

fn element(tag: &Tag) -> [Value; 2] {
    let name = match tag {
        Tag::Heading { level, .. } => return [json!(level.to_string()), json!({})],
        Tag::Link { dest_url, .. } => return [json!("a"), json!({"href": **dest_url})],
        Tag::List(Some(start)) => return [json!("ol"), json!({"start": start})],
        Tag::List(None) => "ul",
        Tag::Item => "li",
        Tag::Paragraph | Tag::HtmlBlock => "p",
        Tag::BlockQuote(_) => "blockquote",
        Tag::CodeBlock(_) => "pre",
        Tag::Table(_) => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell => "td",
        Tag::Emphasis | Tag::Image { .. } => "em",
        Tag::Strong => "strong",
        Tag::Strikethrough => "s",
        _ => "span",
    };
    [json!(name), json!({})]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn html_stays_text_and_images_load_nothing() {
        let expected = json!(["div", {}, ["h2", {}, "A ", "<b>", ["em", {}, "pic"]]]);
        assert_eq!(tree("## A <b>![pic](/x.png)"), expected);
    }

    #[test]
    fn deep_nesting_is_flattened() {
        let text = tree(&format!("{} end", ">".repeat(5000))).to_string();
        assert!(text.contains("end") && text.matches('[').count() == DEEPEST + 1);
    }
}
