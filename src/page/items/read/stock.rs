//! Whether a product can be bought, from the words that shops show.

use std::sync::LazyLock;

use regex::Regex;

/// Looked for first, since most of them hold one of the others.
#[rustfmt::skip]
const SOLD_OUT: [&str; 29] = [
    "out of stock", "sold out", "unavailable", "not available", "no longer available",
    "not in stock", "discontinued", "backorder", "pre-order", "ausverkauft", "nicht verfügbar",
    "nicht auf lager", "nicht lieferbar", "nicht vorrätig", "rupture de stock", "épuisé",
    "indisponible", "agotado", "no disponible", "sin stock", "esaurito", "non disponibile",
    "esgotado", "uitverkocht", "niet op voorraad", "slut i lager", "slutsåld", "udsolgt",
    "non disponible",
];
#[rustfmt::skip]
const IN_STOCK: [&str; 10] = [
    "in stock", "available", "auf lager", "verfügbar", "lieferbar", "vorrätig", "en stock",
    "disponible", "disponibile", "op voorraad",
];
/// With one of these, `available` speaks of a later time or denies it.
#[rustfmt::skip]
const QUALIFIERS: [&str; 18] = [
    "from", "soon", "on", "when", "back", "not", "no", "0", "ab", "nicht", "niet", "non", "pas",
    "dal", "presto", "vanaf", "binnenkort", "weer",
];

/// `None` for a text that says neither, or leaves it in doubt.
pub(in crate::page::items) fn is_in_stock(text: &str) -> Option<bool> {
    // Read only up to a bracket: what follows is a count, or a note such as "can be backordered".
    let (claim, note) = text.split_once('(').unwrap_or((text, ""));
    let claim = claim.to_lowercase();
    if mentions_sold_out(&claim) {
        return Some(false);
    }
    let has_none_left = note.starts_with("0 ") || note.starts_with("0)");
    let mut words = claim.split_whitespace();
    let is_qualified = has_none_left || words.any(|word| QUALIFIERS.contains(&word));
    let says_so = IN_STOCK.iter().any(|phrase| claim.contains(phrase));
    (says_so && !is_qualified).then_some(true)
}

/// Whether any part of a longer text says that something is sold out.
pub(in crate::page::items) fn mentions_sold_out(text: &str) -> bool {
    let text = text.to_lowercase();
    SOLD_OUT.iter().any(|phrase| text.contains(phrase))
}

/// Whether the line says that, and nothing else.
pub(in crate::page) fn is_stock_line(line: &str) -> bool {
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        let phrases = [SOLD_OUT.as_slice(), IN_STOCK.as_slice()]
            .concat()
            .join("|");
        let lead = r"\d+|currently|temporarily|derzeit|zurzeit|leider|sofort|availability:";
        let pattern = format!(r"(?i)^(?:(?:{lead}) )*(?:{phrases})(?: \(.*\))?[.!]?$");
        Regex::new(&pattern).expect("it is valid")
    });
    LINE.is_match(line)
}
