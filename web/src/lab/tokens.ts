// A tokenizer's vocabulary weighs megabytes, so the lab estimates.

const PIECES = / ?[A-Z]?[a-z]+| ?[A-Z]+|\d{1,3}|\s+(?=\s\S)|\s*\n| ?[!-/:-@[-`{-~]+|./gsu;
/** Fitted to o200k_base on English pages and JSON results. */
const CALIBRATION = 1.09;

/** Splits text as tokenizers do before they look anything up, and charges each piece by its length. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [piece] of text.matchAll(PIECES)) {
    const code = piece.codePointAt(0) ?? 0;
    const length = piece.trim().length;
    if (code > 0x7f) tokens += code < 0x2e80 ? 0.35 : 0.75;
    else if (/[a-z]/.test(piece)) tokens += Math.max(1, length / 8);
    else tokens += Math.max(length ? 0.8 : 0.5, length / 3.5);
  }
  return Math.round(tokens * CALIBRATION);
}
