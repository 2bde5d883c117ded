//! Pages whose shape would multiply their cost.

use std::time::Duration;

use super::*;
use crate::page::budget::Budget;
use crate::page::document;

fn refusal(html: &str) -> PageError {
    match parse_with(html.as_bytes(), None, &Config::default()) {
        Ok(_) => panic!("the page was converted"),
        Err(error) => error,
    }
}

fn numbered(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn attributes(count: usize) -> String {
    numbered(count, |number| format!(" a{number}=1"))
}

#[test]
fn an_address_is_not_copied_out_of_proportion() {
    let lines = "w<br>".repeat(10_000);
    let links = "<p><a href=x>w</a> and more text".repeat(2000);
    let images = numbered(2000, |number| format!("<p>w <img src=x alt={number}>"));
    for length in [1900, 7000, 50_000] {
        let long = "a".repeat(length);
        for (html, words) in [
            (format!("<a href=/{long}>{lines}</a>"), 10_000),
            (format!("<base href=/{long}/>{links}"), 2000),
            (format!("<base href=/{long}/>{images}"), 2000),
        ] {
            let markdown = markdown(&html);
            assert!(markdown.len() < 8 * html.len(), "{}", markdown.len());
            assert_eq!(markdown.matches('w').count(), words);
        }
    }
}

#[test]
fn a_base_that_is_no_address_is_not_copied_into_links() {
    let links = numbered(1000, |number| format!("<a href={number}>w</a>"));
    let page = page(&format!("<base href=/{}/>{links}", "a".repeat(50_000)));
    assert_eq!(page.links.len(), 1000);
    assert_eq!(page.links[7].as_str(), "https://example.com/docs/7");
}

#[test]
fn alternates_cannot_multiply_a_base() {
    let alternates = "<link rel=alternate hreflang=de href=x>".repeat(5000);
    let page = page(&format!("<base href=/{}/>{alternates}", "a".repeat(1900)));
    assert_eq!(page.alternates.len(), 500);
}

#[test]
fn the_owner_hears_of_links_that_were_left_out() {
    let html = format!("<a href=/{}>{}", "a".repeat(1000), "w<br>".repeat(1000));
    assert!(page(&html).warnings[0].contains("left out"));
}

#[test]
fn indents_cannot_multiply_a_page() {
    let lists = "<ol start=60000><li>".repeat(12);
    let html = format!("{lists}<pre>{}", "x\n".repeat(50_000));
    assert!(matches!(refusal(&html), PageError::TooMuchMarkdown(_)));
}

#[test]
fn a_table_that_is_mostly_padding_is_written_as_blocks() {
    let rows = "<tr><td colspan=32>x<td>y".repeat(3000);
    let markdown = markdown(&format!("<table>{rows}"));
    assert!(markdown.len() < rows.len());
    assert_eq!(markdown.matches('x').count(), 3000);
}

#[test]
fn an_element_has_a_thousand_attributes_at_most() {
    assert_eq!(markdown(&format!("<p{}>text", attributes(1000))), "text");
    for html in [
        format!("<p{}>", attributes(1001)),
        format!("<p{}>", attributes(200_000)),
        format!("<p></p{}", attributes(200_000)),
        format!("<p {}>", numbered(200_000, |n| format!("<{n}='>'"))),
        format!("<body{}><body b{}>", attributes(600), attributes(600)),
    ] {
        assert!(matches!(refusal(&html), PageError::TooManyAttributes(1000)));
    }
}

#[test]
fn words_that_are_no_attributes_are_not_counted() {
    let words = format!("<p{}>", attributes(3000));
    let html = format!(
        "<!--{words}--><script>{words}</script><textarea>{words}</TEXTAREA>\
         <svg><![CDATA[{words}]]></svg><p title = \"{words}\">text"
    );
    assert_eq!(markdown(&html), "text");
}

#[test]
fn repeated_body_tags_are_ignored() {
    let tags = numbered(50_000, |number| format!("<body a{number}=1>"));
    assert_eq!(markdown(&format!("{tags}text")), "text");
}

#[test]
fn an_unclosed_tag_cannot_multiply_its_attributes() {
    let blocks = "<p>x".repeat(20_000);
    for tag in [
        format!("<b{}>", attributes(1000)),
        format!("<a href={}>", "a".repeat(50_000)),
    ] {
        let html = format!("<p>{tag}{blocks}");
        assert!(matches!(refusal(&html), PageError::Multiplies));
    }
    let old_page = "<p><font face='Arial, Helvetica' size=2>A line of text".repeat(5000);
    assert_eq!(markdown(&old_page).matches("line").count(), 5000);
}

#[test]
fn the_number_of_nodes_follows_the_limit_on_bytes() {
    let mut config = Config::default();
    config.limits.page_bytes = 100_000;
    let html = "<p>x".repeat(20_000);
    assert!(matches!(
        parse_with(html.as_bytes(), None, &config),
        Err(PageError::TooManyNodes(20_000))
    ));
}

#[test]
fn long_names_and_styles_above_many_items_are_read_once() {
    let long = "ab ".repeat(100_000);
    let style = "opacity:0;".repeat(50_000);
    let items = "<i itemscope></i>".repeat(20_000);
    let html = format!("<div class='{long}' id='{long}' style='{style}'>{items}</div>text");
    assert_eq!(markdown(&html), "text");
}

#[test]
fn references_cannot_multiply_the_items() {
    let long = "word ".repeat(1000);
    let products = numbered(1000, |number| {
        format!("<i itemscope itemtype=Product itemref=d><b itemprop=name>Hat {number}</b></i>")
    });
    let html = format!("<p id=d itemprop=description>{long}</p>{products}");
    let page = page(&html);
    let stored = serde_json::to_string(&page.items).unwrap();
    assert!(!page.items.is_empty());
    assert!(stored.len() < 10 * html.len(), "{}", stored.len());
    assert!(page.warnings[0].contains("left out"));
}

#[test]
fn a_page_that_is_out_of_time_is_refused() {
    let budget = Budget::with_time(0, Duration::ZERO);
    let parsed = document::parse(b"<p>text", None, &Config::default().limits, &budget);
    assert!(matches!(parsed, Err(PageError::TooSlow(_))));
    assert!(budget.is_out_of_time());
}
