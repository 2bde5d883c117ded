// Ruby: the readings that stand above Japanese or Chinese words. It follows src/page/ruby.rs.

/** These are left out: in the markup they stand within the words. */
export const READINGS = "ruby :is(rt,rtc,rp)";

/** Chinese and Japanese characters and punctuation, which have no spaces between them. */
const UNSPACED = "[\u3001-\u312f\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f\u{20000}-\u{3ffff}]";
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, "u");
const ENDS_UNSPACED = new RegExp(`${UNSPACED}$`, "u");
const ONE_CHARACTER = /^.$/u;

/** Removes the white space that laid out the readings, which would part the words. */
export function joinRuby(content: Element): void {
  const rubies = content.querySelectorAll("ruby:not(ruby *)");
  for (const ruby of rubies) {
    const base = ruby.textContent.trim();
    // Keep the spaces in a base of another script, where they part words.
    if (STARTS_UNSPACED.test(base) && ENDS_UNSPACED.test(base)) trimTexts(ruby);
  }
  // Merge texts only now, since the spaces around a reading were at the ends of two of them.
  content.normalize();
  for (const ruby of rubies) {
    closeGaps(ruby.previousSibling);
    closeGaps(ruby.nextSibling);
  }
}

function trimTexts(node: Node): void {
  if (node instanceof Text) node.data = node.data.trim();
  for (const child of node.childNodes) trimTexts(child);
}

const baseOf = (node: Node | null): string =>
  node?.nodeName === "RUBY" ? (node.textContent ?? "") : "";

function closeGaps(node: Node | null): void {
  if (!(node instanceof Text)) return;
  const before = baseOf(node.previousSibling);
  const after = baseOf(node.nextSibling);
  const text = node.data;
  const words = text.trim();
  if (!words) {
    if (isLayout(before, text, after)) node.remove();
    return;
  }
  const start = text.indexOf(words);
  if (isLayout(before, text.slice(0, start), words)) node.data = node.data.trimStart();
  if (isLayout(words, text.slice(start + words.length), after)) node.data = node.data.trimEnd();
}

/** A line break is layout, and so is a space between single characters. Any other is meant. */
function isLayout(before: string, gap: string, after: string): boolean {
  const partsCharacters = ONE_CHARACTER.test(before) && ONE_CHARACTER.test(after);
  const isInWord = ENDS_UNSPACED.test(before) && STARTS_UNSPACED.test(after);
  return isInWord && (gap.includes("\n") || partsCharacters);
}
