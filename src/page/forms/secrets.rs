//! Tells secrets, spam traps and consents by what a control is called.
//!
//! `web/src/fields/secrets.ts` has the same rules, for the tab. Both are tested against
//! `tests/cases/secret-fields.json`.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::controls::Control;
use crate::page::form_signs::type_takes_entry;

static PASSWORD: LazyLock<Regex> = LazyLock::new(|| pattern("passw|pwd|pass.?(word|code|phrase)"));
static PIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bpin\b(?<postal>.code)?"));
/// Ask for more than `cc` alone: that also names a mail's copy.
static ABBREVIATED_CARD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\bcc(-|.?(n[uoa]|exp|c[sv]|code))|\b(cv[cvn]|csc\b)"));
/// Ask for more than `card` alone: a gift has a card too, and `card_note` is its message.
static CARD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(credit|debit).?card|card.?(num|n[or]\b|no[^t]|code|cv|exp|sec|verif)")
});
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(one.?time|security|verif[a-z]*|\bauth|sms|recovery|backup).?(code|token|pin)")
});
static SECOND_FACTOR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"one.?time.?key|\b([th]?otp|mfa|2.?fa)(code)?\b|two.?factor"));
static TRAP: LazyLock<Regex> = LazyLock::new(|| pattern("honey.?pot|bot.?field|gotcha|captcha"));
/// Ask for more than "accept" alone: a filter may say "Accepts dogs".
static CONSENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b(terms|tos|agb|agree|gdpr)\b|consent|privacy|\b[ij].accept|accept the",
        r"|akzept|datenschutz|einverst|ac(ept|cett|eit)o|akkoord|同意",
    ))
});

/// The attributes that say what a field is for. A missing one is empty.
#[derive(Deserialize)]
pub(crate) struct FieldNames {
    pub(crate) name: String,
    pub(crate) id: String,
    /// With the browser's default for a missing or unknown `type`.
    pub(crate) type_name: String,
    pub(crate) written_type: String,
    pub(crate) autocomplete: String,
}

impl FieldNames {
    fn of(control: &Control) -> Self {
        Self {
            name: control.attribute("name"),
            id: control.attribute("id"),
            type_name: control.type_name.into(),
            written_type: control.attribute("type"),
            autocomplete: control.attribute("autocomplete"),
        }
    }
}

pub(super) fn is_secret(control: &Control) -> bool {
    is_secret_field(&FieldNames::of(control))
}

/// Count only a field that takes an entry: a hidden one is often the form's own CSRF token.
pub(crate) fn is_secret_field(field: &FieldNames) -> bool {
    if !type_takes_entry(&field.type_name) {
        return false;
    }
    let words = words_of(field);
    PASSWORD.is_match(&words)
        || names_pin(&words)
        || ABBREVIATED_CARD.is_match(&words)
        || CARD.is_match(&words)
        || CODE.is_match(&words)
        || SECOND_FACTOR.is_match(&words)
}

pub(super) fn is_named_as_trap(control: &Control) -> bool {
    TRAP.is_match(&words_of(&FieldNames::of(control)))
}

/// A box by which the person agrees to terms, or to the use of their data.
pub(super) fn is_consent(control: &Control, label: &str) -> bool {
    let words = words_of(&FieldNames::of(control));
    control.type_name == "checkbox"
        && CONSENT.is_match(&format!("{words} {}", label.to_lowercase()))
}

/// Leave out "pin code": in India that is the postal code.
fn names_pin(words: &str) -> bool {
    PIN.captures_iter(words)
        .any(|found| found.name("postal").is_none())
}

/// What a control is called, in lower-case words, so that `otpCode` and `OTP_CODE` are alike. The
/// unsplit spelling is kept too, because capitals can mislead: `OTPcode` splits as "ot pcode".
fn words_of(field: &FieldNames) -> String {
    let names = format!(
        "{}, {}, {}, {}",
        field.name, field.id, field.written_type, field.autocomplete
    );
    let mut split = String::new();
    for (index, character) in names.char_indices() {
        split.push(character);
        if starts_at_word_end(&names.as_bytes()[index..]) {
            split.push(' ');
        }
    }
    format!("{split}, {names}").replace('_', " ").to_lowercase()
}

/// Whether `text` starts with the last character of a word in `otpCode`, `OTPCode` or `otp1`.
fn starts_at_word_end(text: &[u8]) -> bool {
    matches!(
        text,
        [b'a'..=b'z' | b'0'..=b'9', b'A'..=b'Z', ..]
            | [b'A'..=b'Z', b'A'..=b'Z', b'a'..=b'z', ..]
            | [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9', ..]
    )
}

/// Makes `\b` a boundary of ASCII words, as it is in JavaScript, so that both copies read alike.
pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(&source.replace(r"\b", r"(?-u:\b)")).expect("a valid expression")
}
