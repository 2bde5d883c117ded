// What a page says after a form was sent that it did not say before.
import { fold } from "../call/matching.ts";
import { all, isShown } from "../shown/elements.ts";
import { type NoticeBox, noticeBoxes, sentencesOf, textsOfNotice } from "../shown/notices.ts";
import { anyOf } from "../shown/words.ts";
import type { Entries } from "./entries.ts";
import { fieldErrorsOf } from "./field-errors.ts";

/**
 * | Tone | The remark |
 * |---|---|
 * | `field` | Is marked as an error, within the form |
 * | `bad`, `good` | Is marked as an error, or as a success |
 * | `sorry`, `glad` | Has no mark, and its words sound so |
 * | `standing` | Is an error of the form that was there before |
 */
export type Tone = "field" | "bad" | "good" | "sorry" | "glad" | "plain" | "standing";

export interface Remark {
  text: string;
  tone: Tone;
}

const MARKED_BAD = /error|danger|invalid|fail|negative/;
const MARKED_GOOD = /success|positive/;
/** On another page, only these are about the form. The rest is that page's own content. */
const FLASH = /alert|notice|messages?\b|flash|toast|notification|snackbar/;
const SORRY = anyOf(
  "error|fail|invalid|incorrect|required|sorry|\\bmust\\b|already|taken|too (short|long|many)",
  "(could|can) ?n.t|\\bnot (be |been )?(valid|sent|saved|allowed|accepted)|please (enter|fill|choose)",
  "went wrong|try again|expired|fehler|ungultig|erforderlich|leider|erreur|invalide|obligato",
  "echec|no es valid|errore|non valid|\\berro\\b|ongeldig|verplicht|mislukt|エラー|失敗|错误|失败",
);
const GLAD = anyOf(
  "thank|success|received|\\b(sent|saved|created|added|submitted|posted|updated|subscribed)\\b",
  "dank|erfolgreich|gesendet|gespeichert|merci|envoye|gracias|enviad|grazie|inviat|obrigad",
  "verzonden|ありがとう|完了|谢谢|成功",
);
/** With more new sentences than this, the site has shown another page and not a remark. */
const MOST_NEW_SENTENCES = 3;

const isCloser = (element: Element): boolean => element.matches("a.close,[data-dismiss]");
const everything = (): boolean => true;

const noticeTexts = (page: Document, isCounted: typeof isShown): string[] =>
  noticeBoxes(page, isCounted).flatMap(({ box }) => textsOfNotice(box, isCloser));

const squeezed = (text: string): string => text.replace(/\s/g, "");

/** Made before the form is sent, to learn what the tab says then. */
export class Remarks {
  private readonly shown: string[];
  /** A fetched page comes without its styles, so it shows all that the tab only hides. */
  private readonly inMarkup = squeezed(document.body.textContent);
  private readonly shownErrors: string[];
  private readonly sentences = sentencesOf(document);

  constructor(private readonly entries: Entries) {
    this.shown = noticeTexts(document, isShown);
    this.shownErrors = fieldErrorsOf(entries.form).map(({ text }) => text);
  }

  private toneOfWords(text: string): Tone {
    const words = fold(this.entries.strippedFrom(text));
    if (SORRY.test(words)) return "sorry";
    return GLAD.test(words) ? "glad" : "plain";
  }

  private toneOf({ names }: NoticeBox, text: string): Tone {
    if (MARKED_BAD.test(names)) return "bad";
    return MARKED_GOOD.test(names) ? "good" : this.toneOfWords(text);
  }

  private wasInMarkup(text: string): boolean {
    return this.inMarkup.includes(squeezed(text));
  }

  private errorsIn(form: HTMLFormElement): Remark[] {
    const remarks: Remark[] = [];
    for (const { box, text, isOfInvalidField } of fieldErrorsOf(form)) {
      const wasShown = this.shownErrors.includes(text);
      const isFetched = form.ownerDocument !== document;
      const isHiddenByStyles = isFetched && !wasShown && this.wasInMarkup(box.textContent);
      if (isHiddenByStyles && !isOfInvalidField) continue;
      remarks.push({ text, tone: wasShown ? "standing" : "field" });
    }
    return remarks;
  }

  private noticesIn(page: Document, form: HTMLFormElement | undefined): Remark[] {
    const errors = form ? fieldErrorsOf(form, everything).map(({ box }) => box) : [];
    const remarks: Remark[] = [];
    for (const notice of noticeBoxes(page)) {
      const { box, names } = notice;
      const isError = errors.some((other) => other.contains(box) || box.contains(other));
      const isFlash = FLASH.test(names) || box.closest("[role=alert],[role=status]");
      const isContent = box.closest("pre,code,nav,a") || (page !== document && !form && !isFlash);
      if (isError || isContent) continue;
      for (const text of textsOfNotice(box, isCloser)) {
        const isNew = page === document ? !this.shown.includes(text) : !this.wasInMarkup(text);
        const tone = this.toneOf(notice, text);
        // A fetched page that repeats what the tab showed may well mean it again.
        const isRepeated = this.shown.includes(text) && tone === "bad";
        if (isNew && text) remarks.push({ text, tone });
        else if (isRepeated) remarks.push({ text, tone: "standing" });
      }
    }
    return remarks;
  }

  private sentencesIn(page: Document): Remark[] {
    const isNew = (text: string): boolean =>
      page === document ? !this.sentences.includes(text) : !this.wasInMarkup(text);
    const headings = all(page, "h1").filter(isShown);
    const texts = [...headings.flatMap((heading) => textsOfNotice(heading)), ...sentencesOf(page)];
    const fresh = [...new Set(page === document ? sentencesOf(page) : texts)].filter(isNew);
    if (fresh.length > MOST_NEW_SENTENCES) return [];
    // Leave out what only repeats the form, as a comment that has appeared does.
    return fresh
      .filter((text) => this.entries.strippedFrom(text).trim())
      .map((text) => ({ text, tone: this.toneOfWords(text) }));
  }

  /** Those that `page` marks as notices or errors. */
  markedIn(page: Document): Remark[] {
    const form = this.entries.formIn(page);
    return [...this.noticesIn(page, form), ...(form ? this.errorsIn(form) : [])];
  }

  /** The marked ones, and where none of them is new, the few sentences that are. */
  in(page: Document): Remark[] {
    const marked = this.markedIn(page);
    const hasNews = marked.some(({ tone }) => tone !== "standing");
    return hasNews ? marked : [...marked, ...this.sentencesIn(page)];
  }

  /** For what a script says in an `alert()`. */
  ofText(text: string): Remark {
    return { text, tone: this.toneOfWords(text) };
  }
}
