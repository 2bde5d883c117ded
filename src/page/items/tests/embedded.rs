//! Variants in the data that a page embeds.

use serde_json::{Value as Json, json};

use super::{buy_form, select, tee, variants};

fn colors() -> String {
    select("Color", "attribute_pa_color", &["Blue", "Green"])
}

fn in_script(data: &Json) -> String {
    format!("<script>var shop = {{ now: new Date(), product: {data} }}; start();</script>")
}

fn in_cents(title: &str) -> Json {
    json!({"title": title, "options": ["Color"], "variants": [
        {"option1": "Blue", "price": 1500, "compare_at_price": 1900, "available": true},
        {"option1": "Green", "price": 2000, "compare_at_price": null, "available": false},
    ]})
}

const BLUE_AND_GREEN: [&str; 2] = ["Blue 15 true", "Green 20 false"];

#[test]
fn an_attribute_of_the_form_has_codes_and_an_empty_one_stands_for_any_value() {
    let variant = |color: &str, price: u32, is_in_stock: bool| {
        let attributes = json!({"attribute_pa_color": color, "attribute_pa_size": ""});
        json!({"attributes": attributes, "display_price": price, "is_in_stock": is_in_stock})
    };
    let data = json!([variant("green", 20, false), variant("blue", 15, true)]);
    let controls = colors() + &select("Size", "attribute_pa_size", &["S", "M"]);
    let item = tee(&buy_form(&format!("data-variations='{data}'"), &controls));
    assert_eq!(
        item["options"],
        json!({"color": ["Blue", "Green"], "size": ["S", "M"]})
    );
    assert_eq!(variants(&item), ["Green 20 false", "Blue 15 true"]);
    assert_eq!(item["price_max"], 20);
}

#[test]
fn prices_in_cents_are_known_by_the_price_that_is_shown() {
    let item = tee(&in_script(&in_cents("Tee")));
    assert_eq!(variants(&item), BLUE_AND_GREEN);
    assert_eq!(item["list_price"], 19);
    assert_eq!(item["variants"][1].get("list_price"), None);
}

#[test]
fn prices_that_do_not_bear_out_the_shown_one_are_left_out() {
    let mut data = in_cents("Tee");
    data["variants"][0]["price"] = 1260.into();
    let item = tee(&in_script(&data));
    assert_eq!(variants(&item), ["Blue null true", "Green null false"]);
    assert_eq!(item["price"], 15);
}

#[test]
fn the_variants_of_another_product_are_not_taken() {
    let other = in_script(&in_cents("Tee with pocket"));
    assert_eq!(variants(&tee(&(other + &buy_form("", &colors())))), [""; 0]);

    let nameless = |price: u32| {
        let variants = json!([{"color": "Blue", "price": 15}, {"color": "Green", "price": price}]);
        in_script(&json!({"variants": variants}))
    };
    assert_eq!(
        variants(&tee(&nameless(20))),
        [""; 0],
        "no form has its values"
    );
    let form = buy_form("", &colors());
    assert_eq!(
        variants(&tee(&(nameless(20) + &form))),
        ["Blue 15 null", "Green 20 null"]
    );
    let rivals = nameless(20) + &nameless(25) + &form;
    assert_eq!(variants(&tee(&rivals)), [""; 0]);
}

#[test]
fn names_of_variants_are_parted_by_the_form_which_also_has_their_stock() {
    let data = json!({"variants": [
        {"id": 70001, "public_title": "Blue / S", "price": 1500},
        {"id": 70002, "public_title": "Green / S", "price": 2000},
    ]});
    let combined = "<select name=id><option value=70001>Blue / S - $15.00\
                    <option value=70002 disabled>Green / S - Sold out</select>";
    let controls = colors() + &select("Size", "size", &["S"]) + combined;
    let item = tee(&(in_script(&data) + &buy_form("", &controls)));
    assert_eq!(variants(&item), ["Blue S 15 true", "Green S 20 false"]);
}

