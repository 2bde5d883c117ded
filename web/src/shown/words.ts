// What sites of any kind call the parts of a page. Each pattern is tried on `fold`ed text, which is
// in lower case and has no accents.

export const anyOf = (...alternatives: string[]): RegExp => new RegExp(alternatives.join("|"), "u");

export const QUANTITY = /qty|quantit|\bqte\b|menge|anzahl|cantidad|quantidade|aantal|\bantal/;
export const NOTICE = anyOf(
  "\\b(alert|notices?|messages?|msg|flash|toast|notification|snackbar)\\b",
  "\\b(errors?|errorlist|success|warning|feedback)\\b",
);
export const PROBLEM = /error|danger|warning|invalid|fail/;
export const SIDE = anyOf(
  "mini ?(cart|basket|bag)|(cart|basket|bag) ?mini",
  "drawer|off ?canvas|flyout|sidebar|dropdown|\\bmodal\\b",
);
/** The addresses of counters and the like, which a page asks whatever is done on it. */
export const TRACKING =
  /_sitetools\/|collect|analytics|track|beacon|socket|telemetry|\/(rum|log|stats|events?)\b/i;
/** The names of hidden fields that guard a form, and tell a person nothing. */
export const TOKEN = /csrf|xsrf|token|nonce|captcha|viewstate|eventvalidation|form_?(key|build)/i;
