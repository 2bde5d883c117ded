// Whether a product's form can be sent as it is, and what else it would send.
import { fold } from "../call/matching.ts";
import { fail } from "../call/outcome.ts";
import { pathOf, refuseExcluded } from "../call/paths.ts";
import { submissionOf } from "../call/submission.ts";
import { controlsOf } from "../fields/controls.ts";
import { labelOf, tidy } from "../fields/labels.ts";
import { isSecret } from "../fields/secrets.ts";
import { isDisabled, isShown } from "../shown/elements.ts";
import type { ShopPage } from "./drive/frame.ts";
import { adds, type BuyBox, formOf, soldOutWords } from "./page/buy-box.ts";
import { noticesOf } from "./page/notices.ts";
import { isQuantityField, quantitiesIn } from "./page/quantity.ts";
import { TERMS } from "./page/words.ts";
import { messagesOf } from "./result.ts";
import type { Visit } from "./visit.ts";

const LONGEST_EXTRA = 100;

export function refuseUnlessItAdds(visit: Visit, page: ShopPage, box: BuyBox): void {
  const { button } = box;
  const path = pathOf(page.view.location);
  if (!button || !adds(button) || isDisabled(button)) {
    const words = soldOutWords(box) ?? (button && messagesOf(noticesOf(page.document))[0]);
    if (words) fail("rejected", `the shop says “${words}”; nothing was added`);
    if (button)
      fail("rejected", "the shop's button is disabled for this choice; nothing was added");
    fail("not_found", `${path} has no button that adds to the cart; give a product's path`);
  }
  const form = formOf(button);
  if (form && quantitiesIn(form).length > 1) {
    fail("invalid_argument", `${path} sells several products at once; give the path of one`);
  }
  if (form && controlsOf(form).some((control) => isSecret(control) && control.value)) {
    fail(
      "unavailable",
      `the form at ${path} holds a password or a card, so only the person may send it`,
    );
  }
  const target = form ? submissionOf(form, undefined).url : linkTarget(button);
  if (!target?.protocol.startsWith("http")) return;
  if (target.origin !== location.origin) fail("rejected", `${path} is sold on another site`);
  refuseExcluded(visit.call.host.site, target);
}

/** Fails where the browser would not let a person send the form, as for an engraving's text. */
export function refuseIncomplete(button: HTMLElement): void {
  const form = formOf(button);
  if (!form || form.hasAttribute("novalidate")) return;
  const invalid = controlsOf(form).find(
    (control) => control.matches(":invalid") && !isQuantityField(control),
  );
  if (!invalid) return;
  const name = (labelOf(invalid) ?? invalid.name).trim();
  const need = `the person must fill in ${JSON.stringify(name)} on the product's page`;
  fail("rejected", `${need} (${invalid.validationMessage}); nothing was added`);
}

const linkTarget = (button: Element): URL | undefined =>
  button.matches("a[href]") ? new URL((button as HTMLAnchorElement).href) : undefined;

/** The labels of the boxes that the shop has ticked by itself. Fails for one that accepts terms. */
export function tickedExtras(button: HTMLElement): string[] {
  const form = formOf(button);
  const boxes = form
    ? controlsOf(form).filter((control) => control.matches("[type=checkbox]:checked"))
    : [];
  const shown = boxes.filter((box) => isShown(box.labels?.[0] ?? box));
  const labels = shown.map((box) => tidy(labelOf(box) ?? box.name, LONGEST_EXTRA));
  const terms = labels.find((label) => TERMS.test(fold(label)));
  if (terms) fail("rejected", `only the person may agree to “${terms}”; nothing was added`);
  return labels;
}
