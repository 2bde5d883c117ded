use super::*;

const HEADER: &str =
    "<header><a href=/>Acme</a><nav><a href=/jobs>Jobs</a> <a href=/blog>Blog</a></nav></header>";
const FOOTER: &str = "<footer><p>Acme is a company that was invented for these tests, \
                      as was all that it says.</footer>";

fn framed(body: &str) -> String {
    markdown(&format!("{HEADER}{body}{FOOTER}"))
}

fn prose(sentences: usize) -> String {
    (0..sentences)
        .map(|number| {
            format!("<p>Sentence {number} of this text has just ten words, which is enough.</p>")
        })
        .collect()
}

#[test]
fn each_card_is_an_entry_with_one_link() {
    for class in ["card", "job-ad"] {
        let card = |n| {
            format!(
                "<a class={class} href=/jobs/{n}><h3>Job {n}</h3><p>Acme, Oslo</p>\
                 <p>Full time</p></a>"
            )
        };
        let entries: Vec<_> = (0..12)
            .map(|n| format!("### [Job {n}](/jobs/{n})\n\nAcme, Oslo\n\nFull time"))
            .collect();
        assert_eq!(
            framed(&format!(
                "<div>{}</div>",
                (0..12).map(card).collect::<String>()
            )),
            entries.join("\n\n")
        );
    }
}

#[test]
fn a_list_of_links_survives_a_long_introduction() {
    let links: String = (0..20)
        .map(|n| format!("<li><a href=/jobs/{n}>Night cook in kitchen {n}</a>"))
        .collect();
    let markdown = framed(&format!(
        "<main><h1>Jobs</h1><div class=intro>{}</div><ul>{links}</ul></main>",
        prose(25)
    ));
    assert_eq!(markdown.matches("](/jobs/").count(), 20);
}

#[test]
fn a_short_notice_beats_a_long_cookie_dialog() {
    let notice = "The library is closed on Monday. ".repeat(5);
    for dialog in [
        "role=dialog",
        "id=cookie-consent",
        "class=cookies",
        "class='modal fade'",
    ] {
        for wrapper in ["main", "div"] {
            let html = format!(
                "<div {dialog}>{}<button>Accept</button></div><{wrapper}>{notice}</{wrapper}>",
                prose(30)
            );
            assert_eq!(framed(&html), notice.trim(), "{dialog} {wrapper}");
        }
    }
}

#[test]
fn a_vacancy_keeps_its_bullets_and_facts() {
    let html = format!(
        "<div><h1>Cook</h1><div class=about>{}</div><div><h2>You have</h2><ul>\
         <li>Knives<li>Patience</ul></div>
         <aside><dl><dt>Pay<dd>€20 an hour</dl></aside></div>",
        prose(20)
    );
    let markdown = framed(&html);
    assert!(markdown.starts_with("# Cook\n\nSentence 0"), "{markdown}");
    assert!(
        markdown.ends_with("## You have\n\n- Knives\n- Patience\n\n- Pay: €20 an hour"),
        "{markdown}"
    );
}

#[test]
fn a_vacancy_keeps_its_boxes_and_loses_its_application_form() {
    let html = format!(
        "<h1>Cook</h1><div class=job-description>{}<div><h2>Related experience</h2><ul>\
         <li>Baking</ul></div></div>
         <div class=sidebar><h2>Pay</h2><p>€20 an hour</div><form>{}<input type=file></form>",
        prose(10),
        prose(12)
    );
    assert!(framed(&html).ends_with("## Related experience\n\n- Baking\n\n## Pay\n\n€20 an hour"));
}

#[test]
fn a_page_in_one_form_is_kept_without_its_values() {
    let html = format!(
        "<form>{HEADER}<h1>Account</h1><p>Your details.</p><input value=secret>\
         <textarea>secret</textarea>
         <select><option selected>secret</select><output>secret</output>\
         <button>Save</button>{FOOTER}</form>"
    );
    assert_eq!(markdown(&html), "# Account\n\nYour details.");
}

#[test]
fn hidden_text_is_left_out() {
    for attribute in [
        "hidden",
        "aria-hidden=true",
        "style='DISPLAY: none !important'",
        "style=visibility:hidden",
        "style=opacity:0",
        "style=font-size:0px",
        "style='position:absolute;left:-9999px'",
        "class=sr-only",
        "class=d-none",
        "class=unseen",
    ] {
        let html = format!(
            "<style>p{{margin:0}} .unseen{{display:none}}</style><p>seen</p>\
             <p {attribute}>secret</p>"
        );
        assert_eq!(markdown(&html), "seen", "{attribute}");
    }
    assert_eq!(
        markdown(
            "se\u{200b}en\u{e0041}\u{1b}<!-- a --><template>b</template><noscript>c</noscript>"
        ),
        "seen"
    );
}

#[test]
fn text_that_a_reader_can_see_or_open_stays() {
    for html in [
        "<div class='hidden md:block'>seen</div>",
        "<div role=tabpanel hidden>seen</div>",
        "<button aria-expanded=false aria-controls=a></button><div id=a hidden>seen</div>",
        "<style>@media print{.a{display:none}}</style><p class=a>seen",
        "<div aria-hidden=true><main>seen</main></div>",
        "<p><span aria-hidden=true>seen</span><span class=sr-only>seen</span>",
    ] {
        assert_eq!(markdown(html), "seen", "{html}");
    }
}

#[test]
fn an_article_loses_what_surrounds_it() {
    let html = format!(
        "<div class='page has-sidebar'><div class=breadcrumbs><a href=/>Home</a></div>\
         <h1>Title</h1>{}
         <div class=shareButtons>Share</div><div><h2>You may also like</h2>\
         <a href=/b>Another article</a></div>
         <div id=comments>{}</div><div class=sidebar>Archive</div></div>",
        prose(5),
        prose(8)
    );
    assert_eq!(
        framed(&html),
        markdown(&format!("<h1>Title</h1>{}", prose(5)))
    );
}

#[test]
fn comments_are_the_content_of_a_discussion() {
    let html = format!(
        "<div itemtype=https://schema.org/QAPage>{}<div class=comment>An answer</div></div>",
        prose(9)
    );
    assert!(framed(&html).ends_with("An answer"));
}

#[test]
fn the_owner_chooses_what_to_keep_and_drop() {
    let read = |keep: &str| {
        let mut config = Config::default();
        config.content.keep = vec![keep.to_owned().try_into().unwrap()];
        config.content.drop = vec![".offer".to_owned().try_into().unwrap()];
        let html = b"<nav>a<p class=offer>b<p hidden>c</nav><main>d\
                     <p class=offer>e</main><footer>f</footer>";
        parse_with(html, None, &config).unwrap().markdown
    };
    assert_eq!(read("nav, footer"), "a\n\nf");
    assert_eq!(read(".absent"), "d");
}
