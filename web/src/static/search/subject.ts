// Whether a question is about the site at all.
// It follows src/tools/search/subject.rs, which has the reasons.
import { rarity } from "../index-reader.ts";
import { isUnspaced } from "../text.ts";
import { bestIn, type Layout, type MatchedSection, placesIn, repeatsIn } from "./layout.ts";
import type { KnownWord, Question } from "./question.ts";

const LEAST_EVIDENCE = 0.6;
const LIGHTEST_WORD = 1;
const HEAVIEST_WORD = 3;
const IN_TITLE = 2;
const ELSEWHERE = 0.35;
const WORDS_OF_A_LARGE_SITE = 150_000;
const IN_PASSING = 0.5;
const LEAST_DOUBT = 0.2;
const DOUBT_OF_A_PAIR = 0.25;
const SHORTEST_SURE_RESPELLING = 6;

const bounded = (weight: number): number =>
  Math.min(Math.max(weight, LIGHTEST_WORD), HEAVIEST_WORD);

export class Subject {
  /** The telling words that the site has and that say something of a subject. */
  private readonly words: KnownWord[];
  /** Such words that it lacks. */
  private readonly unknown: string[];
  /** From 0 to 1, which is a large site. */
  private readonly size: number;
  /** What an unknown word counts against a section. */
  private readonly doubt: number;

  /** `meanLength` is that of the candidates, in words. */
  constructor({ telling, unknown, pages }: Question, meanLength: number) {
    this.words = telling.filter((word) => !word.isVague);
    this.unknown = unknown.filter((word) => !word.isVague).map((word) => word.spelling);
    this.size = Math.min((meanLength * pages) / WORDS_OF_A_LARGE_SITE, 1);
    this.doubt = bounded(rarity(1, pages)) * (LEAST_DOUBT + (1 - LEAST_DOUBT) * this.size);
  }

  /** Whether this page shows that the question is about the site. */
  isShownBy(layout: Layout): boolean {
    const has = (word: KnownWord) => layout.title.has(word) || repeatsIn(layout, word) > 0;
    if (this.words.every(has) && this.isForgiven(layout)) return true;
    return placesIn(layout).some((section) => this.hasEnough(section, layout));
  }

  private isForgiven({ title }: Layout): boolean {
    const guesses = this.words.filter((word) => this.isAGuess(word)).length;
    if (this.unknown.length === 0) return guesses <= 1;
    return this.unknown.length === 1 && guesses === 0 && this.words.some((word) => title.has(word));
  }

  private isAGuess(word: KnownWord): boolean {
    const isShort = [...word.spelling].length < SHORTEST_SURE_RESPELLING;
    return word.isRespelled && (isShort || this.unknown.length > 0);
  }

  /** Whether enough of the evidence speaks for the section, with the page's title. */
  private hasEnough(section: MatchedSection | undefined, layout: Layout): boolean {
    let inFavour = 0;
    let against = 0;
    for (const spelling of this.unknown) {
      against += isUnspaced(spelling) ? this.doubt * DOUBT_OF_A_PAIR : this.doubt;
    }
    for (const word of this.words) {
      const weight = bounded(word.weight);
      const found = this.strength(word, section, layout);
      if (this.isAGuess(word)) against += this.doubt;
      else if (found > 0) inFavour += weight * found;
      else against += weight * ELSEWHERE;
    }
    return inFavour > 0 && inFavour >= LEAST_EVIDENCE * (inFavour + against);
  }

  /** How much the section is about the word, where a plain mention is 1. */
  private strength(word: KnownWord, section: MatchedSection | undefined, layout: Layout): number {
    let inSection = section ? bestIn(section, word) : 0;
    const isInPassing = repeatsIn(layout, word) <= 1 && !section?.heading.has(word);
    if (this.size >= 1 && isInPassing) inSection *= IN_PASSING;
    return Math.max(inSection, IN_TITLE * layout.title.best(word));
  }
}
