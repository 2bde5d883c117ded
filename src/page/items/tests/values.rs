use super::*;
use crate::page::items::Value;

#[test]
fn a_doubtful_value_is_left_out_with_one_warning() {
    let price = |price: Json, currency: &str| json!({"offers": {"price": price, "priceCurrency": currency}});
    for (kind, field, properties) in [
        ("Product", "price", price(json!("1.234"), "EUR")),
        ("Product", "price", price(json!("was 30 now 20"), "EUR")),
        ("Product", "price", price(json!("1.2.3"), "EUR")),
        ("Product", "price", price(json!("-5"), "EUR")),
        ("Product", "price", price(json!(149.99), "CLP")),
        (
            "Product",
            "rating",
            json!({"aggregateRating": {"ratingValue": 8.6}}),
        ),
        (
            "Article",
            "published",
            json!({"datePublished": "01/02/2024"}),
        ),
        (
            "Article",
            "published",
            json!({"datePublished": "2024-02-30"}),
        ),
        ("Recipe", "minutes", json!({"totalTime": "1:30"})),
        ("Recipe", "minutes", json!({"totalTime": "P30M"})),
        (
            "JobPosting",
            "salary",
            json!({"baseSalary": {"minValue": 90, "maxValue": 9}}),
        ),
        (
            "JobPosting",
            "salary",
            json!({"baseSalary": "Competitive + 401k"}),
        ),
        (
            "JobPosting",
            "salary",
            json!({"baseSalary": "25 days holiday"}),
        ),
        ("JobPosting", "salary", json!({"baseSalary": "Band 5"})),
        (
            "JobPosting",
            "salary",
            json!({"baseSalary": "Competitive + £5,000 car allowance"}),
        ),
        (
            "JobPosting",
            "salary",
            json!({"baseSalary": "$50,000 and 401k"}),
        ),
        ("JobPosting", "salary", json!({"baseSalary": "30 mil €"})),
        ("JobPosting", "salary", json!({"baseSalary": "₹12L - ₹18L"})),
        ("Event", "starts", json!({"startDate": "mar, 5 gen 2027"})),
    ] {
        let page = item(kind, properties.clone());
        assert_eq!(page.rows[0][field], Json::Null, "{properties}");
        assert!(
            matches!(&page.warnings[..], [warning] if warning.starts_with(field)),
            "{:?}",
            page.warnings
        );
    }
}

#[test]
fn every_spelling_of_a_date_gives_the_same_day() {
    for written in [
        "2024-03-15",
        "2024-03-15T23:30:00Z",
        "2024-03-15T00:10:00.123+0530",
        "2024-03-15T23:30:00.123456-08:00",
        "2024-03-15 23:30:00 UTC",
        "March 15, 2024",
        "15th Mar 2024",
        "Fri, 15 Mar 2024 10:00:00 GMT",
        "Fri Mar 15 10:00:00 UTC 2024",
        "15/03/2024",
        "3/15/2024 9:00 PM",
        "15.03.2024",
        "20240315",
        "1710500000",
    ] {
        assert_eq!(
            item("JobPosting", json!({"datePosted": written})).rows[0]["posted"],
            "2024-03-15",
            "{written}"
        );
    }
}

#[test]
fn events_keep_their_time_and_offset() {
    for (written, expected) in [
        ("2030-05-01T19:30:00.000+0530", "2030-05-01T19:30:00+05:30"),
        ("2030-05-01T19:30-04", "2030-05-01T19:30:00-04:00"),
        ("2030-05-01 19:30:00 UTC", "2030-05-01T19:30:00Z"),
        ("May 1, 2030 7:30 pm", "2030-05-01T19:30:00"),
        ("May 1, 2030 7:30-9:00 pm", "2030-05-01"),
        ("May 1, 2030 7:30 to 9:00 pm", "2030-05-01"),
        ("2030-05-01T19:30:00+5.5:00", "2030-05-01T19:30:00"),
        ("mar. 5 janv. 2027", "2027-01-05"),
        ("Mar. 5, 2027", "2027-03-05"),
        ("2030-05-01", "2030-05-01"),
    ] {
        assert_eq!(
            item("MusicEvent", json!({"startDate": written})).rows[0]["starts"],
            expected
        );
    }
}

