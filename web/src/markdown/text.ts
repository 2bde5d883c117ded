// What the steps from a page to Markdown share.

export const HEADINGS = "h1,h2,h3,h4,h5,h6";

/** Its text is written unescaped. No page can supply one: the copy renames custom elements. */
export const RAW_TEXT = "raw-text";

const WHITE_SPACE = /\s+/g;

export function oneLine(text: string | null): string {
  return (text ?? "").replace(WHITE_SPACE, " ").trim();
}
