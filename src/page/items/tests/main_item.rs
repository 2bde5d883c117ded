use super::*;

fn job(title: &str, url: &str) -> Json {
    json!({"@type": "JobPosting", "title": title, "url": url, "datePosted": "2024-03-15"})
}

fn headed(heading: &str, markup: Json) -> Read {
    read(&format!(
        "<title>{heading} | Site</title><h1>{heading}</h1>{}",
        script(markup)
    ))
}

#[test]
fn a_list_has_no_main_item_and_its_stubs_are_not_items() {
    let entries = json!([
        {"@type": "ListItem", "url": "/jobs/cook", "item": job("Cook", "")},
        {"@type": "ListItem", "url": "/jobs/bare"},
        {"@type": "ListItem", "item": {"@type": "JobPosting", "name": "Stub", "url": "/jobs/stub"}},
    ]);
    let page = headed(
        "Cook",
        json!({"@type": "ItemList", "itemListElement": entries}),
    );
    assert_eq!(page.titles(), [("Cook", false)]);
    assert_eq!(
        page.items[0].url.as_ref().unwrap().as_str(),
        "https://example.com/jobs/cook"
    );
    assert_eq!(
        headed(
            "Review",
            json!({"@type": "Review", "itemReviewed": {"@type": "Product", "name": "Mug"}})
        )
        .items,
        []
    );
}

#[test]
fn inline_postings_are_distinct_and_none_is_main() {
    for url in ["", "/here"] {
        let page = headed(
            "Head Cook jobs",
            json!([job("Head Cook", url), job("Waiter", url)]),
        );
        assert_eq!(page.titles(), [("Head Cook", false), ("Waiter", false)]);
    }
    let in_town = |town: &str| json!({"@type": "JobPosting", "title": "Cook", "jobLocation": town});
    assert_eq!(
        headed(
            "Careers",
            json!([in_town("Oslo"), in_town("Bergen"), in_town("Oslo")])
        )
        .titles(),
        [("Cook", false); 2]
    );
    let each_headed = format!(
        "<h1>Cook</h1><h1>Waiter</h1>{}",
        script(json!([job("Cook", ""), job("Waiter", "")]))
    );
    assert_eq!(
        read(&each_headed).titles(),
        [("Cook", false), ("Waiter", false)]
    );
}

#[test]
fn a_single_posting_is_main_unless_it_has_another_page() {
    for url in [
        "",
        "/here/",
        "https://public.example/here.html",
        "https://example.com/",
    ] {
        assert_eq!(
            headed("Careers", job("Cook", url)).titles(),
            [("Cook", true)],
            "{url}"
        );
    }
    assert_eq!(
        headed("Cook wanted", job("Cook", "https://forms.example/1")).titles(),
        [("Cook", true)]
    );
    for url in ["/jobs/cook", "/here?id=1"] {
        assert_eq!(
            headed("Cook jobs", job("Cook", url)).titles(),
            [("Cook", false)],
            "{url}"
        );
    }
}

#[test]
fn the_main_item_comes_before_related_ones() {
    for own in ["/here", ""] {
        let page = headed(
            "Cook",
            json!([job("Waiter", "/jobs/waiter"), job("Cook", own)]),
        );
        assert_eq!(page.titles(), [("Cook", true), ("Waiter", false)]);
    }
    let mug = json!({"@type": "Product", "name": "Mug", "offers": {"price": 3}});
    let page = headed(
        "Shop",
        json!({"@type": "Product", "name": "Kettle", "isRelatedTo": mug}),
    );
    assert_eq!(
        page.rows,
        [
            json!({"title": "Kettle"}),
            json!({"title": "Mug", "price": 3})
        ]
    );
    assert_eq!(page.titles(), [("Kettle", true), ("Mug", false)]);
    let aside = "<h1>News</h1><aside><p itemscope itemtype=//schema.org/Product>\
                 <b itemprop=name>Mug</b></aside>";
    assert_eq!(read(aside).titles(), [("Mug", false)]);
}

#[test]
fn a_recipe_comes_before_the_article_around_it() {
    let page = headed(
        "Soup",
        json!([
            {"@type": "BlogPosting", "headline": "On soup"},
            {"@type": "Recipe", "name": "Soup"},
        ]),
    );
    assert_eq!(page.titles(), [("Soup", true), ("On soup", true)]);
}

#[test]
fn a_nameless_twin_adds_its_rating() {
    let rated = json!({"@type": "Product", "aggregateRating": {"ratingValue": 4}});
    assert_eq!(
        headed("Shop", json!([{"@type": "Product", "name": "Mug"}, rated])).rows,
        [json!({"title": "Mug", "rating": 4})]
    );
    assert_eq!(headed("Mug", rated).titles(), [("Mug", true)]);
}