#[test]
fn an_event_that_is_off_says_so() {
    let status =
        |written: &str| item("Event", json!({"eventStatus": written})).rows[0]["status"].clone();
    let statuses = [
        "https://schema.org/EventCancelled",
        "EventPostponed",
        "https://schema.org/EventScheduled",
    ]
    .map(status);
    assert_eq!(json!(statuses), json!(["cancelled", "postponed", null]));
}

#[test]
fn a_posting_lasts_through_its_last_day_and_placeholders_never_expire() {
    for (written, expected) in [
        ("2024-01-01", Some(1_704_153_599)),
        ("2024-01-01T01:00:00+01:00", Some(1_704_067_200)),
        ("1970-01-01T00:00:00Z", None),
        ("1970-01-31", None),
        ("1969-12-31T19:00:00-05:00", None),
        ("0001-01-01T00:00:00", None),
        ("0000-00-00", None),
    ] {
        let page = item("JobPosting", json!({"validThrough": written}));
        assert_eq!(
            (page.items[0].expires, page.warnings.len()),
            (expected, 0),
            "{written}"
        );
    }
}

#[test]
fn durations_are_minutes() {
    for written in [
        "PT1H30M",
        "PT90M",
        "P0Y0M0DT1H30M0.000S",
        "PT1.5H",
        "1 hr 30 mins",
        "1h30",
        "01:30:00",
        "90",
    ] {
        assert_eq!(
            item("Recipe", json!({"totalTime": written})).rows[0]["minutes"],
            90,
            "{written}"
        );
    }
    assert_eq!(
        item(
            "Recipe",
            json!({"totalTime": "PT0M", "prepTime": "PT5M", "cookTime": "P1D"})
        )
        .rows[0]["minutes"],
        1445
    );
    assert_eq!(
        item(
            "Recipe",
            json!({"totalTime": {"value": 2, "unitCode": "HUR"}})
        )
        .rows[0]["minutes"],
        120
    );
    assert_eq!(
        item("Recipe", json!({"prepTime": "PT5M"})).rows[0]["minutes"],
        Json::Null
    );
}

#[test]
fn ratings_are_out_of_five() {
    for rating in [
        json!({"ratingValue": "4,5"}),
        json!({"ratingValue": 9, "bestRating": "10"}),
        json!({"ratingValue": "90", "bestRating": 100}),
        json!({"ratingValue": "9/10"}),
        json!({"ratingValue": "4,5 von 5"}),
        json!({"ratingValue": "90%"}),
    ] {
        assert_eq!(
            item("Recipe", json!({"aggregateRating": rating})).rows[0]["rating"],
            4.5,
            "{rating}"
        );
    }
}

