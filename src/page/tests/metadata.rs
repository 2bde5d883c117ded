use super::*;

fn links(html: &str) -> Vec<String> {
    page(html).links.iter().map(ToString::to_string).collect()
}

#[test]
fn reads_the_head() {
    let page = page(
        "<html lang=EN_gb><base href=/en/><meta name=Description content=' Two\n lines '>
         <link rel=Canonical href=a><link rel=alternate hreflang=es href=/es/a><svg>\
         <title>Icon</title></svg>",
    );
    assert_eq!(page.title, "");
    assert_eq!(page.language.as_deref(), Some("en-GB"));
    assert_eq!(page.description.as_deref(), Some("Two lines"));
    assert_eq!(page.canonical.unwrap().as_str(), "https://example.com/en/a");
    assert_eq!(
        page.alternates,
        [("es".to_owned(), "https://example.com/es/a".parse().unwrap())]
    );
}

#[test]
fn the_site_name_leaves_the_title_only_where_that_is_clear() {
    for (html, title, site) in [
        (
            "<title>Pricing | Acme</title><meta property=og:site_name content=Acme>",
            "Pricing",
            Some("Acme"),
        ),
        (
            "<title>Example - Pricing</title><h1>Example</h1>",
            "Pricing",
            Some("Example"),
        ),
        (
            "<title>zip — Archives — Manual 3</title><h1>zip — Archives</h1>",
            "zip — Archives",
            Some("Manual 3"),
        ),
        (
            "<title>Cook - Nights</title><h1>Cook - Nights</h1>",
            "Cook - Nights",
            None,
        ),
        (
            "<title>Jobs – Page 2</title><h1>Jobs</h1>",
            "Jobs – Page 2",
            None,
        ),
        ("<title>Before - After</title>", "Before - After", None),
        ("<h1>Only a heading</h1>", "Only a heading", None),
    ] {
        let page = page(html);
        assert_eq!(
            (page.title.as_str(), page.site_name.as_deref()),
            (title, site)
        );
    }
}

#[test]
fn links_are_absolute_and_distinct() {
    let html = "<nav><a href=a#x>1</a><a href=./a>2</a><a href=#top>3</a></nav>\
                <a href=mailto:a@example.com>4</a>
                <a rel='ugc nofollow' href=/no>5</a><a hidden href=//example.org/>6</a>";
    assert_eq!(
        links(html),
        ["https://example.com/docs/a", "https://example.org/"]
    );
}

#[test]
fn robots_rules_are_obeyed() {
    for (rules, noindex, follows) in [
        ("NOINDEX, follow", true, true),
        ("none", true, false),
        ("index,nofollow", false, false),
        ("max-image-preview: none", false, true),
    ] {
        let page = page(&format!(
            "<meta name=ROBOTS content='{rules}'><a href=/a>a</a>"
        ));
        assert_eq!(
            (page.robots.noindex, !page.links.is_empty()),
            (noindex, follows),
            "{rules}"
        );
    }
}

#[test]
fn only_a_prompt_refresh_to_another_page_is_a_redirect() {
    let redirect =
        |content| page(&format!("<meta http-equiv=Refresh content=\"{content}\">")).redirect;
    assert_eq!(
        redirect("0; URL='/new?a=1'").unwrap().as_str(),
        "https://example.com/new?a=1"
    );
    for content in [
        "30",
        "600; url=/logout",
        "0; url=page.html",
        "0; url=javascript:go()",
    ] {
        assert_eq!(redirect(content), None, "{content}");
    }
}

#[test]
fn shells_are_told_from_short_pages() {
    for (body, is_shell) in [
        ("<div id=root></div>", true),
        (
            "<noscript>You need to enable JavaScript to run this app.</noscript><div id=app></div>",
            true,
        ),
        (
            "<nav><a href=/>Home</a></nav><app-root>Loading…</app-root><footer>© Acme</footer>",
            true,
        ),
        ("<h1>Closed today</h1>", false),
        ("<div id=root><h1>Closed today</h1></div>", false),
        (
            "<h1>Contact</h1>\
             <p>Write to us, or come to the shop on any weekday morning.</p><div id=app></div>",
            false,
        ),
        ("<img src=/poster.png>", false),
    ] {
        assert_eq!(
            page(&format!("<body>{body}<script src=/app.js></script>")).needs_javascript,
            is_shell,
            "{body}"
        );
    }
    assert!(!page("<div id=root></div>").needs_javascript);
}
