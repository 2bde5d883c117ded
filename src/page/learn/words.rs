//! The words that say what a value is, in labels, classes and addresses.

use crate::page::items::shown::locate::WORDS_FOR_A_CHANGE;
use crate::page::items::{fold, is_among};

/// Each meaning, with the words that stand for it. They are folded, and in the singular.
#[rustfmt::skip]
const MEANINGS: [(&str, &str); 29] = [
    ("author", "author, by, written by, posted by, byline, writer, autor, auteur, von"),
    ("brand", "brand, brand name, manufacturer, vendor, maker, make, marke, hersteller, marque, marca"),
    ("category", "category, cat, section, posted in, filed under, department, kategorie, categorie, categoria, rubrik"),
    ("company", "company, employer, organization, organisation, hiring company, company name, unternehmen, firma, arbeitgeber, entreprise, empresa"),
    ("cuisine", "cuisine, kuche"),
    ("date", "date, datum, fecha"),
    ("deadline", "deadline, closing date, close, apply by, expire, valid until, valid through, bewerbungsfrist"),
    ("email", "email, e mail"),
    ("employment_type", "employment type, job type, employee type, contract type, contract, employment, term, type, commitment, anstellungsart, contrat"),
    ("ends", "end, end date, ende"),
    ("ingredients", "ingredient, zutaten, ingrediente"),
    ("label", "label"),
    ("location", "location, job location, place, city, where, venue, based in, ort, standort, lieu, ubicacion"),
    ("minutes", "total time, ready in, duration, time, gesamtzeit"),
    ("phone", "phone, tel, telephone, telefon"),
    ("price", "price, our price, sale price, cost, ticket, preis, prix, precio, prezzo"),
    ("published", "published, posted, posted on, published on, date posted, created, opened, pubdate, veroffentlicht"),
    ("rating", "rating, average rating, bewertung"),
    ("remote", "remote, workplace"),
    ("salary", "salary, pay, base pay, compensation, wage, rate, salary range, gehalt, salaire, salario"),
    ("skills", "skill, technology, stack, tech stack"),
    ("sku", "sku, item number, article number, product code, artikelnummer"),
    ("starts", "start, start date, when, begin, beginn, wann"),
    ("status", "status, state"),
    ("stock", "stock, availability, verfugbarkeit, disponibilite"),
    ("tags", "tag, tagged, keyword, topic, schlagworter, etiqueta"),
    ("updated", WORDS_FOR_A_CHANGE),
    ("version", "version, release"),
    ("website", "website, homepage, web, url"),
];

/// Words of classes that say how an element looks or where it stands, and not what it shows.
const MUTE: &str = "\
    align alt article auto badge bar base basic big block body bold border bottom box btn button \
    card cell center chip clear clearfix col color column container content copy custom dark data \
    default desc description detail display div element ellipsis entry excerpt fact field fixed flex \
    float font foot footer full gap gray grey grid group head header heading hidden hover icon \
    info inline inner item italic items justify label large lead leading left light line link list \
    main margin medium meta mobile module mono muted normal note nowrap outer pad padding page \
    panel part pill post primary product pull relative right rounded row secondary segment \
    semibold shadow side sidebar single size small span spec strong style sub subtitle summary \
    table tag text title top tracking truncate type underline uppercase val value wide widget \
    width wrap wrappable wrapper";
/// Words of classes that come and go with the value.
const STATES: &str = "\
    available black blue checked closed current danger disabled error green instock new onsale \
    open orange outofstock purple red sale selected soldout success unavailable warning white \
    yellow";
/// These mark the price before a reduction, and other amounts than the price.
const OTHER_AMOUNTS: &str =
    "list old was regular original retail compare save shipping delivery unit excl";
/// These head a remark in a text, and label no fact.
const CALLOUTS: &str = "caution example hint important nb note ps remember tip tldr warning";
/// A text that starts with one of these invites a click, and states nothing.
const COMMANDS: &str = "\
    add be browse buy click compare continue download edit find follow get learn log more print \
    rate read review save search see send share show sign subscribe view visit write";
/// Those that invite a click by themselves too. `Review` and `Rate` may be a value or a label.
const LONE_COMMANDS: &str = "buy edit follow more print reply save share subscribe";
pub(super) const MIN_WORD_LETTERS: usize = 3;
const MAX_WORD_LETTERS: usize = 16;
const MIN_BYTES_FOR_A_CAPITAL: usize = 6;