#[test]
fn places_and_remote_work() {
    let berlin = json!({
        "addressLocality": "Berlin",
        "addressRegion": "Berlin",
        "addressCountry": {"name": "DE"},
    });
    for (properties, expected) in [
        (
            json!({"jobLocation": {"address": berlin}}),
            json!([["Berlin, DE"], false]),
        ),
        (
            json!({"jobLocation": {"address": berlin}, "jobLocationType": "TELECOMMUTE"}),
            json!([["Berlin, DE"], true]),
        ),
        (
            json!({"jobLocation": {"address": "Lyon, France"}}),
            json!([["Lyon, France"], false]),
        ),
        (
            json!({"jobLocation": ["Oslo", "Remote (EU)"]}),
            json!([["Oslo", "Remote (EU)"], true]),
        ),
        (
            json!({"jobLocation": "Remote, NO"}),
            json!([["Remote, NO"], true]),
        ),
        (
            json!({"jobLocation": "Leeds (no remote)"}),
            json!([["Leeds (no remote)"], false]),
        ),
        (
            json!({"jobLocation": "Remote or Hybrid"}),
            json!([["Remote or Hybrid"], true]),
        ),
        (
            json!({"jobLocation": "Remote (non-US)"}),
            json!([["Remote (non-US)"], true]),
        ),
        (
            json!({"jobLocation": "Hybrid - Oslo; Remote - US"}),
            json!([["Hybrid - Oslo", "Remote - US"], true]),
        ),
        (
            json!({"jobLocation": "Hybrid remote in Oslo"}),
            json!([["Hybrid remote in Oslo"], false]),
        ),
        (
            json!({"jobLocation": "Remote (Hybrid)"}),
            json!([["Remote (Hybrid)"], null]),
        ),
        (
            json!({"jobLocation": "Oslo (not fully remote)"}),
            json!([["Oslo (not fully remote)"], null]),
        ),
        (
            json!({"jobLocation": "Virtual Reality Lab"}),
            json!([["Virtual Reality Lab"], false]),
        ),
        (
            json!({"jobLocation": "Distributed"}),
            json!([["Distributed"], null]),
        ),
        (
            json!({"jobLocation": "Oslo", "title": "Distributed systems"}),
            json!([["Oslo"], false]),
        ),
        (
            json!({"jobLocation": "Home Office"}),
            json!([["Home Office"], null]),
        ),
        (
            json!({"jobLocation": "Spain", "title": "Cook (Remote)"}),
            json!([["Spain"], null]),
        ),
        (
            json!({
                "jobLocation": {
                    "address": {"addressLocality": null, "addressRegion": "UNAVAILABLE"},
                },
            }),
            json!([null, null]),
        ),
    ] {
        let row = &item("JobPosting", properties).rows[0];
        assert_eq!(json!([row["location"], row["remote"]]), expected);
    }
    let parts = |location: Json| match &item("Event", json!({"location": location})).items[0].values
        ["location"]
    {
        Value::Places(places) => json!(places[0].parts),
        other => panic!("{other:?}"),
    };
    assert_eq!(
        parts(json!({"name": "Hall", "address": berlin})),
        json!([["Hall"], ["Berlin"], ["DE", "Germany", "Deutschland"]])
    );
    assert_eq!(
        parts(json!("Lyon, France")),
        json!([["Lyon"], ["France", "FR"]])
    );
    assert_eq!(
        parts(json!({"address": {"addressLocality": "Lyon, France"}})),
        json!([["Lyon"], ["France", "FR"]])
    );
    assert_eq!(parts(json!("Fresno, CA")), json!([["Fresno"], ["CA"]]));
    assert_eq!(
        parts(json!("France, Lyon")),
        json!([["France", "FR"], ["Lyon"]])
    );
    assert_eq!(
        parts(json!("Remote - US")),
        json!([["Remote - US", "US", "United States", "USA"]])
    );
}

#[test]
fn one_location_may_hold_several_places() {
    let at = |towns: Json, countries: Json| json!({"addressLocality": towns, "addressCountry": countries});
    let towns = || json!(["Bonn", "Lyon"]);
    for (address, expected) in [
        (
            json!([at(json!("Bonn"), json!("DE")), "Lyon, France"]),
            json!(["Bonn, DE", "Lyon, France"]),
        ),
        (
            at(json!(["Bonn", "Ulm"]), json!("DE")),
            json!(["Bonn, DE", "Ulm, DE"]),
        ),
        (
            at(towns(), json!(["DE", "FR"])),
            json!(["Bonn, DE", "Lyon, FR"]),
        ),
        (at(towns(), json!(["DE", "FR", "IT"])), towns()),
        (at(json!(null), json!(["DE", "FR"])), json!(["DE", "FR"])),
        (
            json!("Bonn | Lyon; Trinidad &amp; Tobago"),
            json!(["Bonn", "Lyon", "Trinidad & Tobago"]),
        ),
    ] {
        assert_eq!(
            item("JobPosting", json!({"jobLocation": {"address": address}})).rows[0]["location"],
            expected
        );
    }
}

#[test]
fn a_row_stays_short_and_the_value_whole() {
    let towns: Vec<String> = (0..251).map(|number| format!("Town {number}")).collect();
    let page = item("JobPosting", json!({"jobLocation": towns}));
    let row = Json::Object(page.items[0].to_json(&page.config.collections[0], "/", false));
    assert_eq!(
        row["location"].as_array().unwrap().len() as u64 + row["location_more"].as_u64().unwrap(),
        251
    );
    assert!(row.to_string().len() < 300, "{row}");
    assert!(
        matches!(&page.items[0].values["location"], Value::Places(places) if places.len() == 251)
    );
}

