// An invented site of random words and random queries on it, on which all back ends must agree.
// It has more pages than a search ranks closely, so that the choice of candidates counts too.
import { dice } from "./dice.mjs";
import { html } from "./server.mjs";

const PAGES = 120;
const QUERIES = 80;
/** The first ones are used most. */
const WORDS = `the river otters of keeper lamp running how water log in login boat house boathouse
  houseboat Node.js nodejs maxRetryDelay retry delay max_retry_delay read_timeout T4820DWX t4820
  PL-T4820 3.1.2 v3.1 3.11 9,5 9.5 crêpe crepe C++ O'Reilly e-mail email work from home remote IT
  Fahrradhelm Helm Ferienwohnung Wohnung lighthouse 東京の図書館 図書 XMLHttpRequest`.split(/\s+/);
const ONLY_IN_QUERIES = "ottres lihgthouse xylophone riverboat keeperlamp t48 Fahrrad".split(" ");

export const config = 'search.synonyms = [["remote", "work from home"], ["boat", "vessel"]]';

export function randomSearch(seed) {
  const { between, oneIn, pick } = dice(seed);
  const word = () => WORDS[between(0, between(0, between(0, WORDS.length - 1)))];
  const text = (most, next = word) => Array.from({ length: between(1, most) }, next).join(" ");

  const files = {};
  for (let number = 0; number < PAGES; number++) {
    const title = text(4);
    const sections = Array.from(
      { length: between(0, 3) },
      (_, section) => `<h2 id="s${section}">${text(3)}</h2><p>${text(30)} ${pick(WORDS)}.</p>`,
    );
    const page = html(
      title,
      `<main><h1>${title}</h1><p>${text(20)}</p>${sections.join("")}</main>`,
    );
    const language = oneIn(5) ? "de" : "en";
    files[`${number}.html`] = page.replace(/<html[^>]*>/, `<html lang="${language}">`);
  }

  const asked = () => pick(oneIn(8) ? ONLY_IN_QUERIES : WORDS);
  const calls = Array.from({ length: QUERIES }, () => ({
    query: text(pick([1, 2, 8]), asked),
    language: pick(["any", "any", "en", "de"]),
    limit: 10,
    offset: pick([0, 0, 0, 35]),
  }));
  return { files, calls };
}
