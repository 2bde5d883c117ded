//! Options and variants in markup and in the form that buys.

use serde_json::{Value as Json, json};

use super::{buy_form, item, read_with, script, select, tee, tee_without_scripts, variants};

fn offer(price: u32, availability: &str) -> Json {
    json!({"price": price, "priceCurrency": "USD", "availability": availability})
}

fn group() -> Json {
    let variant = |color: &str, offers: Json| {
        let url = format!("/here?color={color}");
        json!({"color": color, "material": "Cotton", "url": url, "offers": offers})
    };
    let members = [
        variant("Blue", offer(15, "OutOfStock")),
        variant("Green", offer(20, "InStock")),
        variant("Red", json!({"availability": "InStock"})),
    ];
    json!({
        "@type": "ProductGroup",
        "name": "Tee",
        "variesBy": "https://schema.org/color",
        "hasVariant": members,
    })
}

#[test]
fn a_group_has_the_price_of_its_cheapest_variant_in_stock_unless_the_address_picks_one() {
    let whole = &read_with("", "/here", &script(group())).rows[0];
    assert_eq!(whole["options"], json!({"color": ["Blue", "Green", "Red"]}));
    assert_eq!(
        variants(whole),
        ["Blue 15 false", "Green 20 true", "Red null true"]
    );
    assert_eq!(
        json!([whole["price"], whole["in_stock"]]),
        json!([20, true])
    );

    let blue = &read_with("", "/here?color=Blue", &script(group())).rows[0];
    assert_eq!(
        json!([blue["price"], blue["in_stock"], blue["price_max"]]),
        json!([15, false, 20])
    );
}

#[test]
fn offers_are_variants_only_if_they_are_of_different_things_from_one_seller() {
    let with = |key: &str, values: [&str; 2]| {
        let mut offers = [offer(15, "InStock"), offer(20, "InStock")];
        for (offer, value) in offers.iter_mut().zip(values) {
            offer[key] = value.into();
            offer["sku"] = value.into();
        }
        variants(&item("Product", json!({"offers": offers})).rows[0])
    };
    assert_eq!(
        with("name", ["Sample - 250 g", "Sample - 1 kg"]),
        ["250 g 15 true", "1 kg 20 true"]
    );
    assert_eq!(with("seller", ["Ann", "Bo"]), [""; 0]);
    assert_eq!(with("name", ["Sample", "Sample"]), [""; 0]);
}

#[test]
fn a_choice_has_the_products_price_only_where_nothing_can_change_it() {
    let form = buy_form("", &select("Size: *", "s", &["S", "M (sold out)"]));
    let plain = format!("<p>$15.00</p>{form}");
    assert_eq!(
        variants(&tee_without_scripts(&plain)),
        ["S 15 true", "M 15 false"]
    );
    assert_eq!(variants(&tee(&plain)), ["S null true", "M null false"]);
    for lowest in [
        "From <b>$15.00</b>",
        "$15.00 – $20.00",
        "<b>$15.00</b> to <b>$20.00</b>",
    ] {
        let item = tee_without_scripts(&format!("<p>{lowest}</p>{form}"));
        assert_eq!(variants(&item), ["S null true", "M null false"], "{lowest}");
    }
}

#[test]
fn a_form_that_tells_nothing_of_its_choices_gives_only_options() {
    let controls =
        select("Choose a colour", "c", &["Blue"]) + &select("Quantity", "n", &["1", "2"]);
    let item = tee(&buy_form("", &controls));
    assert_eq!(item["options"], json!({"colour": ["Blue"]}));
    assert_eq!(item.get("variants"), None);
}

#[test]
fn marks_that_a_script_may_lift_say_nothing_of_the_stock() {
    let sizes = select("Size", "s", &["S", "M (sold out)"]);
    let two_controls = sizes + &select("Color", "c", &["Blue", "Green"]);
    let all_off = "<select name=size><option disabled>S<option disabled>M</select>";
    for controls in [two_controls.as_str(), all_off] {
        let item = tee(&buy_form("", controls));
        assert_eq!(item["options"]["size"], json!(["S", "M"]));
        assert_eq!(
            json!([item["in_stock"], item["variants"]]),
            json!([true, null])
        );
    }
}

#[test]
fn the_form_of_another_product_is_not_read() {
    let form = buy_form("", &select("Size", "s", &["S"]));
    for other in [
        format!("<div class=related>{form}</div>"),
        format!("<ul><li><h3><a href=/cap>Cap</a></h3>{form}</ul>"),
    ] {
        assert_eq!(tee(&other).get("options"), None, "{other}");
    }
}

#[test]
fn radio_buttons_are_named_by_their_legend_and_may_stand_outside_their_form() {
    let radio = |value: &str, more: &str| {
        format!(
            "<input type=radio form=buy name=o1 id={value} value={value} {more}><label for={value}>\
             {value}<span class=visually-hidden>Sold out</span></label>"
        )
    };
    let radios = radio("Blue", "checked") + &radio("Green", "class=disabled");
    let item = tee(&format!(
        "<fieldset><legend>Color</legend>{radios}</fieldset>{}",
        buy_form("id=buy", "")
    ));
    assert_eq!(item["options"], json!({"color": ["Blue", "Green"]}));
    assert_eq!(variants(&item), ["Blue null true", "Green null false"]);
}

#[test]
fn surcharges_add_up() {
    let controls = select("Size", "s", &["S", "XL (+$2.50)"])
        + &select("Print", "p", &["None (-$1)", "Logo +$4"]);
    let item = tee(&buy_form("", &controls));
    let expected = [
        "S None 14 null",
        "S Logo 19 null",
        "XL None 16.5 null",
        "XL Logo 21.5 null",
    ];
    assert_eq!(variants(&item), expected);
}

#[test]
fn a_choice_keeps_its_value_whatever_notes_follow() {
    const VALUES: [&str; 6] = [
        "S",
        "Navy - White",
        "6-9 months (74 cm)",
        "1,5 l",
        "Größe 2",
        "$25",
    ];
    const NOTES: [(&str, &str); 3] = [(" (", ")"), (" - ", ""), (": ", "")];
    let mut rng = fastrand::Rng::with_seed(15);
    for _ in 0..200 {
        let value = rng.choice(VALUES).unwrap();
        let price = 1 + rng.usize(..999);
        let (open, close) = rng.choice(NOTES).unwrap();
        let is_in_stock = rng.usize(..2) == 0;
        let stock = if is_in_stock { "in stock" } else { "Sold out" };
        let mut notes = [
            format!("{open}${price}.00{close}"),
            format!("{open}{stock}{close}"),
        ];
        notes.rotate_left(rng.usize(..2));
        let text = format!("{value}{}", notes.concat());
        let item = tee(&buy_form("", &select("Size", "s", &[&text, "XXL"])));
        assert_eq!(
            variants(&item)[0],
            format!("{value} {price} {is_in_stock}"),
            "{text}"
        );
    }
}
