//! Ruby beyond the Markdown, which has its cases in `tests/cases/markdown`.

use super::page;
use crate::page::items::Value;

const LIBRARY: &str =
    "<ruby>図<rt>と</rt></ruby><ruby>書<rt>しょ</rt></ruby><ruby>館<rt>かん</rt></ruby>";

#[test]
fn the_readings_of_the_main_content_are_kept_as_words() {
    let found = page(&format!(
        "<nav><a href=/><ruby>表紙<rt>ひょうし</rt></ruby></a></nav><main><p>{LIBRARY}、\
         <ruby>食<rp>(</rp><rt>た</rt><rp>)</rp></ruby>べる。<ruby>汉<rt>hàn</rt>字<rt>zì</ruby></main>"
    ));
    assert_eq!(found.readings, "としょかん たべる hàn zì");
}

#[test]
fn titles_and_headings_have_only_the_base() {
    let found = page(&format!("<title>{LIBRARY}</title><h2>{LIBRARY}</h2>"));
    assert_eq!(found.title, "図書館");
    assert_eq!(found.sections[0].heading, "図書館");
    assert_eq!(page("<title>The <rt> tag</title>").title, "The <rt> tag");
}

#[test]
fn an_item_has_only_the_base() {
    let json_ld = format!(
        r#"<script type="application/ld+json">{{"@type": "Product", "name": "{LIBRARY}",
        "brand": "<ruby><rb>山田<rp>(<rt><b>やまだ</b><rp>)</ruby>"}}</script>"#
    );
    let microdata = format!(
        "<div itemscope itemtype=https://schema.org/Product><h1 itemprop=name>{LIBRARY}</h1>\
         <p itemprop=brand><ruby>山田<rt>やまだ</rt></ruby></div>"
    );
    for html in [json_ld, microdata] {
        let item = &page(&html).items[0];
        assert_eq!(item.title, "図書館");
        assert_eq!(item.values["brand"], Value::Texts(vec!["山田".into()]));
    }
}

#[test]
fn a_long_run_of_ruby_is_read_within_the_budget() {
    let found = page(&"<ruby>字<rt>じ</rt></ruby>\n".repeat(20_000));
    assert_eq!(found.markdown, "字".repeat(20_000));
}
