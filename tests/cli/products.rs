//! Variants, sales and categories in `list_products`. The shops are invented. Random queries are in
//! `tests/browser/queries.test.mjs`.

use serde_json::{Value, json};

use crate::support::{Server, Workspace, html, html_with, json_ld, links, paths};

/// A tee that costs $15 in blue, and $20 in green, which is sold out. And a cap on sale.
fn shop() -> Workspace {
    let variant = |color: &str, price: u32, availability: &str| {
        let offers = json!({"price": price, "priceCurrency": "USD", "availability": availability});
        json!({"@type": "Product", "color": color, "sku": format!("tee-{color}"), "offers": offers})
    };
    let tee = json!({
        "@type": "ProductGroup", "name": "Tee", "category": "Clothing > Tops",
        "color": ["Blue", "Green"],
        "hasVariant": [variant("Blue", 15, "InStock"), variant("Green", 20, "OutOfStock")],
    });
    let cap =
        json!({"@type": "Product", "name": "Cap", "offers": {"price": 8, "priceCurrency": "USD"}});
    let workspace = Workspace::new();
    workspace
        .write(
            "site/index.html",
            html("Shop", &links(&["/tee.html", "/cap.html"])),
        )
        .write(
            "site/tee.html",
            html_with("Tee", &json_ld(&tee), "<p>Cotton.</p>"),
        )
        .write(
            "site/cap.html",
            html_with("Cap", &json_ld(&cap), "<p><del>$10</del> $8</p>"),
        );
    workspace
}

async fn list(server: &Server, arguments: Value) -> Value {
    server.call("list_products", arguments).await
}

#[tokio::test]
async fn a_row_is_of_the_variant_that_meets_all_filters() {
    let workspace = shop();
    let server = workspace.serve("site").await;
    let cheap_and_green = list(&server, json!({"query": "green tee", "max_price": 16})).await;
    assert_eq!(
        cheap_and_green,
        json!({"total": 0, "items": [], "currency": "USD"})
    );
    let green = list(&server, json!({"options": {"color": "green"}})).await;
    let row = json!({
        "path": "/tee.html", "title": "Tee", "category": "Clothing > Tops", "sku": "tee-Green",
        "price": 20, "currency": "USD", "in_stock": false,
        "options": {"color": ["Blue", "Green"]}, "variant": {"color": "Green"},
    });
    assert_eq!(
        green,
        json!({"total": 1, "items": [row], "skipped": {"no_options": 1}})
    );
    assert_eq!(
        paths(&list(&server, json!({"on_sale": true})).await),
        ["/cap.html"]
    );

    let page = server.call("read_page", json!({"path": "/tee.html"})).await;
    assert_eq!(page["item"]["price_max"], 20);
    let blue =
        json!({"options": {"color": "Blue"}, "price": 15, "in_stock": true, "sku": "tee-Blue"});
    assert_eq!(page["item"]["variants"][0], blue);
}

#[tokio::test]
async fn a_querys_words_pick_only_the_value_that_they_name() {
    let workspace = shop();
    // The cheapest come first, and would stand for the product if they were picked.
    let sizes = ["Pocket Coat", "S", "X-Large", "Large", "9.5", "9"];
    let variant = |(price, size): (u32, &str)| json!({"size": size, "offers": {"price": price}});
    let variants: Value = (10..).zip(sizes).map(variant).collect();
    let coat = json!({"@type": "ProductGroup", "name": "Men's Coat", "hasVariant": variants});
    workspace.write(
        "site/coat.html",
        html_with("Men's Coat", &json_ld(&coat), "<p>Wool.</p>"),
    );
    let server = workspace.serve("site").await;
    for (query, size) in [
        ("men's coat", Value::Null),
        ("coat size S", json!("S")),
        ("large coat", json!("Large")),
        ("x-large coat", json!("X-Large")),
        ("coat 9", json!("9")),
        ("coat 9.5", json!("9.5")),
    ] {
        let row = &list(&server, json!({"query": query})).await["items"][0];
        assert_eq!(
            json!([row["title"], row["variant"]["size"]]),
            json!(["Men's Coat", size]),
            "{query}"
        );
    }
    let green = list(&server, json!({"query": "colour green"})).await;
    assert_eq!(green["items"][0]["price"], 20);
}

#[tokio::test]
async fn the_filter_of_a_field_that_is_named_as_an_option_picks_the_variant() {
    let workspace = shop();
    workspace.config(
        "[[collection]]\nname = 'products'\n\
         fields.color = { type = 'keyword', many = true, from = ['color'], filter = true }",
    );
    let server = workspace.serve("site").await;
    let cheap = list(&server, json!({"color": "green", "max_price": 16})).await;
    assert_eq!(cheap["total"], 0);
    let row = &list(&server, json!({"color": "green"})).await["items"][0];
    assert_eq!(json!([row["color"], row["price"]]), json!([["Green"], 20]));
}

