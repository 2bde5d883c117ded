// One test of "this text states the fact" for HTML, snapshots, Markdown and JSON alike.

/** Lower-case words and numbers with single spaces between them. */
export const words = (text) =>
  text
    .toLowerCase()
    .replace(/(?<=\d),(?=\d{3})/g, "")
    .match(/[\p{L}\p{N}]+/gu)
    ?.join(" ") ?? "";

export const htmlText = (html) => html.replace(/<[^>]*>|&#?\w+;/g, " ");
export const markdownText = (markdown) => markdown.replace(/\]\([^\s)]*( "[^"]*")?\)/g, " ");
export const snapshotText = (snapshot) =>
  snapshot.replace(/^ *- \/url:.*|^ *- '?[a-z]+| \[(ref|cursor|level)=\w+\]/gm, " ");

const NEAR = 1000;

/** Whether `text` has the phrases in this order, each near the one before. */
export function states(text, phrases) {
  return new RegExp(phrases.map((phrase) => ` ${words(phrase)}(?= )`).join(`.{0,${NEAR}}?`)).test(
    ` ${words(text)} `,
  );
}

/** Whether every word of `text` is one of `known`. */
export function usesOnly(text, known) {
  const given = new Set(words(known).split(" "));
  return words(text)
    .split(" ")
    .every((word) => given.has(word));
}
