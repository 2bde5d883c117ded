//! What the words on a form say that it does. `check` fails a site by these, so they are whole
//! words and fewer than those of `form_purpose`.

/// With their nouns, since `account_deletion` says as much as `delete_account`.
#[rustfmt::skip]
const DELETING: [&str; 24] = [
    "delete", "deletion", "destroy", "erase", "purge", "remove", "removal", "wipe", "deactivate",
    "deactivation", "terminate", "close account", "close my account", "close your account",
    "close this account", "löschen", "loeschen", "entfernen", "supprimer", "eliminar", "elimina",
    "borrar", "excluir", "verwijderen",
];
#[rustfmt::skip]
const PAYING: [&str; 17] = [
    "pay", "payment", "checkout", "buy", "purchase", "donate", "place order", "place your order",
    "order now", "confirm order", "complete order", "bezahlen", "kaufen", "payer", "pagar",
    "comprar", "afrekenen",
];
/// No secrets, so a tool may fill them in. But a form that has one moves money.
const PAYMENT_FIELDS: [&str; 2] = ["iban", "transaction amount"];

/// The lower-case words of `saveJob`, `save_job` or `/save-job`.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Whether `text` has one of `phrases` as whole words.
fn has_phrase(text: &str, phrases: &[&str]) -> bool {
    let padded = format!(" {} ", words(text).join(" "));
    phrases
        .iter()
        .any(|phrase| padded.contains(&format!(" {phrase} ")))
}

pub(crate) fn speaks_of_deleting(text: &str) -> bool {
    has_phrase(text, &DELETING)
}

pub(crate) fn speaks_of_paying(text: &str) -> bool {
    has_phrase(text, &PAYING)
}

pub(crate) fn is_payment_field(name: &str, autocomplete: &str) -> bool {
    has_phrase(&format!("{name} {autocomplete}"), &PAYMENT_FIELDS)
}
