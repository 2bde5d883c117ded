//! Tells secrets and spam traps by what a control is called.
//!
//! `web/src/fields/secrets.ts` has the same rules, for the tab. Both are tested against
//! `tests/cases/secret-fields.json`.

use std::sync::LazyLock;

use regex::Regex;

use super::controls::Control;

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
    LazyLock::new(|| pattern(r"one-time|\b([th]?otp|mfa|2.?fa)(code)?\b|two.?factor"));
static TRAP: LazyLock<Regex> = LazyLock::new(|| pattern("honey.?pot|bot.?field|gotcha|captcha"));

/// Count only a control that takes an entry: a hidden one is often the form's own CSRF token.
pub(super) fn is_secret(control: &Control) -> bool {
    if !control.takes_entry() {
        return false;
    }
    let words = words_of(control);
    PASSWORD.is_match(&words)
        || names_pin(&words)
        || ABBREVIATED_CARD.is_match(&words)
        || CARD.is_match(&words)
        || CODE.is_match(&words)
        || SECOND_FACTOR.is_match(&words)
}

pub(super) fn is_named_as_trap(control: &Control) -> bool {
    TRAP.is_match(&words_of(control))
}

/// Leave out "pin code": in India that is the postal code.
fn names_pin(words: &str) -> bool {
    PIN.captures_iter(words)
        .any(|found| found.name("postal").is_none())
}

/// What a control is called, in lower-case words, so that `otpCode` and `OTP_CODE` are alike. The
/// unsplit spelling is kept too, because capitals can mislead: `OTPcode` splits as "ot pcode".
fn words_of(control: &Control) -> String {
    let names = ["name", "id", "type", "autocomplete"]
        .map(|name| control.attribute(name))
        .join(", ");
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
fn pattern(source: &str) -> Regex {
    Regex::new(&source.replace(r"\b", r"(?-u:\b)")).expect("a valid expression")
}
