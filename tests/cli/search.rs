//! `search_site`.

use serde_json::json;

use crate::support::{Workspace, html, paths};

#[tokio::test]
async fn search_ranks_anchors_and_forgives() {
    let workspace = Workspace::new();
    let manual = "<p>All about the machine.</p><h2 id=setup>Setup</h2><p>Plug it in.</p>\
                  <h2 id=care>Care</h2><p>Wipe it daily. Descale the boiler every month with citric acid.</p>";
    workspace
        .write("site/manual.html", html("Espresso manual", manual))
        .write(
            "site/news.html",
            html(
                "News",
                "<p>We wrote an espresso manual, and moved to Málaga.</p>",
            ),
        )
        .write(
            "site/c.html",
            html("C developer", "<p>Firmware in C, some C++.</p>"),
        )
        .write(
            "site/cpp.html",
            html("C++ developer", "<p>Games in C++, some C and C#.</p>"),
        )
        .write(
            "site/csharp.html",
            html("C# developer", "<p>Services in C#, some C.</p>"),
        );
    let server = workspace.serve("site").await;
    let search = async |query: &str| server.call("search_site", json!({"query": query})).await;

    assert_eq!(
        paths(&search("espresso manual").await),
        ["/manual.html", "/news.html"]
    );
    let section = search("descaling the boilers").await;
    assert_eq!(paths(&section), ["/manual.html#care"]);
    assert!(
        section["items"][0]["excerpt"]
            .as_str()
            .unwrap()
            .starts_with("Descale the boiler")
            && section["relaxed"].is_null()
    );
    for (query, first) in [
        ("C", "/c.html"),
        ("C++", "/cpp.html"),
        ("c#", "/csharp.html"),
        ("malaga", "/news.html"),
    ] {
        assert_eq!(paths(&search(query).await)[0], first, "{query}");
    }
    assert_eq!(
        paths(&search("\"citric: (acid]").await),
        ["/manual.html#care"]
    );
    for query in ["citirc", "boiler xylophone", "boiler firmware"] {
        let found = search(query).await;
        assert!(
            found["relaxed"] == true && paths(&found).contains(&"/manual.html#care"),
            "{query}: {found}"
        );
    }
    assert_eq!(search("xylophone").await, json!({"total": 0, "items": []}));
    assert_eq!(search("?!").await, json!({"total": 0, "items": []}));
}

#[tokio::test]
async fn an_empty_index_says_that_it_proves_nothing() {
    let workspace = Workspace::new();
    let page = "<meta name=robots content=noindex><title>Manual</title><p>Descale the boiler.</p>";
    workspace.write("site/index.html", page);
    let server = workspace.serve("site").await;
    let found = server.call("search_site", json!({"query": "boiler"})).await;
    assert_eq!(found["total"], 0);
    let note = found["partial"].as_str().unwrap();
    assert!(note.starts_with("no page of the site is indexed"), "{note}");
}

#[tokio::test]
async fn a_page_ranks_above_the_lists_that_lead_to_it() {
    let workspace = Workspace::new();
    let mut cards = String::new();
    for (number, city) in ["Berlin", "Oslo", "Lima", "Pune", "Lyon", "Cork"]
        .into_iter()
        .enumerate()
    {
        workspace.write(
            &format!("site/{number}.html"),
            html(
                "Rust engineer",
                &format!("<p>Join our team in {city}, and build things with us.</p>"),
            ),
        );
        cards += &format!(
            "<article><h2><a href=/{number}.html>Rust engineer</a></h2><p>Full time, Berlin or {city}.</p></article>"
        );
    }
    let server = workspace
        .write("site/index.html", html("Rust jobs", &cards))
        .serve("site")
        .await;
    assert_eq!(
        paths(
            &server
                .call("search_site", json!({"query": "rust engineer berlin"}))
                .await
        )[0],
        "/0.html"
    );
}

