// Which of the site's languages a call is about, and its words as terms of those.
import { fail } from "../call/outcome.ts";
import type { Context } from "./arguments.ts";
import type { SiteFacts } from "./data.ts";
import { any, type Condition, key } from "./index-reader.ts";
import { byteLength, editDistance, fold, oneOf, primaryLanguage, quoted } from "./text.ts";

const ANY_LANGUAGE = "any";
export const NO_LANGUAGE = key("@language=");

/** The languages to choose between, or none if the site has only one. */
export function languageChoices({ languages }: SiteFacts): string[] {
  const named = languages.filter(Boolean);
  return named.length > 1 ? named : [];
}

/** The `language` argument, else the tab's. `undefined` stands for all. */
export function chosenLanguage({ site, input, tab }: Context): string | undefined {
  const asked = input.language as string | undefined;
  const code = primaryLanguage(asked ?? tab.language);
  if (asked !== undefined && !(code && [...site.languages, ANY_LANGUAGE].includes(code))) {
    const known = [...site.languages.filter(Boolean), ANY_LANGUAGE];
    fail("invalid_argument", `language must be ${oneOf(known)}, got ${quoted(asked)}`);
  }
  return languageChoices(site).find((choice) => choice === code);
}

/** What names no language may be in any. */
export const writtenIn = (code: string): Condition => any([key(`@language=${code}`), NO_LANGUAGE]);

/** A word's stem in each of the site's languages. Only a word that the site lacks needs a stemmer. */
export async function stems({ build, site }: Context, word: string): Promise<string[]> {
  if (byteLength(word) <= 3 || !/\p{Alphabetic}/u.test(word)) return site.languages.map(() => word);
  const stem = async (file: string | null) => {
    const address = new URL(`${file}`, import.meta.url).href;
    return (file && ((await import(address)) as { stem(word: string): string }).stem(word)) || word;
  };
  return (
    (await build.entry<string[]>(`stem/${word}`)) ??
    Promise.all(build.manifest.files.stemmers.map(stem))
  );
}

/** Stemmers need the accents that people leave out, so an accented word is stemmed with and without them. */
export async function terms(context: Context, word: string): Promise<string[]> {
  const spellings = [fold(word), word.toLowerCase().normalize("NFC")];
  const [plain = [], accented = []] = await Promise.all(
    spellings.map((spelling) => stems(context, spelling)),
  );
  return [...new Set([...plain, ...accented.map(fold)])];
}

/** The site's likeliest word for a mistyped, folded one. */
export async function respell({ build }: Context, word: string): Promise<string | undefined> {
  const letters = [...word];
  if (letters.length < 4 || /\P{Alphabetic}/u.test(word)) return undefined;
  const edits = letters.length < 8 ? 1 : 2;
  const lengths = Array.from({ length: 2 * edits + 1 }, (_, step) => letters.length - edits + step);
  const lists = await Promise.all(
    lengths.map((length) => build.entry<[string, number][]>(`spellings/${length}`)),
  );
  const candidates = lists
    .flatMap((list) => list ?? [])
    .map(([spelling, uses]) => ({ spelling, uses, distance: editDistance(letters, [...spelling]) }))
    .filter(({ distance }) => distance <= edits);
  candidates.sort(
    (a, b) => a.distance - b.distance || b.uses - a.uses || (a.spelling < b.spelling ? -1 : 1),
  );
  return candidates[0]?.spelling;
}
