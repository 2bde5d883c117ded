use super::*;

#[test]
fn prices_are_read_in_the_convention_of_their_currency_and_language() {
    for (language, price, currency, expected) in [
        ("", json!("39,99"), "EUR", json!([39.99, "EUR"])),
        ("", json!("26,00\u{a0}€"), "", json!([26, "EUR"])),
        ("", json!("$149.990"), "CLP", json!([149_990, "CLP"])),
        ("", json!("1,299"), "usd", json!([1299, "USD"])),
        ("", json!("1.250"), "KWD", json!([1.25, "KWD"])),
        ("", json!("₹1,23,456"), "", json!([123_456, "INR"])),
        ("", json!("CHF 1'299.50"), "", json!([1299.5, "CHF"])),
        ("", json!("$19.99"), "", json!([19.99, null])),
        ("", json!("10 – 20 EUR"), "", json!([10, "EUR"])),
        ("de", json!("1.234 €"), "EUR", json!([1234, "EUR"])),
        ("de", json!("12.50"), "EUR", json!([12.5, "EUR"])),
        ("de", json!(1.234), "EUR", json!([1.234, "EUR"])),
        ("", json!("0.00"), "EUR", json!([null, null])),
        ("", json!("On request"), "EUR", json!([null, null])),
    ] {
        let page = item_in(
            language,
            "Product",
            json!({"offers": {"price": price, "priceCurrency": currency}}),
        );
        assert_eq!(
            json!([page.rows[0]["price"], page.rows[0]["currency"]]),
            expected,
            "{price}"
        );
        assert_eq!(page.warnings, [""; 0], "{price}");
    }
}

#[test]
fn the_price_is_the_lowest_that_anyone_can_pay() {
    let listed = json!({"price": 5, "priceType": "https://schema.org/StrikethroughPrice"});
    let members = json!({"price": 6, "validForMemberTier": {"name": "Gold"}});
    for offers in [
        json!({"priceSpecification": [listed, members, {"price": "12", "priceCurrency": "EUR"}]}),
        json!({"@type": "AggregateOffer", "lowPrice": 12, "highPrice": 30, "priceCurrency": "EUR"}),
        json!({"priceCurrency": "EUR", "offers": [{"price": 14}, {"price": 12}]}),
        json!([{"price": 12, "priceCurrency": "EUR"}, {"price": 10, "priceCurrency": "GBP"}]),
        json!([
            {"price": 9, "priceCurrency": "EUR", "availability": "SoldOut"},
            {"price": 12, "priceCurrency": "EUR"},
        ]),
    ] {
        let row = &item("Product", json!({"offers": offers})).rows[0];
        assert_eq!(
            json!([row["price"], row["currency"]]),
            json!([12, "EUR"]),
            "{offers}"
        );
    }
    assert_eq!(
        item("Event", json!({"offers": {"price": "0"}})).rows[0]["price"],
        0
    );
}

#[test]
fn availability_is_an_address_or_a_word() {
    for (written, expected) in [
        (json!("http://schema.org/InStock"), json!(true)),
        (json!("https://schema.org/OutOfStock"), json!(false)),
        (json!({"@id": "https://schema.org/InStock"}), json!(true)),
        (json!("in stock"), json!(true)),
        (json!("PreOrder"), json!(false)),
        (json!("ask us"), Json::Null),
    ] {
        assert_eq!(
            item("Product", json!({"offers": {"availability": written}})).rows[0]["in_stock"],
            expected
        );
    }
}

