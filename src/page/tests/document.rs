use super::*;

#[test]
fn the_encoding_comes_from_the_bom_then_the_header_then_the_page() {
    let read = |html: &[u8], header| {
        parse_with(html, header, &Config::default())
            .unwrap()
            .markdown
    };
    assert_eq!(read("<p>Año".as_bytes(), None), "Año");
    assert_eq!(
        read(b"<META CHARSET=windows-1252><p>A\xf1o", Some("text/html")),
        "Año"
    );
    assert_eq!(
        read(
            b"<meta http-equiv=Content-Type content='text/html; charset=latin1'>A\xf1o",
            None
        ),
        "Año"
    );
    assert_eq!(
        read(
            b"<meta charset=utf-8><p>A\xf1o",
            Some("text/html; Charset=\"ISO-8859-1\"")
        ),
        "Año"
    );
    assert_eq!(
        read(
            "\u{feff}<p>Año".as_bytes(),
            Some("text/html; charset=latin1")
        ),
        "Año"
    );
    assert_eq!(
        read(
            "<!-- <meta charset=latin1> --><meta charset=utf-16><p>Año".as_bytes(),
            None
        ),
        "Año"
    );
    let utf16: Vec<u8> = "\u{feff}<p>Año"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(read(&utf16, None), "Año");
}

#[test]
fn line_endings_letter_case_and_a_bom_change_nothing() {
    let html = format!(
        "<title>T</title>\n<h1>One\ntwo</h1>\n<pre>\n{}</pre>",
        "a\n\nb\n".repeat(3000)
    );
    let saved = html
        .replace('\n', "\r\n")
        .replace("pre>", "PRE>")
        .replace("h1>", "H1>");
    assert_eq!(page(&format!("\u{feff}{saved}")), page(&html));
}

#[test]
fn a_page_past_a_limit_is_refused() {
    let config = Config::default();
    let parse = |html: String| parse_with(html.as_bytes(), None, &config);
    assert!(matches!(
        parse("x".repeat(config.limits.page_bytes + 1)),
        Err(PageError::TooLarge(_))
    ));
    for tag in ["<div>", "<b>", "<table><td>", "<template>", "<svg>"] {
        assert!(matches!(
            parse(tag.repeat(config.limits.page_bytes / tag.len())),
            Err(PageError::TooDeep(512))
        ));
    }
    // `<html>` and `<body>` are two levels.
    assert!(matches!(
        parse("<div>".repeat(511)),
        Err(PageError::TooDeep(512))
    ));
    assert_eq!(
        parse("<div>".repeat(510) + "deep").unwrap().markdown,
        "deep"
    );
}

#[test]
fn unclosed_formatting_cannot_multiply_a_page() {
    let tags: String = (0..400).map(|number| format!("<b id={number}>")).collect();
    let html = format!("<p>{tags}{}", "<p>x".repeat(100_000));
    assert!(matches!(
        parse_with(html.as_bytes(), None, &Config::default()),
        Err(PageError::Multiplies)
    ));
}

#[test]
fn implied_end_tags_are_not_depth() {
    for (start, repeated) in [
        ("", "<p>x"),
        ("<ul>", "<li>x"),
        ("<table>", "<tr><td>x<td>y"),
        ("<dl>", "<dt>x<dd>y"),
    ] {
        assert_eq!(
            markdown(&format!("{start}{}", repeated.repeat(2000)))
                .matches('x')
                .count(),
            2000
        );
    }
}

#[test]
fn the_deepest_page_converts_on_a_small_stack() {
    let convert = || {
        for (tags, levels) in [
            ("<blockquote>", 1),
            ("<ul><li>", 2),
            ("<table><td>a<td>", 4),
            ("<dl><dd>", 2),
        ] {
            assert!(
                markdown(&(tags.repeat(510 / levels) + "bottom")).contains("bottom"),
                "{tags}"
            );
        }
    };
    std::thread::Builder::new()
        .stack_size(2 << 20)
        .spawn(convert)
        .unwrap()
        .join()
        .unwrap();
}
