// The rows of a question. Their phrases are translated when shown, so that only dialog.js carries
// the languages.
import type { Phrase } from "./words.ts";

type Piece = string | { phrase: Phrase };
/** The pieces of a list are joined with spaces. */
export type Words = Piece | Piece[];
export type Row = [name: Words, value: Words];

export const phrase = (phrase: Phrase): Piece => ({ phrase });

export const capitalised = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);

export const yesOrNo = (isSo: boolean): Piece => phrase(isSo ? "Yes" : "No");
