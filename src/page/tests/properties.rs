//! Seeded random pages, checked against an independent Markdown parser.

use std::collections::HashSet;

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::*;
use crate::page::constructs::tex::{self, Piece};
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

#[test]
fn a_formula_stays_between_its_dollars() {
    let mut random = fastrand::Rng::with_seed(4);
    let more = [
        "$", "$$", "%", "\n\n", "\\|", "\\\\", "<i>", "<!--", "&lt;", "]:", "a",
    ];
    let starts = [
        "<p>",
        "<p>a$",
        "<p>[",
        "<h2>",
        "<li>",
        "<a href=/a>",
        "<table><td>a<td>",
    ];
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    for _ in 0..3000 {
        let start = random.choice(starts).unwrap();
        let tex: String = (0..3)
            .map(|_| text(&mut random) + random.choice(more).unwrap())
            .collect();
        let html = format!("{start}<span data-tex=\"x{}\"></span> end", as_html(&tex));
        let markdown = markdown(&html);
        let dollars = markdown
            .replace("\\\\", "")
            .replace("\\$", "")
            .matches('$')
            .count();
        assert_eq!(dollars, 2 + start.matches('$').count(), "{markdown}");
        let last_line = markdown.lines().last().unwrap();
        assert!(last_line.contains("$x"), "{markdown}");
        assert!(plain_text(&markdown).ends_with("$ end"), "{markdown}");
        for event in Parser::new_ext(&markdown, options) {
            let is_ours = match &event {
                Event::Start(Tag::Link { dest_url, .. }) => &**dest_url == "/a",
                Event::Start(Tag::Image { .. } | Tag::Strikethrough) => false,
                event => !matches!(
                    event,
                    Event::Html(_) | Event::InlineHtml(_) | Event::Code(_)
                ),
            };
            assert!(is_ours, "{event:?} in {markdown}");
        }
    }
}

/// An element with any number of parts, whether or not MathML allows that many.
fn mathml(random: &mut fastrand::Rng, depth: u32, numbers: &mut Vec<String>) -> String {
    if depth == 0 || random.u8(..4) == 0 {
        numbers.push((100 + numbers.len()).to_string());
        return format!("<mn>{}</mn>", numbers[numbers.len() - 1]);
    }
    let tags = "mrow mfrac msqrt mroot msub msup msubsup munder mover munderover mmultiscripts \
                mfenced menclose mtable mtr mtd mstyle";
    let tag = random.choice(tags.split(' ').collect::<Vec<_>>()).unwrap();
    let parts: String = (0..random.usize(1..4))
        .map(|_| mathml(random, depth - 1, numbers))
        .collect();
    format!("<{tag}>{parts}</{tag}>")
}

#[test]
fn mathml_keeps_each_number_apart_and_closes_its_braces() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..1000 {
        let mut numbers = Vec::new();
        let html = format!("<math>{}</math>", mathml(&mut random, 4, &mut numbers));
        let tex = markdown(&html);
        let mut found: Vec<&str> = tex.split(|c: char| !c.is_ascii_digit()).collect();
        found.retain(|digits| !digits.is_empty());
        found.sort_unstable();
        assert_eq!(found, numbers, "{tex} from {html}");
        assert_eq!(tex.matches('{').count(), tex.matches('}').count(), "{tex}");
    }
}

#[test]
fn splitting_text_at_its_formulas_loses_only_delimiters() {
    let mut random = fastrand::Rng::with_seed(6);
    let pieces = ["\\(", "\\)", "\\[", "\\]", "$$", "$", "\\", "a", "é", " "];
    let words = |text: &str| text.replace(['\\', '$', '(', ')', '[', ']'], "");
    for _ in 0..3000 {
        let text: String = (0..12).map(|_| random.choice(pieces).unwrap()).collect();
        let joined: String = tex::split(&text, random.bool())
            .into_iter()
            .map(|(Piece::Text(part) | Piece::Formula { tex: part, .. })| part)
            .collect();
        assert_eq!(words(&joined), words(&text));
    }
}

#[test]
fn streamed_parts_in_any_order_are_each_read_once_at_most() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..1000 {
        let mut html = String::new();
        for word in 0..20 {
            let id = random.u8(..4);
            html += &match random.u8(..6) {
                0 => format!("<!--$?--><template id=\"B:{id}\"></template>"),
                1 => format!("<template id=\"P:{id}\"></template>"),
                2 => format!("<div hidden id=\"S:{id}\">"),
                3 => "</div>".into(),
                4 => "<!--/$-->".into(),
                _ => format!(" w{word} "),
            };
        }
        let markdown = markdown(&html);
        let mut seen = HashSet::new();
        assert!(
            markdown.split_whitespace().all(|word| seen.insert(word)),
            "{html}"
        );
    }
}

/// The page's own allowance of time refuses it if any of these takes quadratic time.
#[test]
fn constructs_cost_no_more_when_there_are_many() {
    let nested = "<div class='gutter code' data-tex=true><code>".repeat(200);
    for (start, repeated) in [
        ("<script src=mathjax.js></script><p>", "\\( a \\[ "),
        ("<script src=mathjax.js></script><p>", "a $$, "),
        ("<p>", "<span class=MathJax></span>"),
        ("<pre>", "<b class=ln>1</b>"),
        (
            "<div role=tablist>",
            "<b role=tab aria-controls=a>a</b><p role=tabpanel id=a>b</p>",
        ),
        ("", "<div><b role=tab>a</b></div>"),
        ("<div class=tabs>", "<label for=a>a</label>"),
        ("<div class=faq>", "<button>a?</button>"),
        ("<table><td>", "<i class=fa-check></i>"),
        ("<table>", "<tr><td class=gutter>1<td class=code>a"),
        ("<ul><li>", "<input type=checkbox disabled>"),
        ("<picture>", "<source><img alt=a>"),
        (&nested, "<b>1</b> "),
    ] {
        let html = format!("{start}{}<p>end", repeated.repeat(10_000));
        assert!(markdown(&html).contains("end"), "{repeated}");
    }
}
