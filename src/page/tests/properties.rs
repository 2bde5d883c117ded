//! Seeded random pages, checked against an independent Markdown parser.

use std::collections::HashSet;

use pulldown_cmark::{Event, Parser, Tag};

use super::*;
use crate::page::plain_text;

const PIECES: [&str; 32] = [
    "a", "é", "1", " ", " ", "*", "_", "`", "~", "[", "]", "(", ")", "!", "<", ">", "&", "#", "-",
    "+", "=", "|", "\\", ".", ":", ";", "amp;", "<b>", "[x](y)", "```", "---", "1.",
];

fn text(random: &mut fastrand::Rng) -> String {
    (0..random.usize(1..7))
        .map(|_| PIECES[random.usize(..PIECES.len())])
        .collect()
}

fn as_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

#[test]
fn page_text_stays_text() {
    let mut random = fastrand::Rng::with_seed(1);
    let starts = [
        "<p>",
        "<p>a<br>",
        "<h2>",
        "<ul><li>",
        "<blockquote>",
        "<a href=/a>",
        "<b>",
        "<code>",
        "<pre>",
        "<table><td>a<td>",
    ];
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    for _ in 0..3000 {
        let start = starts[random.usize(..starts.len())];
        let text = text(&mut random);
        let markdown = markdown(&format!("{start}{}", as_html(&text)));
        let before = if start.contains(">a<") { "a" } else { "" };
        assert_eq!(
            squeezed(&plain_text(&markdown)),
            squeezed(&format!("{before}{text}")),
            "{start} {markdown}"
        );
    }
}

#[test]
fn tag_soup_gives_sound_markdown_and_sections() {
    let mut random = fastrand::Rng::with_seed(2);
    let tags = [
        "p",
        "div",
        "h1",
        "h2 id=a",
        "ul",
        "ol",
        "li",
        "dl",
        "dt",
        "dt id=b",
        "dd",
        "table",
        "tr",
        "td",
        "th",
        "caption",
        "pre",
        "code",
        "b",
        "i",
        "del",
        "sup",
        "span",
        "a href=/a",
        "blockquote",
        "br",
        "img alt=x src=/a",
        "nav",
        "main",
        "section id=c",
    ];
    for _ in 0..2000 {
        let mut html = String::new();
        for _ in 0..30 {
            let choice = random.u8(..5);
            let tag = tags[random.usize(..tags.len())];
            html += &match choice {
                0 | 1 => format!("<{tag}>"),
                2 => format!("</{tag}>"),
                _ => as_html(&text(&mut random)),
            };
        }
        let page = page(&html);
        for event in Parser::new_ext(&page.markdown, pulldown_cmark::Options::ENABLE_TABLES) {
            let is_ours = match &event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    &**dest_url == "/a"
                }
                event => !matches!(event, Event::Html(_) | Event::InlineHtml(_)),
            };
            assert!(is_ours, "{event:?} in\n{}\nfrom {html}", page.markdown);
        }
        let mut anchors = HashSet::new();
        assert!(
            page.sections
                .is_sorted_by_key(|section| section.range.start),
            "{html}"
        );
        for section in &page.sections {
            assert!(
                page.markdown.get(section.range.clone()).is_some()
                    && anchors.insert(&section.anchor),
                "{html}"
            );
        }
    }
}