#[tokio::test]
async fn each_language_is_stemmed_by_its_own_rules_and_the_tabs_is_the_default() {
    let workspace = Workspace::new();
    for (language, text) in [
        ("es", "Buscamos ingenieros. Rust"),
        ("fr", "Visitez l'usine. Rust"),
        ("ja", "私たちは東京で働いています。Rust"),
    ] {
        workspace.write(
            &format!("site/{language}.html"),
            html("Info", text).replace("\"en\"", &format!("\"{language}\"")),
        );
    }
    let server = workspace.serve("site").await;
    for (query, path) in [
        ("ingeniero", "/es.html"),
        ("usine", "/fr.html"),
        ("東京", "/ja.html"),
    ] {
        let found = server.call("search_site", json!({"query": query})).await;
        assert!(
            paths(&found) == [path] && found["relaxed"].is_null(),
            "{found}"
        );
    }
    let in_french_tab = async |arguments| server.call("search_site?lang=fr-CA", arguments).await;
    assert_eq!(
        paths(&in_french_tab(json!({"query": "rust"})).await),
        ["/fr.html"]
    );
    assert_eq!(
        paths(&in_french_tab(json!({"query": "rust", "language": "ES"})).await),
        ["/es.html"]
    );
    assert_eq!(
        in_french_tab(json!({"query": "rust", "language": "any"})).await["total"],
        3
    );
    assert_eq!(
        in_french_tab(json!({"query": "ingeniero"})).await["skipped"],
        json!({"other_language": 1})
    );
    assert_eq!(
        in_french_tab(json!({"query": "rust", "language": "de"})).await["code"],
        "invalid_argument"
    );
}

#[tokio::test]
async fn results_keep_their_size_and_page_through_every_match() {
    let workspace = Workspace::new();
    let text = "A walrus, and a great many other words about it. ".repeat(20);
    for number in 0..40 {
        workspace.write(
            &format!("site/{number}.html"),
            html(&"Long title ".repeat(20), &text),
        );
    }
    let server = workspace.serve("site").await;
    for (limit, most) in [(json!(null), 1500), (json!(100), 7500)] {
        let mut offset = json!(0);
        let mut seen = std::collections::HashSet::new();
        while !offset.is_null() {
            let found = server
                .call(
                    "search_site",
                    json!({"query": "walrus", "limit": limit, "offset": offset}),
                )
                .await;
            assert!(found.to_string().chars().count() <= most);
            assert!(
                paths(&found)
                    .into_iter()
                    .all(|path| seen.insert(path.to_owned()))
            );
            offset = found["next_offset"].clone();
        }
        assert_eq!(seen.len(), 40);
    }
}

#[tokio::test]
async fn paging_reaches_each_page_with_every_word_once() {
    let workspace = Workspace::new();
    for number in 0..60 {
        let text = format!("<p>A walrus and an otter. {}</p>", "More. ".repeat(number));
        workspace.write(&format!("site/{number}.html"), html("Both", &text));
    }
    let only_one = html("Walrus", "<p>A walrus.</p>");
    let server = workspace
        .write("site/one.html", only_one)
        .serve("site")
        .await;
    let mut seen = Vec::new();
    for offset in (0..70).step_by(7) {
        let call = json!({"query": "walrus otter", "limit": 7, "offset": offset});
        let found = server.call("search_site", call).await;
        assert_eq!(found["total"], 60);
        seen.extend(paths(&found).into_iter().map(String::from));
    }
    let shortest_first: Vec<String> = (0..40).map(|number| format!("/{number}.html")).collect();
    assert_eq!(seen[..40], shortest_first);
    seen.sort();
    seen.dedup();
    assert_eq!(seen.len(), 60);
}

#[tokio::test]
async fn a_group_of_synonyms_that_cannot_work_is_refused() {
    let workspace = Workspace::new();
    workspace.write("site/index.html", html("Home", "<p>Text.</p>"));
    for (synonyms, advice) in [
        ("[['remote']]", "at least two"),
        ("[['remote', '--']]", "has no word"),
        (
            "['remote', 'work from home']",
            "[[\"remote\", \"work from home\"]]",
        ),
    ] {
        workspace.config(&format!("search.synonyms = {synonyms}"));
        let error = workspace.run(&["index", "site"]).await.stderr;
        let error = error.split_whitespace().filter(|word| *word != "│");
        let error = error.collect::<Vec<_>>().join(" ");
        assert!(error.contains(advice), "{synonyms}: {error}");
    }
}
