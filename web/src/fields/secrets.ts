// Tells secrets, spam traps and consents by what a control is called.
//
// src/page/forms/secrets.rs has the same rules, for `sitetools init`. Both are tested against
// tests/cases/secret-fields.json.
import { type Control, takesEntry } from "./controls.ts";
import { labelOf } from "./labels.ts";

const PASSWORD = /passw|pwd|pass.?(word|code|phrase)/;
/** Leave out "pin code": in India that is the postal code. */
const PIN = /\bpin\b(?!.code)/;
/** Ask for more than `cc` alone: that also names a mail's copy. */
const ABBREVIATED_CARD = /\bcc(-|.?(n[uoa]|exp|c[sv]|code))|\b(cv[cvn]|csc\b)/;
/** Ask for more than `card` alone: a gift has a card too, and `card_note` is its message. */
const CARD = /(credit|debit).?card|card.?(num|n[or]\b|no[^t]|code|cv|exp|sec|verif)/;
const CODE = /(one.?time|security|verif[a-z]*|\bauth|sms|recovery|backup).?(code|token|pin)/;
const SECOND_FACTOR = /one.?time.?key|\b([th]?otp|mfa|2.?fa)(code)?\b|two.?factor/;
const SECRETS = [PASSWORD, PIN, ABBREVIATED_CARD, CARD, CODE, SECOND_FACTOR];

const TRAP = /honey.?pot|bot.?field|gotcha|captcha/;
/** Ask for more than "accept" alone: a filter may say "Accepts dogs". */
const CONSENT =
  /\b(terms|tos|agb|agree|gdpr)\b|consent|privacy|\b[ij].accept|accept the|akzept|datenschutz|einverst|ac(ept|cett|eit)o|akkoord|同意/i;

/** The last character of a word in `otpCode`, `OTPCode` or `otp1`. */
const WORD_END = /[a-z\d](?=[A-Z])|[A-Za-z](?=\d|[A-Z][a-z])/g;

/**
 * What a control is called, in lower-case words, so that `otpCode` and `OTP_CODE` are alike. The
 * unsplit spelling is kept too, because capitals can mislead: `OTPcode` splits as "ot pcode".
 */
function wordsOf(control: Control): string {
  const names = ["name", "id", "type", "autocomplete"]
    .map((attribute) => control.getAttribute(attribute))
    .join(", ");
  return `${names.replace(WORD_END, "$& ")}, ${names}`.replace(/_/g, " ").toLowerCase();
}

/** Count only a control that takes an entry: a hidden one is often the form's own CSRF token. */
export const isSecret = (control: Control): boolean =>
  takesEntry(control) && SECRETS.some((pattern) => pattern.test(wordsOf(control)));

export const isNamedAsTrap = (control: Control): boolean => TRAP.test(wordsOf(control));

/** A box by which the person agrees to terms, or to the use of their data. */
export const isConsent = (control: Control): boolean =>
  control.type === "checkbox" && CONSENT.test(`${wordsOf(control)} ${labelOf(control)}`);