#[tokio::test]
async fn the_owners_fields_and_filters_keep_their_names() {
    let workspace = shop();
    workspace.config(
        "[[collection]]\nname = 'products'\n\
         fields.options = { type = 'keyword', from = ['name'], filter = true }\n\
         fields.list_price = { type = 'text', from = ['name'] }\n\
         fields.label = { type = 'keyword', from = ['name'], filter = 'on_sale' }",
    );
    let server = workspace.serve("site").await;
    let row = &list(&server, json!({"options": "Tee"})).await["items"][0];
    assert_eq!(row["options"], "Tee");
    let row = &list(&server, json!({"on_sale": "Cap"})).await["items"][0];
    assert_eq!(row["list_price"], "Cap");
}

#[tokio::test]
async fn a_product_is_in_each_category_that_lists_it() {
    let workspace = shop();
    let post = json!({"@type": "BlogPosting", "headline": "Spring", "author": "Ann"});
    let listing = |name: &str, targets: &[&str]| {
        let link = |target: &&str| format!("<p><a href={target}>{target} in {name}</a>");
        html(name, &targets.iter().map(link).collect::<String>())
    };
    workspace
        .write(
            "site/category/tops.html",
            html(
                "Tops",
                "<p><a href=/tee.html>Tee</a><h2>Bestsellers</h2><p><a href=/cap.html>Cap</a>",
            ),
        )
        .write(
            "site/category/gifts.html",
            listing("Gifts (2)", &["/tee.html", "/cap.html"]),
        )
        .write(
            "site/category/all.html",
            listing("All products", &["/cap.html"]),
        )
        .write(
            "site/spring.html",
            html_with("Spring", &json_ld(&post), "<p>New caps.</p>"),
        )
        .write(
            "site/category/news.html",
            listing("News", &["/spring.html", "/cap.html"]),
        )
        .write("site/brand/acme.html", listing("Acme", &["/cap.html"]));
    let server = workspace.serve("site").await;
    let groups = json!([{"value": "Gifts", "count": 2}, {"value": "Clothing > Tops", "count": 1}]);
    assert_eq!(
        list(&server, json!({"group_by": "category"})).await["groups"],
        groups
    );
    for category in ["Clothing", "tops"] {
        assert_eq!(
            paths(&list(&server, json!({"category": category})).await),
            ["/tee.html"]
        );
    }
    let page = server.call("read_page", json!({"path": "/cap.html"})).await;
    assert_eq!(page["item"]["category"], "Gifts");
}

#[tokio::test]
async fn variants_with_pages_of_their_own_are_one_product_without_any_markup() {
    let workspace = Workspace::new();
    let write = |file: &str, name: &str, price: usize, stock: &str, more: &str| {
        let body = format!(
            "<p class=price>£{price}.00</p><p class=availability>{stock}</p>{more}\
             <p>The {name} is made in our own workshop.</p>"
        );
        workspace.write(&format!("site/catalogue/{file}.html"), html(name, &body));
    };
    for (number, name) in ["Atlas", "Bell", "Clock", "Drum", "Easel", "Flute"]
        .iter()
        .enumerate()
    {
        write(&name.to_lowercase(), name, 30 + number, "In stock", "");
    }
    let size = |size: &str| format!("<table><tr><th>Size<td>{size}</table>");
    let children = "<a href=smock-2.html>Smock</a><br><a href=smock-3.html>Smock</a>";
    write("smock", "Smock", 15, "In stock", children);
    write("smock-2", "Smock", 15, "In stock", &size("Small"));
    write("smock-3", "Smock", 18, "Out of stock", &size("Large"));
    workspace.write("site/index.html", html("Shop", "<p>An invented shop.</p>"));
    let server = workspace.serve("site").await;

    assert_eq!(list(&server, json!({})).await["total"], 7);
    let large = list(&server, json!({"options": {"size": "large"}})).await;
    assert_eq!(paths(&large), ["/catalogue/smock.html"]);
    let row = &large["items"][0];
    assert_eq!(json!([row["price"], row["in_stock"]]), json!([18, false]));
    let page = server
        .call("read_page", json!({"path": "/catalogue/smock.html"}))
        .await;
    assert_eq!(page["item"]["options"], json!({"size": ["Small", "Large"]}));
}

#[tokio::test]
async fn an_array_for_a_keyword_field_picks_any_of_those_variants() {
    let workspace = shop();
    workspace.config(
        "[[collection]]\nname = 'products'\n\
         fields.color = { type = 'keyword', many = true, from = ['color'], filter = true }",
    );
    let server = workspace.serve("site").await;
    let green = list(&server, json!({"color": ["Green", "Red"]})).await;
    assert_eq!(green["items"][0]["price"], 20);
    let dear = list(&server, json!({"color": ["Green", "Red"], "max_price": 16})).await;
    assert_eq!(dear["total"], 0);
    let cheap = list(
        &server,
        json!({"color": ["Green", "Blue"], "max_price": 16}),
    )
    .await;
    assert_eq!(cheap["items"][0]["price"], 15);
}
