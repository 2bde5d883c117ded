// Cuts Markdown into the parts that one call returns.

const PART_LENGTH = 6000;

/** Where the part that begins at `start` ends: between blocks if it can, else between lines or words. */
export function partEnd(markdown: string, start: number): number {
  const limit = start + PART_LENGTH;
  if (markdown.length <= limit) return markdown.length;
  let betweenBlocks = 0;
  let fence: string | undefined;
  for (const { 0: mark, index } of markdown.slice(0, limit).matchAll(/^`{3,}|\n(?=\n)/gm)) {
    if (mark !== "\n") fence = fence && mark.length >= fence.length ? undefined : (fence ?? mark);
    else if (!fence) betweenBlocks = index;
  }
  const splitsPair = /[\udc00-\udfff]/.test(markdown.charAt(limit));
  const cuts = [betweenBlocks, markdown.lastIndexOf("\n", limit), markdown.lastIndexOf(" ", limit)];
  return cuts.find((cut) => cut > start + PART_LENGTH / 10) ?? limit - Number(splitsPair);
}

/** Ties an offset to its page, so that one from before a change of route is refused. */
export function offsetFor(path: string, position: number): string {
  const checksum = [...path].reduce(
    (sum, character) => (sum * 31 + character.charCodeAt(0)) % 46_649,
    0,
  );
  return `${position.toString(36)}.${checksum.toString(36)}`;
}

export const positionOf = (offset: string): number => parseInt(offset, 36);
