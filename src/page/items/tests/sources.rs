use super::*;

#[test]
fn mendable_blocks_give_items_and_a_hopeless_one_a_warning() {
    let blocks = [
        "{\"@type\": \"JobPosting\", \"title\": \"Line\nbreak\",};",
        "<![CDATA[{&quot;@type&quot;: &quot;JobPosting&quot;, \
         &quot;title&quot;: &quot;Quoted&quot;}]]>",
        "{\"@type\": \"JobPosting\", \"title\": \"Cut",
        r#"{"@type": "JobPosting", "title": "Valid, ] /* as is */"}"#,
    ];
    let page = read(&blocks.map(script).concat());
    assert_eq!(
        page.titles(),
        [
            ("Line break", false),
            ("Quoted", false),
            ("Valid, ] /* as is */", false)
        ]
    );
    assert!(
        matches!(&page.warnings[..], [warning] if warning.contains("block 3")),
        "{:?}",
        page.warnings
    );
}

#[test]
fn references_resolve_across_blocks_and_cycles() {
    let article = json!({"@graph": [{
        "@id": "#post",
        "@type": ["Thing", "https://schema.org/NewsArticle"],
        "schema:headline": {"@value": "News"},
        "author": [{"@id": "/here#ada"}, "Bo", "https://social.example/bo"],
        "isPartOf": {"@id": "#post"},
    }]});
    let author = json!({
        "@id": "https://example.com/here#ada",
        "name": "Ada",
        "subjectOf": {"@id": "#post"},
    });
    let page = read(&(script(article) + &script(author)));
    assert_eq!(page.rows, [json!({"title": "News", "author": "Ada, Bo"})]);
    assert!(page.items[0].main);
}

#[test]
fn a_posting_is_found_under_an_unknown_key() {
    let page = read(&script(json!({
        "props": {
            "data": [{"@type": "JobPosting", "title": "Cook", "hiringOrganization": "Inn"}],
        },
    })));
    assert_eq!(page.rows, [json!({"title": "Cook", "company": "Inn"})]);
    assert_eq!((page.items[0].main, &page.items[0].url), (true, &None));
}

#[test]
fn a_group_of_variants_is_one_product() {
    let variant = |size: &str, price: u32, availability: &str| {
        let offer = json!({
            "url": format!("/here?size={size}"),
            "price": price,
            "availability": availability,
        });
        json!({"@type": "Product", "name": format!("Shirt {size}"), "offers": offer})
    };
    let variants = [
        variant("s", 5, "OutOfStock"),
        variant("m", 20, "InStock"),
        variant("l", 25, "InStock"),
    ];
    let html = script(json!({"@type": "ProductGroup", "name": "Shirt", "hasVariant": variants}));
    let terms = |path: &str| {
        let page = read_with("", path, &html);
        assert_eq!(page.titles(), [("Shirt", true)]);
        json!([page.rows[0]["price"], page.rows[0]["in_stock"]])
    };
    assert_eq!(terms("/here"), json!([20, true]));
    assert_eq!(terms("/here?size=s"), json!([5, false]));
}

#[test]
fn variants_may_point_at_their_group() {
    let variant = |name: &str, price: u32| {
        json!({
            "@type": "Product",
            "name": name,
            "isVariantOf": {"@id": "#shirt"},
            "offers": {"price": price},
        })
    };
    let group = json!({"@type": "ProductGroup", "@id": "#shirt", "name": "Shirt"});
    let page = read(&script(json!([group, variant("S", 9), variant("M", 7)])));
    assert_eq!(page.titles(), [("Shirt", true)]);
    assert_eq!(page.rows[0]["price"], 7);
    assert_eq!(super::variants(&page.rows[0]), ["S 9 null", "M 7 null"]);
}

#[test]
fn microdata_follows_scopes_and_itemref() {
    let page = read(
        r#"<div id="loop" itemscope itemtype="http://schema.org/Product" itemref="rated loop">
          <p itemprop="brand" itemscope><span itemprop="name">Acme</span></p>
          <h1 itemprop="name">Kettle</h1>
          <div itemprop="offers" itemscope itemtype="http://schema.org/Offer">
            <span itemprop="price">19<sup>99</sup></span>
            <meta itemprop="priceCurrency" content="EUR">
            <link itemprop="availability" href="https://schema.org/InStock"></div></div>
        <p id="rated" itemprop="aggregateRating" itemscope>
          <data itemprop="ratingValue" value="4">four</data></p>"#,
    );
    let expected = json!({
        "title": "Kettle",
        "brand": "Acme",
        "price": 19.99,
        "currency": "EUR",
        "in_stock": true,
        "rating": 4,
    });
    assert_eq!(page.rows, [expected]);
}

