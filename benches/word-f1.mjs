// The score of extracted text against a label.

const WORD = /[\p{L}\p{N}_]+/gu;
/** The `(address)` of a Markdown link, which may itself hold one level of brackets. */
const LINK_TARGET = /(?<=\])\((?:[^()]|\([^()]*\))*\)/g;

export const wordsOf = (text) => text.toLowerCase().match(WORD) ?? [];

/** F1 over words, each counted as often as it occurs. Labels are plain text, so addresses go. */
export function wordF1(markdown, label) {
  const found = wordsOf(markdown.replace(LINK_TARGET, ""));
  const expected = wordsOf(label);
  const unmatched = new Map();
  for (const word of expected) unmatched.set(word, (unmatched.get(word) ?? 0) + 1);
  let matched = 0;
  for (const word of found) {
    if (unmatched.get(word) > 0) {
      unmatched.set(word, unmatched.get(word) - 1);
      matched += 1;
    }
  }
  return matched === 0 ? 0 : (2 * matched) / (found.length + expected.length);
}

/** Prints the mean score of the pages. */
export function report(name, pages) {
  const mean = pages.reduce((sum, page) => sum + page.f1, 0) / pages.length;
  console.log(`${name.padEnd(14)}${String(pages.length).padStart(5)} pages  F1 ${mean.toFixed(3)}`);
}
