use super::*;
use crate::page::plain_text;

#[test]
fn lists_nest_and_keep_their_numbers() {
    assert_eq!(
        markdown("<ol start=9><li>a<ul><li><p>b</p><li>c</ul><li>d<pre>e\n\n f</pre></ol><p>g"),
        "9. a\n   - b\n   - c\n10. d\n\n    ```\n    e\n\n     f\n    ```\n\ng"
    );
    assert_eq!(
        markdown("<ol reversed><li>Bronze<li>Silver<li>Gold</ol>"),
        "3. Bronze\n2. Silver\n1. Gold"
    );
    assert_eq!(
        markdown("<ol><li>a<li value=7>b<li>c</ol>"),
        "1. a\n7. b\n8. c"
    );
}

#[test]
fn short_definitions_take_a_line_each() {
    assert_eq!(
        markdown(
            "<dl><div><dt>Pay:</dt> <dd> €50,000 </dd></div><dt>Place<dd>Oslo<dd><p>Remote</p></dl>"
        ),
        "- Pay: €50,000\n- Place: Oslo; Remote"
    );
    assert_eq!(
        markdown("<dl><dt>Skills<dd><ul> <li><a href=/c>C</a> <li>Go</ul></dl>"),
        "- Skills: [C](/c), Go"
    );
}

#[test]
fn tables_keep_their_grid() {
    assert_eq!(
        markdown(
            "<table><caption>Pay</caption><tr><th>A<th>B<tr><td rowspan=2>a|b<td><p>1\
             <p>2<tr><td><b>3</b></table>"
        ),
        "Pay\n\n| A | B |\n| --- | --- |\n| a\\|b | 1 2 |\n| | **3** |"
    );
    assert_eq!(
        markdown("<table><tr><td>a<td>b</table>"),
        "| | |\n| --- | --- |\n| a | b |"
    );
}

#[test]
fn layout_tables_are_unwrapped() {
    assert_eq!(
        markdown("<table><tr><td><h2>A</h2><p>b<td>c</table>"),
        "## A\n\nb\n\nc"
    );
    assert_eq!(
        markdown("<table role=presentation><tr><td>a<td>b</table>"),
        "a\n\nb"
    );
}

#[test]
fn code_keeps_its_language_and_its_text() {
    assert_eq!(
        markdown(
            "<pre><code class=language-rust>\
             <span class=comment>// ```</span>\n  a * &lt;b></code></pre>"
        ),
        "````rust\n// ```\n  a * <b>\n````"
    );
    assert_eq!(
        markdown("<div class=highlight-sh><div><pre>ls</pre></div></div>"),
        "```sh\nls\n```"
    );
    assert_eq!(
        markdown("<code>a`b</code> <code>c *d*</code>"),
        "`` a`b `` `c *d*`"
    );
}

#[test]
fn quotes_emphasis_and_images() {
    assert_eq!(
        markdown("<blockquote><p>a<p>b<br>c</blockquote>"),
        "> a\n>\n> b\n> c"
    );
    assert_eq!(
        markdown("a<b> b </b><b>c</b> <i></i><del>$9</del> <b>d:</b>e"),
        "a **b c** ~~$9~~ d:e"
    );
    assert_eq!(
        markdown("<img src=a.png alt='A [b]'><img src=c.png>"),
        "![A \\[b\\]](/docs/a.png)"
    );
    assert_eq!(
        markdown("<img src='data:image/png;base64,AA' alt=Chart>"),
        "![Chart]()"
    );
}

#[test]
fn words_and_figures_do_not_run_together() {
    assert_eq!(
        markdown("<span>Rust</span><span>SQL</span> 10<sup>3</sup> $9<sup>99</sup>"),
        "Rust SQL 10^3 $9.99"
    );
    assert_eq!(
        markdown("1<sup>1</sup>/<sub>2</sub> cups, 10<sup>3</sup>/2"),
        "1 1/2 cups, 10^3/2"
    );
}

#[test]
fn links_work_from_anywhere() {
    for (href, expected) in [
        ("../a b?q=1#c", "[x](/a%20b?q=1#c)"),
        ("#top", "[x](/docs/page.html#top)"),
        ("http://example.com/a_(b)", "[x](/a_(b))"),
        ("https://example.org/a)", "[x](https://example.org/a%29)"),
        (
            "https://example.com//example.org/",
            "[x](https://example.com//example.org/)",
        ),
        ("mailto:a@example.com", "[x](mailto:a@example.com)"),
        (" JavaScript:go()", "x"),
        ("data:text/html,a", "x"),
    ] {
        assert_eq!(markdown(&format!("<a href='{href}'>x</a>")), expected);
    }
    let mut config = Config::default();
    config.site.public_url = "https://www.example.net".parse().ok();
    assert_eq!(
        parse_with(b"<a href=https://www.example.net/a>x</a>", None, &config)
            .unwrap()
            .markdown,
        "[x](/a)"
    );
}

#[test]
fn text_is_escaped_only_where_it_would_be_markup() {
    let plain = "snake_case, C#, a[0], R&D, 5 > 3, <5%, ~10, 1.5 - 2 (or so)!";
    assert_eq!(markdown(&plain.replace('<', "&lt;")), plain);
    assert_eq!(
        markdown("<p># a<p>1. b<p>[c](d) &lt;script> *e*"),
        "\\# a\n\n1\\. b\n\n[c]\\(d) \\<script> \\*e\\*"
    );
}

#[test]
fn plain_text_has_no_markup() {
    let html = "<h2>A <code>b_*</code></h2><ul><li><a href=/x>c</a> <b>d*</b></ul>\
                <table><tr><td>e<td>f</table><pre>g</pre>";
    assert_eq!(plain_text(&markdown(html)), "A b_*\nc d*\ne f\ng");
}

#[test]
fn a_document_has_one_title() {
    assert_eq!(
        page("<title>A *b*</title><p>c").to_document(),
        "# A \\*b\\*\n\nc\n"
    );
    assert_eq!(page("<title>A</title><h1>B</h1>").to_document(), "# B\n");
}