#[test]
fn pay_is_normalised() {
    let pay = |min: u32, max: u32, period: &str| json!({"min": min, "max": max, "currency": "USD", "period": period});
    for (written, expected) in [
        (
            json!({"value": {"minValue": 40, "maxValue": "45", "unitText": "HOUR"}}),
            pay(40, 45, "hour"),
        ),
        (
            json!({"value": {"value": "80,000", "unitText": "YEARLY"}}),
            pay(80_000, 80_000, "year"),
        ),
        (
            json!({"value": "80000", "unitCode": "ANN"}),
            pay(80_000, 80_000, "year"),
        ),
        (
            json!({"minValue": 1, "maxValue": 2, "unitText": "p.a."}),
            pay(1, 2, "year"),
        ),
        (
            json!({"minValue": 1, "maxValue": 2, "value": {"unitText": "Month"}}),
            pay(1, 2, "month"),
        ),
        (json!("$80-100k per year"), pay(80_000, 100_000, "year")),
        (
            json!({"value": "$25 per hour", "unitText": "YEAR"}),
            pay(25, 25, "hour"),
        ),
        (
            json!("$45,000 + benefits per year"),
            pay(45_000, 45_000, "year"),
        ),
        (
            json!("Up to $45,000 + benefits"),
            json!({"max": 45_000, "currency": "USD"}),
        ),
        (
            json!("Starting at $20 per hour"),
            json!({"min": 20, "currency": "USD", "period": "hour"}),
        ),
        (
            json!("Up to $30/hr"),
            json!({"max": 30, "currency": "USD", "period": "hour"}),
        ),
        (
            json!({"currency": "INR", "value": {"minValue": 0, "maxValue": 9}}),
            json!({"max": 9, "currency": "INR"}),
        ),
        (
            json!({"value": 9, "unitText": "BI-WEEKLY"}),
            json!({"min": 9, "max": 9, "currency": "USD"}),
        ),
        (
            json!({"value": {"value": 0, "minValue": "", "unitText": "YEAR"}}),
            Json::Null,
        ),
        (json!("Competitive"), Json::Null),
    ] {
        let page = item(
            "JobPosting",
            json!({"baseSalary": written, "salaryCurrency": "USD"}),
        );
        assert_eq!(
            (&page.rows[0]["salary"], page.warnings.len()),
            (&expected, 0),
            "{written}"
        );
    }
}

#[test]
fn a_price_with_conditions_counts_only_where_there_is_no_other() {
    let price = |specifications: Json| {
        item(
            "Product",
            json!({"offers": {"priceSpecification": specifications}}),
        )
        .rows[0]["price"]
            .clone()
    };
    for (key, condition) in [
        (
            "referenceQuantity",
            json!({"value": 100, "unitCode": "GRM"}),
        ),
        ("eligibleQuantity", json!({"minValue": 100})),
        ("valueAddedTaxIncluded", json!(false)),
        ("validFrom", json!("2999-01-01")),
        ("validThrough", json!("2020-01-01")),
    ] {
        let conditional = json!({"price": 7, key: condition});
        assert_eq!(
            [
                price(json!([conditional, {"price": 12}])),
                price(conditional)
            ],
            [12, 7],
            "{key}"
        );
    }
    assert_eq!(
        price(json!({"price": 7, "priceComponentType": "https://schema.org/Installment"})),
        Json::Null
    );
}

#[test]
fn a_lower_price_that_nobody_gets_is_passed_over() {
    let sold_out = json!({"price": 9, "availability": "OutOfStock"});
    for offers in [
        json!([{"price": 12}, {"price": 9, "validForMemberTier": {"name": "Gold"}}]),
        json!([{"price": 12}, {"price": 9, "priceValidUntil": "2020-01-01"}]),
        json!([{"@type": "AggregateOffer", "lowPrice": 12}, {"price": 50}]),
        json!({"lowPrice": 9, "offers": [sold_out, {"price": 12}]}),
        json!({"lowPrice": 12, "offers": [{"price": 50}]}),
    ] {
        assert_eq!(
            item("Product", json!({"offers": offers})).rows[0]["price"],
            12,
            "{offers}"
        );
    }
    let offer = |inner: &str| {
        format!("<p itemprop=offers itemscope itemtype=//schema.org/Offer>{inner}</p>")
    };
    let product = |inner: String| {
        format!("<div itemscope itemtype=//schema.org/Product><h1 itemprop=name>Mug</h1>{inner}")
    };
    let tag =
        |name: &str, content: &str| format!("<meta property=product:{name} content={content}>");
    let sale = |end| {
        tag("price:amount", "12")
            + &tag("sale_price:amount", "9")
            + &tag("sale_price_dates:end", end)
    };
    for (html, expected) in [
        (
            product(offer(
                "<del><b itemprop=price>9</b></del><b itemprop=price>12</b>",
            )),
            12,
        ),
        (
            product(format!(
                "{}<div class=related>{}",
                offer("<b itemprop=price>12</b>"),
                offer("<b itemprop=price>9</b>")
            )),
            12,
        ),
        (format!("<title>Mug</title>{}", sale("2020-01-01")), 12),
        (format!("<title>Mug</title>{}", sale("2999-01-01")), 9),
    ] {
        assert_eq!(read(&html).rows[0]["price"], expected, "{html}");
    }
}

