// What a page says after a form was sent that it did not say before.
import { all, isShown } from "../shown/elements.ts";
import { type NoticeBox, noticeBoxes, sentencesOf, textsOfNotice } from "../shown/notices.ts";
import type { Entries } from "./entries.ts";
import { boxesInRed, fieldErrorsOf, isLabel } from "./field-errors.ts";
import { MARKED_BAD, type Tone, toneOfMarks, toneOfWords } from "./tone.ts";

export interface Remark {
  text: string;
  tone: Tone;
}

const FLASH = /alert|notice|messages?\b|flash|toast|notification|snackbar/;
/** With more new sentences than this, the site has shown another page and not a remark. */
const MOST_NEW_SENTENCES = 3;

const isCloser = (element: Element): boolean => element.matches("a.close,[data-dismiss]");
const everything = (): boolean => true;

/** With what a page has merely coloured as an error. */
function boxesOf(page: Document): NoticeBox[] {
  const marked = noticeBoxes(page);
  const red = boxesInRed(page.body).filter(
    (box) => isShown(box) && !marked.some((notice) => notice.box.contains(box)),
  );
  return [...marked, ...red.map((box) => ({ box, names: "error", isProblem: true }))];
}

/** On another page, only such a box is about the form. The rest is that page's own content. */
function isFlash({ box, names }: NoticeBox): boolean {
  const isErrorLine = MARKED_BAD.test(names) && box.matches("p,div,ul");
  return FLASH.test(names) || isErrorLine || !!box.closest("[role=alert],[role=status]");
}

const withoutSpaces = (text: string): string => text.replace(/\s/g, "");

/** Made before the form is sent, to learn what the tab says then. */
export class Remarks {
  private readonly shown: string[];
  /** A fetched page comes without its styles, so it shows all that the tab only hides. */
  private readonly inMarkup = withoutSpaces(document.body.textContent);
  private readonly shownErrors: string[];
  private readonly sentences = sentencesOf(document);

  constructor(private readonly entries: Entries) {
    this.shown = boxesOf(document).flatMap(({ box }) => textsOfNotice(box, isCloser));
    this.shownErrors = fieldErrorsOf(entries.form).map(({ text }) => text);
  }

  private toneOfWords(text: string): Tone {
    return toneOfWords(this.entries.strippedFrom(text));
  }

  /** A comment that has appeared is no remark, even in a box that is named like one. */
  private onlyRepeatsTheForm(text: string): boolean {
    return this.entries.strippedFrom(text).trim() === "";
  }

  private wasInMarkup(text: string): boolean {
    return this.inMarkup.includes(withoutSpaces(text));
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
    for (const notice of boxesOf(page)) {
      const { box, names } = notice;
      const isError = errors.some((other) => other.contains(box) || box.contains(other));
      const isOtherPage = page !== document && !form;
      const isContent = box.closest("pre,code,nav,a") || (isOtherPage && !isFlash(notice));
      if (isError || isContent || isLabel(box)) continue;
      for (const text of textsOfNotice(box, isCloser)) {
        if (this.onlyRepeatsTheForm(text)) continue;
        const isNew = page === document ? !this.shown.includes(text) : !this.wasInMarkup(text);
        const tone = toneOfMarks(names) ?? this.toneOfWords(text);
        // A fetched page that repeats what the tab showed may well mean it again.
        const isRepeated = this.shown.includes(text) && tone === "bad";
        if (isNew) remarks.push({ text, tone });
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
    return fresh
      .filter((text) => !this.onlyRepeatsTheForm(text))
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
