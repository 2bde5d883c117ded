// The text that a row quotes from its page. It follows src/tools/search/excerpt.rs.
import type { PageText } from "../data.ts";
import { byteLength, shortened, words } from "../text.ts";
import type { Focus } from "./focus.ts";

const LENGTH = 160;
/** Characters shown before the first matching word. */
const LEAD = 40;
const THROUGH_LAST_SENTENCE_END = /^.*([.!?] |。)/s;

interface Excerpt {
  /** Missing when the page as a whole is the answer. */
  anchor?: string;
  text: string;
}

/** Cuts between words if that loses less than a quarter: some scripts have hardly any spaces. */
function cutToLength(text: string): string {
  // A character is at most two units long, so this spares splitting all of a long text.
  const enough = text.slice(0, 2 * LENGTH);
  const shown = [...enough].slice(0, LENGTH).join("");
  if (shown === text) return text;
  const wholeWords = shown.slice(0, Math.max(shown.lastIndexOf(" "), 0));
  const losesLittle = byteLength(wholeWords) > Math.floor((byteLength(shown) * 3) / 4);
  return `${losesLittle ? wholeWords : shown}…`;
}

/** Whole words around `focus`, from the start of its sentence if that is near. */
function around(text: string, focus: number): string {
  const lead = [...text.slice(0, focus)].slice(-LEAD - 1).join("");
  const earliest = focus - lead.length;
  const earlierSentences = THROUGH_LAST_SENTENCE_END.exec(lead)?.[0];
  if (earlierSentences) return cutToLength(text.slice(earliest + earlierSentences.length));
  if (earliest === 0) return cutToLength(text);
  const firstWord = lead.indexOf(" ") + 1;
  return `…${cutToLength(text.slice(earliest + firstWord))}`;
}

export function excerptOf(page: PageText, focus: Focus | undefined): Excerpt {
  const part = focus && page.parts[focus.section];
  if (!part) {
    const opening = page.parts.find(({ text }) => text);
    if (opening) return { text: cutToLength(opening.text) };
    return { text: shortened(page.description ?? "", LENGTH) };
  }
  const { anchor, heading, text } = part;
  if (focus.position === undefined) return { anchor, text: cutToLength(`${heading} ${text}`) };
  const [, start = 0] = [...words(text, true)][focus.position] ?? [];
  return { anchor, text: around(text, start) };
}