pub(super) fn is_command(text: &str) -> bool {
    let text = text.to_lowercase();
    match text.split_once(' ') {
        Some((first, _)) => is_among(first, COMMANDS),
        None => is_among(&text, LONE_COMMANDS),
    }
}

pub(super) fn singular(word: &str) -> String {
    let ends_with_any = |endings: &[&str]| endings.iter().any(|end| word.ends_with(end));
    if ends_with_any(&["ss", "us", "is", "news", "series"]) {
        word.into()
    } else if word != "movies"
        && let Some(stem) = word.strip_suffix("ies")
    {
        format!("{stem}y")
    } else if ends_with_any(&["sses", "xes", "ches", "shes"]) {
        word[..word.len() - "es".len()].into()
    } else {
        word.strip_suffix('s').unwrap_or(word).into()
    }
}

pub(super) fn plural(word: &str) -> String {
    let before_y = word.strip_suffix('y');
    match before_y.filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if word.ends_with('s') || is_among(word, "people staff team") => word.into(),
        None if word.ends_with('x') || word.ends_with("ch") => format!("{word}es"),
        None => format!("{word}s"),
    }
}

/// The folded runs of ASCII letters and digits.
pub(super) fn of_text(text: &str) -> Vec<String> {
    let folded = fold(text).replace('\'', "").replace('ß', "ss");
    let words = folded.split(|c: char| !c.is_ascii_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

/// What the whole of a label or a word stands for.
pub(super) fn meaning(text: &str) -> Option<&'static str> {
    let words = of_text(text);
    let written = words.join(" ");
    let phrase = singular(&written);
    let (meaning, _) = MEANINGS.iter().find(|(_, phrases)| {
        phrases
            .split(", ")
            .any(|known| known == phrase || known == written)
    })?;
    Some(meaning)
}

/// Whether a folder or a parameter names a kind of value, as `tags` does.
pub(super) fn is_telling(name: &str) -> bool {
    let last = name
        .rsplit(['-', '_'])
        .next()
        .unwrap_or(name)
        .to_ascii_lowercase();
    is_among(
        &singular(&last),
        "tag topic category author label skill brand company genre cuisine",
    )
}

/// All words of a class or an id. A hash has none.
fn all_of_name(name: &str) -> Vec<String> {
    // Take short parts in mixed case for a hash, as in `sc-bdVaJa`.
    let capitals = name.chars().filter(char::is_ascii_uppercase).count();
    if capitals > (name.len() + 2) / MIN_BYTES_FOR_A_CAPITAL {
        return Vec::new();
    }
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(letter.to_ascii_lowercase());
        previous = letter;
    }
    let is_word = |word: &&str| {
        (MIN_WORD_LETTERS..=MAX_WORD_LETTERS).contains(&word.len())
            && word.bytes().all(|byte| byte.is_ascii_lowercase())
            && word.contains(['a', 'e', 'i', 'o', 'u', 'y'])
    };
    let parts = spaced.split(|c: char| !c.is_ascii_alphanumeric());
    parts.filter(is_word).map(String::from).collect()
}

/// The words of one of [`super::place::names`] that say what the element shows.
pub(super) fn of_name(name: &str) -> Vec<String> {
    if let Some(quoted) = name.split('\'').nth(1) {
        return all_of_name(quoted).pop().into_iter().collect();
    }
    if !name.starts_with(['.', '#']) {
        return Vec::new();
    }
    let mut words = all_of_name(name);
    // Keep the plurals `tags` and `labels`: in the singular they are only a look.
    words.retain(|word| {
        let is_mute =
            is_among(word, MUTE) || (is_among(&singular(word), MUTE) && !is_telling(word));
        // As the last word these say what is shown: `.ticket-type`, but not `.type-post`.
        let is_named_for_it = name == ".size" || (word == "type" && name.ends_with("-type"));
        (!is_mute || is_named_for_it) && !is_among(word, STATES)
    });
    words
}

pub(super) fn names_a_state(name: &str) -> bool {
    all_of_name(name).iter().any(|word| is_among(word, STATES))
}

pub(super) fn names_another_amount(word: &str) -> bool {
    is_among(word, OTHER_AMOUNTS)
}

pub(super) fn is_callout(label: &str) -> bool {
    is_among(&of_text(label).concat(), CALLOUTS)
}

/// Whether one of the words of an address, in the singular, is on the `list`.
pub(super) fn is_under(patterns: &[String], list: &str) -> bool {
    let words = of_text(&patterns.join(" "));
    words.iter().any(|word| is_among(&singular(word), list))
}
