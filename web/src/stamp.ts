// A number that stands for a text.

/** As src/page/content/stamp.rs makes it. White space does not count. */
export function stampOf(text: string): number {
  let stamp = 0;
  for (const character of text) {
    if (character > " ") stamp = (Math.imul(stamp, 31) + (character.codePointAt(0) ?? 0)) >>> 0;
  }
  return stamp;
}
