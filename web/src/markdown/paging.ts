// Cuts Markdown into the parts that one call returns. src/tools/paging/cut.rs cuts a page on the
// server by the same rules. Both are tested against tests/cases/paging.json.

const PART_LENGTH = 6000;
/** A fence may be indented, or open a list item. Later backticks make it inline code. */
const FENCE = /^[-.\d ]*(`{3,})[^`]*$/;
const SECOND_HALF_OF_A_PAIR = /[\udc00-\udfff]/;

/** Offsets are written with digits and letters, to keep them short. */
const OFFSET_RADIX = 36;
/** The largest prime that has three such digits. */
const CHECKSUM_MODULUS = 46_649;

/** The length of the fence that is open after `line`, given the one before it. 0 is none. */
function fenceAfter(openFence: number, line: string): number {
  const length = FENCE.exec(line)?.[1]?.length ?? 0;
  if (openFence === 0) return length;
  // A shorter fence is part of the code.
  return length >= openFence ? 0 : openFence;
}

/**
 * The last places at which a block and a line end, or 0. It counts no break after a heading, which
 * stays with its text, and no block's end within code.
 */
function lastBreaks(text: string, fenceBefore: number): { block: number; line: number } {
  const breaks = { block: 0, line: 0 };
  let position = 0;
  let openFence = fenceBefore;
  let isAfterHeading = false;
  const wholeLines = text.split("\n").slice(0, -1);
  for (const line of wholeLines) {
    position += line.length + 1;
    openFence = fenceAfter(openFence, line);
    const isInCode = openFence > 0;
    const isBlank = line.trim() === "";
    if (!isBlank) isAfterHeading = line.startsWith("#") && !isInCode;
    if (isAfterHeading) continue;
    breaks.line = position;
    if (isBlank && !isInCode) breaks.block = position;
  }
  return breaks;
}

const fillsHalf = (length: number): boolean => length > PART_LENGTH / 2;

function firstBlockFits(text: string): boolean {
  const [block = ""] = text.split("\n\n", 1);
  return block.length < PART_LENGTH;
}

/** Cuts between blocks if possible, else between lines, else between words. */
function partLength(rest: string, openFence: number): number {
  const wouldSplitPair = SECOND_HALF_OF_A_PAIR.test(rest.charAt(PART_LENGTH));
  const fitting = rest.slice(0, wouldSplitPair ? PART_LENGTH - 1 : PART_LENGTH);
  const { block, line } = lastBreaks(fitting, openFence);
  // End a part early only to keep the next block whole. One that must be cut anyway may as well
  // start in this part.
  if (block > 0 && (fillsHalf(block) || firstBlockFits(rest.slice(block)))) return block;
  if (fillsHalf(line)) return line;
  const word = fitting.lastIndexOf(" ") + 1;
  return fillsHalf(word) ? word : fitting.length;
}

/** Where the part that follows `position` ends. Line breaks between parts belong to neither. */
export function partEnd(markdown: string, position: number): number {
  let start = position;
  while (markdown[start] === "\n") start++;
  if (markdown.length - start <= PART_LENGTH) return markdown.length;
  const openFence = markdown.slice(0, start).split("\n").reduce(fenceAfter, 0);
  let end = start + partLength(markdown.slice(start), openFence);
  while (markdown[end - 1] === "\n") end--;
  return end;
}

/** Ties an offset to its page, so that one from before a change of route is refused. */
export function offsetFor(path: string, position: number): string {
  let checksum = 0;
  for (const character of path) {
    checksum = (checksum * 31 + character.charCodeAt(0)) % CHECKSUM_MODULUS;
  }
  return `${position.toString(OFFSET_RADIX)}.${checksum.toString(OFFSET_RADIX)}`;
}

export const positionOf = (offset: string): number => parseInt(offset, OFFSET_RADIX);
