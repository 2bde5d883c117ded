// What a query asks for, before the index is consulted.
// It follows src/tools/search/asked.rs, which has the reasons.
import type { Context } from "../arguments.ts";
import { terms } from "../language.ts";
import { digitsMeet, isVersion, type Name } from "../names.ts";
import { type QueryWord, type QueryWords, termsOfName } from "../query-words.ts";
import { byteLength, isUnspaced } from "../text.ts";
import { type Guess, OTHER_SIGN, RESPACED, SYNONYM, whole, wholeOrPart } from "./guesses.ts";
import { DEFINING, nameTerms, TITLED } from "./wording.ts";

const MOST_WORDS_IN_A_NAME = 4;
const MOST_SOUGHT_WORDS = 40;
const LOWER_CASE = /\p{Lowercase}/u;
const CAPITALS = /^\p{Uppercase}+$/u;

export type Role = "telling" | "small" | "name" | "verbatim" | "title";

export interface Asked {
  spelling: string;
  role: Role;
  guesses: Guess[];
}

type IsSmall = (word: QueryWord) => boolean;

function smallWordTest(text: string, smallWords: string[]): IsSmall {
  const isShouted = !LOWER_CASE.test(text);
  return ({ written }) => {
    const isAcronym = !isShouted && byteLength(written) > 1 && CAPITALS.test(written);
    return smallWords.includes(written.toLowerCase()) && !isAcronym;
  };
}

/** For each word, the terms of it and the next as one. */
function joinedTerms(context: Context, words: QueryWord[], isSmall: IsSmall): Promise<string[][]> {
  const withNext = (word: QueryWord, position: number): Promise<string[]> | string[] => {
    const first = word.written;
    const second = words[position + 1]?.written;
    if (second === undefined || (isSmall(word) && words.length > MOST_WORDS_IN_A_NAME)) return [];
    if (digitsMeet(first, second) || isUnspaced(first) || isUnspaced(second)) return [];
    return terms(context, first + second);
  };
  return Promise.all(words.map(withNext));
}

function versionWord({ first, last, joined }: Name): Asked {
  const guesses = wholeOrPart([joined], 1);
  if (last === first + 1) guesses.push({ form: joined.split("."), share: OTHER_SIGN });
  return { spelling: joined, role: "telling", guesses };
}

function wordsOf({ words, names }: QueryWords, joined: string[][], isSmall: IsSmall): Asked[] {
  const hasOnlySmallWords = words.every(isSmall);
  const asked: Asked[] = [];
  const seen = new Set<string>();
  for (const [position, word] of words.entries()) {
    const version = names.find(
      (name) => isVersion(name) && name.first <= position && position <= name.last,
    );
    if (version) {
      if (version.first === position) asked.push(versionWord(version));
      continue;
    }
    const role = isSmall(word) && !hasOnlySmallWords ? "small" : "telling";
    const makesTheSentence = role === "small" && words.length > MOST_WORDS_IN_A_NAME;
    const identity = word.terms.join(" ");
    if (makesTheSentence || seen.has(identity)) continue;
    seen.add(identity);
    const guesses = [
      ...wholeOrPart(word.terms, 1),
      ...wholeOrPart(word.nameTerms, 1),
      ...whole(word.synonyms, SYNONYM),
      ...wholeOrPart(joined[position - 1] ?? [], RESPACED),
      ...wholeOrPart(joined[position] ?? [], RESPACED),
    ];
    asked.push({ spelling: word.written, role, guesses });
  }
  return asked;
}

/** What puts a page first. */
async function asAWhole(context: Context, text: string, query: QueryWords): Promise<Asked[]> {
  const { words, names } = query;
  const name = names.find(({ first, last }) => first === 0 && last === words.length - 1);
  let verbatim: string[] = [];
  if (words.length === 1) verbatim = words.flatMap((word) => word.terms);
  else if (name) verbatim = await termsOfName(context, name.joined);
  const titles = nameTerms(TITLED, text);
  if (!/\s/.test(text.trim())) titles.push(...nameTerms(DEFINING, text));
  return [
    { spelling: text, role: "verbatim", guesses: whole(verbatim, 1) },
    { spelling: text, role: "title", guesses: whole(titles, 1) },
  ];
}

/** Each word once, and after the words the names. */
export async function askedFor(
  context: Context,
  text: string,
  query: QueryWords,
  smallWords: string[],
): Promise<Asked[]> {
  const isSmall = smallWordTest(text, smallWords);
  const asked = wordsOf(query, await joinedTerms(context, query.words, isSmall), isSmall);
  for (const { joined } of query.names.filter((name) => !isVersion(name))) {
    const guesses = wholeOrPart(await termsOfName(context, joined), 1);
    asked.push({ spelling: joined, role: "name", guesses });
  }
  return [...asked.slice(0, MOST_SOUGHT_WORDS), ...(await asAWhole(context, text, query))];
}