fn tags(tags: &[(&str, &str)]) -> String {
    tags.iter()
        .map(|(name, content)| format!("<meta property='{name}' content='{content}'>"))
        .collect()
}

#[test]
fn open_graph_needs_more_than_a_type_to_make_an_article() {
    let bare = tags(&[("og:type", "article"), ("og:title", "News")]);
    assert_eq!(read(&bare).items, []);
    let dated = bare
        + &tags(&[
            ("article:published_time", "2024-03-15"),
            ("article:tag", "a"),
            ("article:tag", "b"),
        ]);
    assert_eq!(
        read(&dated).rows,
        [json!({"title": "News", "tags": ["a", "b"], "published": "2024-03-15"})]
    );
    let posting = script(json!({"@type": "JobPosting", "title": "Cook"}));
    assert_eq!(read(&(dated + &posting)).titles(), [("Cook", true)]);
}

#[test]
fn one_item_is_completed_from_every_source() {
    let open_graph = tags(&[
        ("og:title", "Kettle | Shop"),
        ("product:price:amount", "20"),
        ("product:price:currency", "EUR"),
    ]);
    assert_eq!(
        read(&open_graph).rows,
        [json!({"title": "Kettle | Shop", "price": 20, "currency": "EUR"})]
    );
    let json_ld = script(json!({"@type": "Product", "name": "Kettle", "offers": {"price": 20}}));
    let microdata = "<p itemscope itemtype='https://schema.org/Product'>\
                     <b itemprop=name>Acme Kettle</b><i itemprop=sku>K1</i>";
    let page = read(&format!("{open_graph}{json_ld}{microdata}"));
    assert_eq!(
        page.rows,
        [json!({"title": "Kettle", "sku": "K1", "price": 20, "currency": "EUR"})]
    );
}

const COURSES: &str = r#"
    [[collection]]
    name = "courses"
    types = ["Course"]
    when = ["/courses/*"]
    [collection.fields]
    title = { selector = ".name" }
    provider = { type = "keyword", from = ["provider.name"] }
    price = { type = "money", from = ["offers.price"], selector = ".price" }
    topics = { type = "keyword", many = true, selector = ".topic" }
"#;

#[test]
fn selectors_make_items_and_beat_markup() {
    let html = "<h2 class=name>Knots</h2><p class=price>$30</p><i class=topic>Rope</i>\
                <i class=topic>Sea</i>";
    let page = read_with(COURSES, "/courses/knots", html);
    assert_eq!(
        page.rows,
        [json!({"title": "Knots", "price": 30, "topics": ["Rope", "Sea"]})]
    );
    assert!(page.items[0].main);
    assert_eq!(read_with(COURSES, "/about", html).items, []);
    assert_eq!(
        read_with(COURSES, "/courses/none", "<h1>Not found</h1>").items,
        []
    );

    let offers = json!({"price": 99, "priceCurrency": "CAD"});
    let markup =
        script(json!({"@type": "Course", "name": "Old", "provider": "Guild", "offers": offers}));
    let expected = json!({
        "title": "Knots",
        "provider": "Guild",
        "price": 30,
        "currency": "CAD",
        "topics": ["Rope", "Sea"],
    });
    assert_eq!(
        read_with(COURSES, "/courses/knots", &(markup + html)).rows,
        [expected]
    );
}

#[test]
fn a_plain_shop_page_needs_no_markup() {
    let shop = |body: &str| {
        read(&format!(
            "<h1>Kettle</h1>{body}<button>Add to cart</button>"
        ))
    };
    let page = shop(
        "<p class=price><del>£30.00</del> <b class=price-now>£24.00</b></p>\
         <p class=shipping-price>£3</p>",
    );
    assert_eq!(
        (&page.rows[0], page.warnings.len()),
        (
            &json!({"title": "Kettle", "price": 24, "currency": "GBP", "list_price": 30}),
            1
        )
    );
    for doubtful in [
        "<p class=price>£30</p><p class=price>£24</p>",
        "<p class=price>£3 a month</p>",
        "<h2><a href=/mug>Mug</a></h2><p class=price>£3</p>",
    ] {
        assert_eq!(shop(doubtful).items, [], "{doubtful}");
    }
    assert_eq!(read("<h1>Plans</h1><p class=price>£3</p>").items, []);
}

#[test]
fn references_cannot_multiply_the_work() {
    let wide = json!({"@id": "#wide", "offers": vec![json!({"@id": "#wide"}); 3_000]});
    let page = read(&script(json!([
        wide,
        {"@type": "Product", "name": "Trap", "offers": vec![json!({"@id": "#wide"}); 3_000]},
    ])));
    assert_eq!(page.items, []);
    assert!(page.warnings[0].contains("more structured data"));
}
