//! A product's price before a reduction, and its category.

use serde_json::{Value as Json, json};

use super::{item, read, script, tee};

#[test]
fn a_former_price_is_one_that_is_marked_so_beside_the_products() {
    let cases = [
        ("<p><del>$20.00</del> $15.00</p>", json!(20)),
        (
            "<p><del aria-hidden=true><b>$</b>20</del><ins aria-hidden=true>$15</ins></p>",
            json!(20),
        ),
        (
            "<div><p class=old-price>$20</p><p>$15</p><p>Save $5</p></div>",
            json!(20),
        ),
        ("<div><p>Was $20</p><p>Now $15</p></div>", json!(20)),
        ("<div><p class=rrp>$20</p><p>$15</p></div>", json!(null)),
        ("<p><s>$15</s> $15</p>", json!(null)),
        ("<p>$15</p><p>Cap <s>$20</s> <b>$12</b></p>", json!(null)),
        ("<p>$15</p><p><s>$20</s> <b>Save $5</b></p>", json!(20)),
        ("<p><s hidden>$20</s> $15</p>", json!(null)),
        ("<p><s>$20</s><s>$25</s> $15</p>", json!(null)),
        (
            "<p>$15</p><div class=related><s>$20</s> $15</div>",
            json!(null),
        ),
        ("<p>$15</p><a href=/cap>Cap <s>$20</s> $15</a>", json!(null)),
        (
            "<p>$15</p><div><h3><a href=/cap>Cap</a></h3><s>$20</s> $15</div>",
            json!(null),
        ),
    ];
    for (body, expected) in cases {
        assert_eq!(tee(body)["list_price"], expected, "{body}");
    }
}

#[test]
fn markup_gives_a_former_price_but_not_an_advised_one() {
    let former = |kind: &str| {
        let prices = json!([{"price": 15}, {"price": 20, "priceType": kind}]);
        let row = &item("Product", json!({"offers": {"priceSpecification": prices}})).rows[0];
        json!([row["price"], row["list_price"]])
    };
    assert_eq!(former("https://schema.org/ListPrice"), json!([15, 20]));
    assert_eq!(former("StrikethroughPrice"), json!([15, 20]));
    assert_eq!(former("MSRP"), json!([15, null]));
    let tags = "<meta property=og:title content=Tee><meta property=product:price:amount content=20>\
                <meta property=product:sale_price:amount content=15>";
    assert_eq!(
        read(tags).rows[0],
        json!({"title": "Tee", "price": 15, "list_price": 20})
    );
}

#[test]
fn breadcrumbs_give_the_category_without_the_shop_and_the_product() {
    let category = |levels: &[(&str, &str)]| {
        let entry = |(name, link): &(&str, &str)| json!({"name": name, "item": link});
        let entries: Json = levels.iter().map(entry).collect();
        tee(&script(
            json!({"@type": "BreadcrumbList", "itemListElement": entries}),
        ))["category"]
            .clone()
    };
    let trail = [
        ("Acme", "/en/"),
        ("Shop", "/shop"),
        ("Clothing", "/c"),
        ("Tops", "/c/t"),
        ("The tee", "/here"),
    ];
    assert_eq!(category(&trail), "Clothing > Tops");
    assert_eq!(category(&[("Acme", "/"), ("Tee", "")]), Json::Null);
}

#[test]
fn a_page_with_many_amounts_has_the_price_that_stands_by_its_heading_and_its_button() {
    let price = |by_button: &str| {
        let html = format!(
            "<title>Kettle</title><div><h1>Free delivery</h1><p class=price>$1</p></div>\
             <div><h1>Kettle</h1><p class=price>$30</p></div>\
             <p class=price>$4</p><p class=price>$5</p>\
             <div><p class=price>{by_button}</p><button>Add to cart</button></div>"
        );
        read(&html)
            .rows
            .first()
            .map(|row| json!([row["title"], row["price"]]))
    };
    assert_eq!(price("$30"), Some(json!(["Kettle", 30])));
    assert_eq!(price("$27"), None);
}

#[test]
fn an_amount_that_is_only_named_as_former_is_the_price_if_it_stands_alone() {
    let price = |beside: &str| {
        let html = format!(
            "<h1>Kettle</h1><p><span class=price-old>$30</span>{beside}</p>\
             <button>Add to cart</button>"
        );
        read(&html).rows.first().map(|row| row["price"].clone())
    };
    assert_eq!(price(""), Some(json!(30)));
    assert_eq!(price("<b>$25</b>"), None);
}
