//! Random values, written in each way that a reader knows, and read back.

use jiff::ToSpan as _;
use jiff::civil::{Date, date};

use super::*;

const ROUNDS: usize = 300;

/// Reads one page with a thing of this `kind` for each case, and compares these `keys` of each.
fn check(seed: u64, kind: &str, keys: &[&str], case: impl Fn(&mut fastrand::Rng) -> (Json, Json)) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (mut things, expected): (Vec<Json>, Vec<Json>) =
        (0..ROUNDS).map(|_| case(&mut rng)).unzip();
    for (number, thing) in things.iter_mut().enumerate() {
        thing["@type"] = json!(kind);
        thing["name"] = json!(number.to_string());
    }
    let page = read(&script(json!(things)));
    assert_eq!(page.rows.len(), ROUNDS);
    for ((row, thing), expected) in page.rows.iter().zip(&things).zip(expected) {
        let values: Json = keys.iter().map(|key| row[key].clone()).collect();
        assert_eq!(values, expected, "{thing}");
    }
}

#[test]
fn a_duration_is_read_back_with_empty_parts_or_a_fraction() {
    check(1, "Recipe", &["minutes"], |rng| {
        let hours = rng.u32(..30);
        let quarters = rng.usize(1..4);
        let minutes = quarters as u32 * 15;
        let whole = if hours == 0 {
            String::new()
        } else {
            hours.to_string()
        };
        let written = match rng.u8(..4) {
            0 => format!("PT{whole}H{minutes}MS"),
            1 => format!("PYMDT{whole}H{minutes}M"),
            2 => format!("{whole}{} hours", ["¼", "½", "¾"][quarters - 1]),
            _ => format!("{whole} {} h", ["1/4", "1/2", "3/4"][quarters - 1]),
        };
        (json!({"totalTime": written}), json!([hours * 60 + minutes]))
    });
}

#[test]
fn a_price_is_read_back_however_its_cents_are_parted() {
    check(2, "Product", &["price", "currency"], |rng| {
        let whole = rng.u32(1..100_000);
        let cents = rng.u8(1..100);
        let gap = rng.choice([", ", " , ", " ,", ". ", ",\u{a0}"]).unwrap();
        let written = match rng.u8(..3) {
            0 => format!("{whole}{gap}{cents:02} €"),
            1 => format!("EUR {whole}{gap}{cents:02}"),
            _ => format!("{whole}€{cents:02}"),
        };
        let price: f64 = format!("{whole}.{cents:02}").parse().unwrap();
        (json!({"offers": {"price": written}}), json!([price, "EUR"]))
    });
}

#[test]
fn ingredients_are_read_back_from_one_text() {
    check(3, "Recipe", &["ingredients"], |rng| {
        let names = ["g rice", "leeks, sliced", "tins (2, 3 if small)", "l œuf"];
        let lines: Vec<String> = (1..rng.usize(3..9))
            .map(|amount| format!("{amount},5 {}", rng.choice(names).unwrap()))
            .collect();
        let between = rng
            .choice(["\n", "\r\n\r\n", "<br>", ", ", "; ", " • "])
            .unwrap();
        (
            json!({"recipeIngredient": lines.join(between)}),
            json!([lines]),
        )
    });
}

#[test]
fn a_weekly_schedule_runs_from_its_first_date_to_its_last() {
    check(4, "Event", &["starts", "ends"], |rng| {
        let some_day = date(2030, 1, 1) + rng.i32(0..1_500).days();
        let weeks = rng.i32(1..4);
        let dates: Vec<Date> = some_day
            .series(weeks.weeks())
            .take(rng.usize(1..20))
            .collect();
        let last = dates[dates.len() - 1];
        // Begin earlier in the same week, and end before the next date.
        let since_monday = i32::from(some_day.weekday().to_monday_zero_offset());
        let mut schedule = json!({
            "startDate": some_day - rng.i32(0..=since_monday).days(),
            "repeatFrequency": format!("P{weeks}W"),
            "byDay": format!("https://schema.org/{:?}", some_day.weekday()),
        });
        if rng.bool() {
            schedule["repeatCount"] = json!(dates.len());
        } else {
            schedule["endDate"] = json!(last + rng.i32(0..weeks * 7).days());
        }
        (json!({"eventSchedule": schedule}), json!([some_day, last]))
    });
}

#[test]
fn no_schedule_or_list_makes_a_reader_panic() {
    let pieces: Vec<&str> = "0|1|-|127|-128|P|W|M|D|TU|,| |(|é|½|/|€|:|9999-12-30|\n"
        .split('|')
        .collect();
    let keys = [
        "byDay",
        "byMonthDay",
        "byMonthWeek",
        "repeatFrequency",
        "repeatCount",
        "duration",
        "endTime",
        "endDate",
    ];
    check(5, "Event", &["location"], |rng| {
        let text: String = (0..rng.usize(1..5))
            .map(|_| *rng.choice(&pieces).unwrap())
            .collect();
        let mut schedule = json!({"startDate": "9998-12-30", "startTime": "23:00"});
        schedule[rng.choice(keys).unwrap()] = json!(text);
        let recipe = json!({"@type": "Recipe", "recipeIngredient": text, "totalTime": text});
        let event = json!({"location": "Hall", "eventSchedule": schedule, "about": recipe});
        (event, json!([["Hall"]]))
    });
}
