// Estimating tokens instead of counting them, since a tokenizer's vocabulary weighs megabytes.

/** A word, up to three digits, white space, a run of ASCII punctuation, or any other character. */
const PIECES = / ?[A-Z]?[a-z]+| ?[A-Z]+|\d{1,3}|\s+(?=\s\S)|\s*\n| ?[!-/:-@[-`{-~]+|./gsu;
const LOWER_CASE_LETTER = /[a-z]/;
const LAST_ASCII = 0x7f;
const FIRST_CJK = 0x2e80;

const TOKENS_PER_CJK_CHARACTER = 0.75;
const TOKENS_PER_OTHER_CHARACTER = 0.35;
const TOKENS_PER_SPACE = 0.5;
const LETTERS_PER_TOKEN = 8;
/** Capitals, digits and punctuation count as symbols. */
const SYMBOLS_PER_TOKEN = 3.5;
const FEWEST_TOKENS_OF_SYMBOLS = 0.8;
/** Fitted to o200k_base on English pages and JSON results. */
const CALIBRATION = 1.09;

function tokensOf(piece: string): number {
  const code = piece.codePointAt(0) ?? 0;
  if (code >= FIRST_CJK) return TOKENS_PER_CJK_CHARACTER;
  if (code > LAST_ASCII) return TOKENS_PER_OTHER_CHARACTER;
  const length = piece.trim().length;
  if (length === 0) return TOKENS_PER_SPACE;
  if (LOWER_CASE_LETTER.test(piece)) return Math.max(1, length / LETTERS_PER_TOKEN);
  return Math.max(FEWEST_TOKENS_OF_SYMBOLS, length / SYMBOLS_PER_TOKEN);
}

/**
 * Splits text as tokenizers do before they look anything up, and charges each piece by its length.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [piece] of text.matchAll(PIECES)) tokens += tokensOf(piece);
  return Math.round(tokens * CALIBRATION);
}
