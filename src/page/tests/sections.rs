use super::*;

fn anchors(html: &str) -> Vec<String> {
    page(html)
        .sections
        .into_iter()
        .map(|section| section.anchor)
        .collect()
}

#[test]
fn a_heading_takes_the_anchor_that_the_page_gives_it() {
    let html =
        "<h2 id=own>A</h2><section id=outer><h2>B</h2></section><a name=before></a><h2>C</h2>
         <h2><a name=inner></a>D</h2><section id=link><span id=old></span><h2>E\
         <a href=#link>¶</a></h2></section>";
    assert_eq!(anchors(html), ["own", "outer", "before", "inner", "link"]);
    let page = page(html);
    assert!(page.markdown.ends_with("## E"));
    assert_eq!(
        (page.sections[4].heading.as_str(), &page.sections[4].aliases),
        ("E", &vec!["old".to_owned()])
    );
}

#[test]
fn made_anchors_are_unique_and_take_no_id_of_the_page() {
    assert_eq!(
        anchors("<h2>Año 1!</h2><h2>Año 1</h2><h2>B</h2><h2 id=b>C</h2><h2 id=b>D</h2>"),
        ["año-1", "año-1-2", "b-2", "b", "d"]
    );
}

#[test]
fn a_call_outs_title_starts_no_section() {
    assert_eq!(
        anchors("<h2>Limits</h2><div><h3>Note</h3><p>aside</div><p>more<h3 id=note>Note</h3>"),
        ["limits", "note"]
    );
}

#[test]
fn a_section_runs_to_the_next_of_its_rank() {
    let page = page(
        "<p>intro<h2>A</h2><p id=note>a<dl><dt id=f>f(<em>x</em>)<a href=#f>¶</a>\
         <dt id=g>g()<dd><p>both
         <dl><dt id=f.y>y<dd>inner</dl><dt id=h>h()<dd>last</dl><p>after<h2>B</h2>b",
    );
    let texts: Vec<_> = page
        .sections
        .iter()
        .map(|section| (section.level, &page.markdown[section.range.clone()]))
        .collect();
    let shared = "**g()**\n\nboth\n\n**y**\n\ninner";
    assert_eq!(
        texts,
        [
            (
                2,
                &*format!("## A\n\na\n\n**f(x)**\n\n{shared}\n\n**h()**\n\nlast\n\nafter")
            ),
            (7, &format!("**f(x)**\n\n{shared}")),
            (7, shared),
            (8, "**y**\n\ninner"),
            (7, "**h()**\n\nlast"),
            (2, "## B\n\nb"),
        ]
    );
    assert_eq!(page.sections[0].aliases, ["note"]);
}