#[test]
fn three_decimals_in_markup_are_not_taken_for_thousands() {
    let page = item_in(
        "fr",
        "Product",
        json!({"offers": {"price": "12.396", "priceCurrency": "EUR"}}),
    );
    assert_eq!(
        (&page.rows[0]["price"], page.warnings.len()),
        (&Json::Null, 1)
    );
}

#[test]
fn the_variant_is_the_one_in_the_address_or_the_cheapest_in_stock() {
    let offer = |number: u32, price: u32, stock: &str| {
        json!({
            "url": format!("/hat?variant={number}"),
            "price": price,
            "availability": stock,
            "sku": number,
        })
    };
    let offers = [
        offer(1, 10, "OutOfStock"),
        offer(2, 30, "InStock"),
        offer(3, 20, "InStock"),
    ];
    let hat = |offers: Json| json!({"@type": "Product", "name": "Hat", "offers": offers});
    for (markup, sku) in [
        (hat(json!(offers)), Json::Null),
        (json!(offers.clone().map(hat)), json!("3")),
    ] {
        let shown = |path: &str| {
            let [row] = read_with("", path, &script(&markup))
                .rows
                .try_into()
                .unwrap();
            json!([row["price"], row["in_stock"], row["sku"]])
        };
        assert_eq!(shown("/hat"), json!([20, true, sku]), "{markup}");
        assert_eq!(
            shown("/hat?variant=1&utm_source=mail"),
            json!([10, false, "1"]),
            "{markup}"
        );
    }
}

#[test]
fn a_period_in_the_text_overrules_the_unit_only_if_it_is_that_of_the_pay() {
    for (text, unit, expected) in [
        ("£25,000 Mon-Fri", "YEAR", json!("year")),
        ("£28,000 day shift", "YEAR", Json::Null),
        ("$32,000 + weekly bonus", "", Json::Null),
        ("$25, paid weekly", "HOUR", Json::Null),
        ("$2,000 biweekly", "YEAR", Json::Null),
        ("£30,000 per annum + weekly bonus", "", json!("year")),
        ("£30,000 pa DOE", "", json!("year")),
        ("Annual salary $50,000", "", json!("year")),
        ("£400 day rate", "YEAR", json!("day")),
        ("£500 p/d", "YEAR", json!("day")),
        ("$25 an hour depending on experience", "YEAR", json!("hour")),
        ("3 500 € monatlich", "YEAR", json!("month")),
        ("35 000 € brut par an", "", json!("year")),
        ("時給1,200円", "YEAR", json!("hour")),
    ] {
        let salary = &item_in(
            "en",
            "JobPosting",
            json!({"baseSalary": {"value": text, "unitText": unit}}),
        )
        .rows[0]["salary"];
        assert_eq!(
            (salary["min"].is_number(), &salary["period"]),
            (true, &expected),
            "{text}"
        );
    }
}

#[test]
fn words_scale_pay_and_open_its_range() {
    for (text, expected) in [
        ("45-55 TEUR", json!([45_000, 55_000])),
        ("₹5 - 8 Lacs P.A.", json!([500_000, 800_000])),
        ("80-100 тыс. руб.", json!([80_000, 100_000])),
        ("Between $50,000 and $60,000", json!([50_000, 60_000])),
        ("bis 60 000 €", json!([null, 60_000])),
        ("Upto £40,000", json!([null, 40_000])),
        ("À partir de 35 000 €", json!([35_000, null])),
        ("£30,000 depending on experience", json!([30_000, 30_000])),
    ] {
        let salary = &item_in("en", "JobPosting", json!({"baseSalary": text})).rows[0]["salary"];
        assert_eq!(json!([salary["min"], salary["max"]]), expected, "{text}");
    }
}
