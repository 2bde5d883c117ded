// Words, and how alike they are. These rules are those of src/index/analysis.rs.

const LONGEST_WORD = 64;
const PLAIN_LETTERS: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
  "’": "'",
  "\u00ad": "",
};
const UNSPACED =
  "[\\u0e00-\\u0eff\\u1780-\\u17ff\\u3005\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af\\uf900-\\ufaff\\uff66-\\uff9f\\u{20000}-\\u{323af}]";
const PART = "[\\p{Alphabetic}\\p{N}\\p{M}\\u00ad]";
const RUNS = new RegExp(
  `(?=[\\p{Alphabetic}\\p{N}])(?:((?:(?=${UNSPACED})${PART})+)|(?:(?!${UNSPACED})${PART})+)`,
  "gu",
);

export const byteLength = (text: string): number => new TextEncoder().encode(text).length;

/** Lower case without accents, and with single spaces. */
export const fold = (text: string): string =>
  text
    .split(/\p{White_Space}+/u)
    .filter(Boolean)
    .join(" ")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .replace(/[^ -~]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);

/** `FULL_TIME`, `full-time` and `Full time` are one value. */
export const comparable = (value: string): string => fold(value.replace(/[_,-]/g, " "));

/** `pt` for `pt-BR`. */
export const primaryLanguage = (tag: string): string | undefined =>
  /^(?!und\b)[a-z]{2,3}(?=[-_]|$)/.exec(tag.trim().toLowerCase())?.[0];

/** Each word with its position. Unspaced scripts give pairs of characters, and with `singles` each character too. */
export function* words(text: string, singles: boolean): Generator<[word: string, start: number]> {
  for (const { 0: run, 1: unspaced, index } of text.matchAll(RUNS)) {
    if (unspaced) {
      const characters = [...run];
      let start = index;
      for (const [position, character] of characters.entries()) {
        if (singles || characters.length === 1) yield [character, start];
        if (position + 1 < characters.length) yield [character + characters[position + 1], start];
        start += character.length;
      }
    } else if (run.length * 3 <= LONGEST_WORD || byteLength(run) <= LONGEST_WORD) {
      // C, C++ and C# are three words.
      yield [/^[a-z](\+\+|#)/i.exec(text.slice(index, index + 3))?.[0] ?? run, index];
    }
  }
}

export const queryWords = (text: string): string[] =>
  Array.from(words(text, false), ([word]) => word);

export function shortened(text: string, most: number): string {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most).join("").trimEnd()}…` : text;
}

/** A caller's value as JSON, cut so that an error stays short. */
export const quoted = (value: unknown): string => shortened(JSON.stringify(value), 80);

export const oneOf = (choices: unknown[]): string =>
  `one of ${choices.map((one) => JSON.stringify(one)).join(", ")}`;

/** How many characters must be added, dropped, replaced or swapped with their neighbour. */
export function editDistance(a: string[], b: string[]): number {
  let [older, last]: [number[], number[]] = [
    [],
    Array.from({ length: b.length + 1 }, (_, column) => column),
  ];
  for (const [row, letter] of a.entries()) {
    const next = [row + 1];
    for (const [column, other] of b.entries()) {
      const isSwap = letter === b[column - 1] && other === a[row - 1];
      const costs = [
        last[column + 1],
        next[column],
        isSwap ? older[column - 1] : Infinity,
      ] as number[];
      next.push(
        Math.min(Math.min(...costs) + 1, (last[column] as number) + Number(letter !== other)),
      );
    }
    [older, last] = [last, next];
  }
  return last[b.length] as number;
}

/** From 0 to 1. */
export function jaroWinkler(first: string, second: string): number {
  const [a, b] = [[...first], [...second]];
  if (a.length === 0 || b.length === 0) return Number(a.length === b.length);
  const reach = Math.max(Math.floor(Math.max(a.length, b.length) / 2) - 1, 0);
  const isTaken = b.map(() => false);
  const shared = a.filter((letter, at) => {
    const found = b.findIndex(
      (other, place) => other === letter && !isTaken[place] && Math.abs(place - at) <= reach,
    );
    if (found >= 0) isTaken[found] = true;
    return found >= 0;
  });
  if (shared.length === 0) return 0;
  const swaps = Math.floor(
    b.filter((_, at) => isTaken[at]).filter((letter, at) => letter !== shared[at]).length / 2,
  );
  const jaro =
    (shared.length / a.length +
      shared.length / b.length +
      (shared.length - swaps) / shared.length) /
    3;
  let prefix = 0;
  while (prefix < Math.min(4, a.length) && a[prefix] === b[prefix]) prefix++;
  return jaro > 0.7 ? jaro + 0.1 * prefix * (1 - jaro) : jaro;
}
