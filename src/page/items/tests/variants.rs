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
        let price = rng.usize(15..1000);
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

/// A tee at $15 on a page without scripts, whose sizes have these texts.
fn sizes(texts: &[&str]) -> Json {
    let form = buy_form("", &select("Size", "s", texts));
    tee_without_scripts(&format!("<p>$15.00</p>{form}"))
}

#[test]
fn a_note_that_may_mean_sold_out_never_reads_as_in_stock() {
    for (note, state) in [
        ("(sin stock)", "false"),
        ("- niet op voorraad", "false"),
        ("(0 left)", "false"),
        ("- Notify me", "false"),
        ("(only 2 left)", "true"),
        ("(loppuunmyyty)", "null"),
    ] {
        let found = variants(&sizes(&["S", &format!("M {note}")]));
        assert_eq!(found[0], "S 15 true", "{note}");
        assert!(found[1].ends_with(state), "{note}: {found:?}");
    }
    let form = buy_form("", &select("Size", "s", &["S", "M"]));
    let beside = tee_without_scripts(&format!("<p>$15.00</p><p>M is sold out.</p>{form}"));
    assert_eq!(variants(&beside), ["S 15 null", "M 15 null"]);
}

#[test]
fn an_amount_without_a_sign_is_a_price_only_if_the_products_bears_it_out() {
    let surcharge = sizes(&["S", "XL ($3.00)"]);
    assert_eq!(variants(&surcharge), ["S null true", "XL null true"]);
    let dearer = sizes(&["S", "XL ($18.00)"]);
    assert_eq!(variants(&dearer), ["S null true", "XL 18 true"]);
    let reduced = sizes(&["S - $15 (was $19)", "XL - $20"]);
    assert_eq!(variants(&reduced), ["S 15 true", "XL 20 true"]);
    assert_eq!(reduced["list_price"], 19);
    for item in [surcharge, dearer, reduced] {
        assert_eq!(item["price"], 15);
    }
}

#[test]
fn a_choices_attributes_give_its_price_and_stock() {
    let with = |small: &str, large: &str| {
        let control = format!("<select name=size><option {small}>S<option {large}>L</select>");
        variants(&tee_without_scripts(&format!(
            "<p>$15.00</p>{}",
            buy_form("", &control)
        )))
    };
    assert_eq!(
        with(
            "data-price=15 data-stock=4",
            "data-price=20.00 data-stock=0"
        ),
        ["S 15 true", "L 20 false"]
    );
    assert_eq!(
        with("data-price=0", "data-price=30 data-available=false"),
        ["S null true", "L null false"]
    );
}

#[test]
fn a_script_that_only_counts_visitors_changes_no_price() {
    let form = buy_form("", &select("Size", "s", &["S"]));
    let with = |more: &str| variants(&tee_without_scripts(&format!("<p>$15.00</p>{form}{more}")));
    let counter = "<script src=/analytics.js></script><script>counted = []</script>";
    assert_eq!(with(counter), ["S 15 true"]);
    assert_eq!(with("<script>s.onchange = redraw</script>"), [""; 0]);
}

#[test]
fn a_colour_with_its_own_page_gives_that_page_its_price() {
    let variant = |color: &str, price: u32| {
        let offers = offer(price, "InStock");
        json!({"color": color, "size": "S", "url": format!("/{color}"), "offers": offers})
    };
    let read = |other: Json| {
        let group = json!({
            "@type": "ProductGroup", "name": "Tee", "variesBy": "size",
            "hasVariant": [variant("green", 20), other],
        });
        read_with("", "/green", &script(group)).rows.remove(0)
    };
    assert_eq!(read(variant("blue", 15))["price"], 20);
    assert_eq!(
        variants(&read(json!({"url": "/blue"}))),
        ["S green 20 true"]
    );
}

#[test]
fn variants_may_only_name_the_id_of_their_group() {
    let variant = |color: &str, price: u32| {
        json!({
            "@type": "Product", "name": color, "color": color, "inProductGroupWithID": "7",
            "offers": offer(price, "InStock"),
        })
    };
    let group = json!({"@type": "ProductGroup", "name": "Tee", "productGroupID": "7"});
    let read = read_with(
        "",
        "/here",
        &script(json!([group, variant("Blue", 15), variant("Green", 20)])),
    );
    assert_eq!(read.titles(), [("Tee", true)]);
    assert_eq!(variants(&read.rows[0]), ["Blue 15 true", "Green 20 true"]);
}
