//! The period that pay is for, from its unit and from the employer's own words.

use super::text::is_among;
use crate::page::items::Period;

const NAMES: [(Period, &str); 5] = [
    (
        Period::Hour,
        "hour hours hourly hr h ph stunde stündlich stundenlohn std heure horaire hora ora \
         uur timme godz час 時給 时薪 時薪",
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
        "month months monthly mo pcm pm monat monatlich monatsgehalt mtl mois mensuel \
         mensuels mes mensual mensuales mês mensal mese mensili maand månad miesiąc \
         miesięcznie месяц 月給 月収 月薪 月",
    ),
    (
        Period::Year,
        "year years yearly yr annum annual annually pa lpa jahr jährlich jahresgehalt année \
         annuel annuels año anual anuales ano anno annui jaar år rok rocznie год 年収 年俸 年薪 年",
    ),
];
/// UN/CEFACT's codes. They count only in a unit, since in running text `Mon` is Monday.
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
/// Signs of a period that there is no [`Period`] for, such as two weeks.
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
/// A name this short, such as `pa`, is never an adjective for the word after it.
const MAX_ABBREVIATION_BYTES: usize = 2;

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
    let mut spelled = text.to_lowercase();
    for (short, long) in ABBREVIATIONS {
        spelled = spelled.replace(short, long);
    }
    let mut spaced = String::new();
    for c in spelled.chars() {
        if c.is_alphabetic() {
            spaced.push(c);
        } else {
            spaced.extend([' ', c, ' ']);
        }
    }
    spaced.split_whitespace().map(String::from).collect()
}

fn is_other_period(text: &str) -> bool {
    let text = text.to_lowercase();
    OTHER_PERIODS.iter().any(|sign| text.contains(sign))
}

/// The one period that a `unitText` or `unitCode` names.
pub(super) fn of_unit(unit: &str) -> Option<Period> {
    if is_other_period(unit) {
        return None;
    }
    let mut periods = pieces(unit)
        .into_iter()
        .filter_map(|word| named(&word, &NAMES).or(named(&word, &CODES)));
    let first = periods.next()?;
    periods.all(|other| other == first).then_some(first)
}

/// A period that the text names.
struct Mention {
    period: Period,
    /// Not so in `weekly bonus` or `paid weekly`.
    is_of_the_pay: bool,
}

fn mentions(text: &str) -> Vec<Mention> {
    let pieces = pieces(text);
    let mut mentions = Vec::new();
    for (at, word) in pieces.iter().enumerate() {
        if let Some(period) = named(word, &NAMES) {
            mentions.push(Mention {
                period,
                is_of_the_pay: is_of_the_pay(&pieces, at),
            });
        }
    }
    mentions
}

fn is_of_the_pay(pieces: &[String], at: usize) -> bool {
    let before = pieces[..at].last().map_or("", String::as_str);
    if is_among(before, BEFORE_A_PERIOD) {
        return true;
    }
    let next = pieces.get(at + 1).map_or("", String::as_str);
    let describes_next_word = next.starts_with(char::is_alphabetic)
        && !is_among(next, AFTER_A_PERIOD)
        && pieces[at].len() > MAX_ABBREVIATION_BYTES;
    before != "paid" && !describes_next_word
}

/// The text overrules the unit, which plugins fill in by default. A period in the text that may be
/// that of something else does not, but casts doubt on a unit that differs.
pub(super) fn of_pay(text: &str, unit: Option<&str>) -> Option<Period> {
    if is_other_period(text) {
        return None;
    }
    let mentions = mentions(text);
    if let Some(first) = mentions.first()
        && first.is_of_the_pay
    {
        let is_contradicted = mentions
            .iter()
            .any(|other| other.is_of_the_pay && other.period != first.period);
        return (!is_contradicted).then_some(first.period);
    }
    let period = of_unit(unit?)?;
    mentions
        .iter()
        .all(|mention| mention.period == period)
        .then_some(period)
}