#[test]
fn a_remote_job_is_also_where_its_applicants_may_live() {
    let country = |name: &str| json!({"@type": "Country", "name": name});
    let austin = json!({"address": {"addressLocality": "Austin", "addressCountry": "US"}});
    for (office, allowed, expected) in [
        (
            austin,
            json!([country("USA"), country("Mexico")]),
            json!(["Austin, US", "Mexico"]),
        ),
        (
            json!("Fresno, CA"),
            country("Canada"),
            json!(["Fresno, CA", "Canada"]),
        ),
        (json!(null), country("Peru"), json!(["Peru"])),
    ] {
        let posting = json!({"jobLocation": office, "applicantLocationRequirements": allowed});
        assert_eq!(item("JobPosting", posting).rows[0]["location"], expected);
    }
}

#[test]
fn lists_are_split_and_prose_is_not() {
    let prose = "You have run services in production, and enjoy teaching others.";
    for (written, expected) in [
        (
            json!("Rust, C++; Cloud (AWS, GCP), rust"),
            json!(["Rust", "C++", "Cloud (AWS, GCP)"]),
        ),
        (
            json!("<ul><li>Go</li><li>CI/CD</li></ul>"),
            json!(["Go", "CI/CD"]),
        ),
        (
            json!([{"@type": "DefinedTerm", "name": "SQL"}]),
            json!(["SQL"]),
        ),
        (json!(prose), json!([prose])),
    ] {
        assert_eq!(
            item("JobPosting", json!({"skills": written})).rows[0]["skills"],
            expected
        );
    }
    assert_eq!(
        item("Recipe", json!({"recipeIngredient": ["1 onion, diced"]})).rows[0]["ingredients"],
        json!(["1 onion, diced"])
    );
}

#[test]
fn kinds_of_employment_get_their_usual_spelling() {
    for (written, expected) in [
        ("Full-time, contract", json!(["FULL_TIME", "CONTRACTOR"])),
        ("Part time/Temporary", json!(["PART_TIME", "TEMPORARY"])),
        ("Regular Full Time (Salary)", json!(["FULL_TIME"])),
        ("Fixed-term contract", json!(["TEMPORARY"])),
        ("Part-time nights", json!(["PART_TIME", "Part-time nights"])),
        ("Permanent contract", json!(["Permanent contract"])),
        ("Not full time", json!(["Not full time"])),
        ("Apprentice", json!(["Apprentice"])),
    ] {
        assert_eq!(
            item("JobPosting", json!({"employmentType": written})).rows[0]["employment_type"],
            expected
        );
    }
}

#[test]
fn text_is_plain_and_bounded() {
    let description = "&lt;p&gt;R&amp;amp;D in &lt;b&gt;Vec&lt;T&gt;&lt;/b&gt;&lt;/p&gt;\
                       &lt;p&gt;a &lt; b&lt;/p&gt;";
    let page = item(
        "JobPosting",
        json!({"description": description, "title": "é".repeat(5_000)}),
    );
    assert_eq!(page.items[0].description, "R&D in Vec<T> a < b");
    assert_eq!(page.items[0].title.chars().count(), 200);
}

#[test]
fn no_text_makes_a_reader_panic_or_give_a_number_that_is_not_finite() {
    let pieces: Vec<&str> = "0|1|12|999|2024|.|,| |-|–|:|/|k|€|$|é|万|P|T|H|M|pm|may|+|%|'|<b>|&|İ"
        .split('|')
        .collect();
    let mut rng = fastrand::Rng::with_seed(7);
    let mut noisy = |number: usize| {
        let text: String = (0..rng.usize(1..9))
            .map(|_| *rng.choice(&pieces).unwrap())
            .collect();
        json!({
            "@type": ["JobPosting", "Recipe", "Event"],
            "name": number.to_string(),
            "baseSalary": text,
            "skills": text,
            "validThrough": text,
            "totalTime": text,
            "startDate": text,
            "location": text,
            "offers": {"price": text},
            "aggregateRating": {"ratingValue": text},
        })
    };
    let page = read(&script((0..400).map(&mut noisy).collect::<Json>()));
    assert_eq!(page.items.len(), 1_200);
    let stored = serde_json::to_string(&page.items).unwrap();
    assert_eq!(
        serde_json::from_str::<Vec<Item>>(&stored).unwrap(),
        page.items
    );
}