#[test]
fn a_connection_is_read_also_from_a_text_that_a_framework_streams() {
    let edge = |color: &str, amount: &str, is_available: bool| {
        json!({"node": {
            "selectedOptions": [{"name": "Color", "value": color}],
            "price": {"amount": amount, "currencyCode": "USD"},
            "availableForSale": is_available,
        }})
    };
    let edges = [edge("Blue", "15.0", true), edge("Green", "20.0", false)];
    let data = json!({"product": {"title": "Tee", "variants": {"edges": edges}}});
    let block = format!("<script type=application/json>{data}</script>");
    assert_eq!(variants(&tee(&block)), BLUE_AND_GREEN);
    let streamed = format!(
        "<script>self.f.push({})</script>",
        json!([1, format!("5:{data}\n")])
    );
    assert_eq!(variants(&tee(&streamed)), BLUE_AND_GREEN);
}

#[test]
fn a_table_of_options_is_read_though_a_script_fills_the_form() {
    let options =
        json!([{"label": "Blue", "products": ["7"]}, {"label": "Green", "products": ["8"]}]);
    let data = json!({"[data-role=swatches]": {"config": {
        "attributes": {"93": {"code": "color", "label": "Color", "options": options}},
        "optionPrices": {"7": {"finalPrice": {"amount": 15}}, "8": {"finalPrice": {"amount": 20}}},
        "salable": {"93": {"50": ["7"]}},
    }}});
    let block = format!("<div data-role=swatches></div><script type=text/x-init>{data}</script>");
    assert_eq!(variants(&tee(&buy_form("", &block))), BLUE_AND_GREEN);
}

#[test]
fn a_list_of_the_choices_in_stock_marks_the_others_as_sold_out() {
    let data = in_script(&json!({"in_stock_attributes": ["blue"]}));
    let item = tee(&(data + &buy_form("", &colors())));
    assert_eq!(variants(&item), ["Blue null true", "Green null false"]);
}

#[test]
fn the_only_variant_of_a_plain_product_gives_its_reduction_and_no_option() {
    let only = json!({"option1": "Default Title", "price": 1500, "compare_at_price": 1900});
    let item = tee(&in_script(
        &json!({"title": "Tee", "options": ["Title"], "variants": [only]}),
    ));
    assert_eq!(item["list_price"], 19);
    assert_eq!(item.get("options").or(item.get("variants")), None);
}

#[test]
fn too_many_variants_leave_only_the_options_of_the_form() {
    let variant = |number: u32| json!({"color": "Blue", "size": number, "price": 15});
    let data = json!({"title": "Tee", "variants": (0..5_000).map(variant).collect::<Json>()});
    let item = tee(&(in_script(&data) + &buy_form("", &colors())));
    assert_eq!(item["options"], json!({"color": ["Blue", "Green"]}));
    assert_eq!(variants(&item), [""; 0]);
}

#[test]
fn data_is_found_among_any_code_and_a_script_that_is_cut_short_gives_none() {
    const CODE: [&str; 12] = [
        "{\"",
        "[{\"a\":",
        "\"",
        "}",
        "]",
        "\\",
        "é",
        "if (a) { b(); }",
        "[1,\"",
        "variants",
        "\n",
        "{\"k\":1}",
    ];
    let data = in_cents("Tee").to_string();
    let mut rng = fastrand::Rng::with_seed(15);
    for _ in 0..200 {
        let before: String = (0..rng.usize(..12))
            .map(|_| rng.choice(CODE).unwrap())
            .collect();
        let after: String = (0..rng.usize(..12))
            .map(|_| rng.choice(CODE).unwrap())
            .collect();
        let whole = format!("<script>{before};\nuse({data});{after}</script>");
        assert_eq!(variants(&tee(&whole)), BLUE_AND_GREEN, "{whole}");
        let cut = format!(
            "<script>{before};\nuse({}</script>",
            &data[..rng.usize(..data.len())]
        );
        assert_eq!(variants(&tee(&cut)), [""; 0], "{cut}");
    }
}

#[test]
fn a_count_of_none_is_sold_out_only_where_others_are_counted() {
    let with = |blue: u32| {
        let variants = json!([
            {"color": "Blue", "priceCents": 1500, "stockLevel": blue},
            {"color": "Green", "priceCents": 2000, "stockLevel": 0},
        ]);
        tee(&in_script(&json!({"title": "Tee", "variants": variants})))
    };
    assert_eq!(variants(&with(3)), BLUE_AND_GREEN);
    assert_eq!(variants(&with(0)), ["Blue 15 null", "Green 20 null"]);
}
