//! The period that pay is for, from its unit and from the employer's own words.

use super::text::is_among;
use crate::page::items::Period;

const NAMES: [(Period, &str); 5] = [
    (
        Period::Hour,
        "hour hours hourly hr h ph stunde stündlich stundenlohn std heure horaire hora ora uur timme godz час 時給 时薪 時薪",
    ),
    (
        Period::Day,
        "day days daily pd tag tagessatz jour día dia giorno dag 日給 日薪",
    ),
    (
        Period::Week,
        "week weeks weekly wk pw woche semaine semana settimana",
    ),
    (
        Period::Month,
        "month months monthly mo pcm pm monat monatlich monatsgehalt mtl mois mensuel mensuels mes mensual mensuales mês \
         mensal mese mensili maand månad miesiąc miesięcznie месяц 月給 月収 月薪 月",
    ),
    (
        Period::Year,
        "year years yearly yr annum annual annually pa lpa jahr jährlich jahresgehalt année annuel annuels año anual \
         anuales ano anno annui jaar år rok rocznie год 年収 年俸 年薪 年",
    ),
];
/// UN/CEFACT's codes. In running text `Mon` is Monday.
const CODES: [(Period, &str); 4] = [
    (Period::Hour, "hur"),
    (Period::Week, "wee"),
    (Period::Month, "mon"),
    (Period::Year, "ann"),
];
const ABBREVIATIONS: [(&str, &str); 9] = [
    ("p.a", " pa "),
    ("p/a", " pa "),
    ("p/h", " ph "),
    ("p/d", " pd "),
    ("p/w", " pw "),
    ("p/m", " pm "),
    ("per diem", "day"),
    ("par an", "par année "),
    ("/an", "/année "),
];
const OTHER_PERIODS: [&str; 7] = [
    "bi-",
    "bi_",
    "bi ",
    "biweek",
    "bimonth",
    "semi",
    "fortnight",
];
const BEFORE_A_PERIOD: &str = "/ per a an pro im par al por à в";
const AFTER_A_PERIOD: &str = "rate salary pay wage gross base plus brutto brut from up ab";

fn named(word: &str, names: &[(Period, &str)]) -> Option<Period> {
    names
        .iter()
        .find(|(_, names)| is_among(word, names))
        .map(|(period, _)| *period)
}

pub(super) fn is_period(word: &str) -> bool {
    named(word, &NAMES).is_some() || is_among(word, BEFORE_A_PERIOD) || word == "p"
}

/// Words, and every other character but the space on its own.
fn pieces(text: &str) -> Vec<String> {
    let spelled = ABBREVIATIONS
        .iter()
        .fold(text.to_lowercase(), |text, (short, long)| {
            text.replace(short, long)
        });
    let spaced = spelled.chars().map(|c| {
        if c.is_alphabetic() {
            c.to_string()
        } else {
            format!(" {c} ")
        }
    });
    spaced
        .collect::<String>()
        .split_whitespace()
        .map(String::from)
        .collect()
}

fn is_other_period(text: &str) -> bool {
    OTHER_PERIODS
        .iter()
        .any(|start| text.to_lowercase().contains(start))
}

fn of_unit(unit: &str) -> Option<Period> {
    let mut periods = pieces(unit)
        .into_iter()
        .filter_map(|word| named(&word, &NAMES).or(named(&word, &CODES)));
    periods
        .next()
        .filter(|first| !is_other_period(unit) && periods.all(|other| other == *first))
}

/// Plugins fill in a unit by default, so the text comes first. But in `weekly bonus` or `paid weekly`
/// the period may be that of something else, and only casts doubt on the unit.
pub(super) fn of_pay(text: &str, unit: Option<&str>) -> Option<Period> {
    let pieces = pieces(text);
    let is_of_the_pay = |at: usize| {
        let before = at.checked_sub(1).map_or("", |before| &pieces[before]);
        let describes_next = pieces.get(at + 1).is_some_and(|next| {
            next.starts_with(char::is_alphabetic)
                && !is_among(next, AFTER_A_PERIOD)
                && pieces[at].len() > 2
        });
        is_among(before, BEFORE_A_PERIOD) || (before != "paid" && !describes_next)
    };
    let said: Vec<(Period, bool)> = pieces
        .iter()
        .enumerate()
        .filter_map(|(at, word)| Some((named(word, &NAMES)?, is_of_the_pay(at))))
        .collect();
    let period = match said.first() {
        Some((first, true)) => said
            .iter()
            .all(|(other, is_sure)| other == first || !is_sure)
            .then_some(*first),
        _ => unit
            .and_then(of_unit)
            .filter(|unit| said.iter().all(|(period, _)| period == unit)),
    };
    period.filter(|_| !is_other_period(text))
}
