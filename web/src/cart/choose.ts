// Opens a product's page and makes the agent's choices on it. Nothing here changes the cart.
import { fold } from "../call/matching.ts";
import { fail } from "../call/outcome.ts";
import { pathOf } from "../call/paths.ts";
import { until } from "../drive/timers.ts";
import { MOST_LISTED_CHOICES } from "../fields/choices.ts";
import type { ShopPage } from "./drive/frame.ts";
import { rehearse } from "./drive/rehearse.ts";
import { fillsCart } from "./drive/requests.ts";
import { type BuyBox, findBuyBox } from "./page/buy-box.ts";
import { type Choice, type Option, optionsOf } from "./page/options.ts";
import { NO_EXTRA, SOLD_OUT } from "./page/words.ts";
import type { Visit } from "./visit.ts";

export type Wanted = Record<string, string>;
/** The part of a choice that is compared and shown. */
export type Labelled = Pick<Choice, "name" | "label" | "value" | "isDisabled">;
export interface Choosable<Kind extends Labelled = Labelled> {
  name: string;
  choices: Kind[];
}

/** An application may draw its product from a timer, of which no event tells. */
const DRAWING_MS = 1500;
/** An option may appear only once another is chosen, but not without end. */
const MOST_OPTIONS = 12;
const BETWEEN_CHOICES = /\s*[/,|]\s*|\s[-–—]\s/;

const nameKey = (name: string): string =>
  fold(name)
    .replace("colour", "color")
    .replace(/[\W_]+/g, " ");

export function boxOf(visit: Visit, page: ShopPage): BuyBox {
  const box = findBuyBox(page.document, visit.call.host.site.name);
  if (box && !box.isListing) return box;
  return fail(
    "not_found",
    `${pathOf(page.view.location)} is not one product's page; give a product's path`,
  );
}

export async function drawnBox(visit: Visit, page: ShopPage): Promise<BuyBox> {
  await until(() => findBuyBox(page.document), DRAWING_MS);
  return boxOf(visit, page);
}

const isOnOffer = (choice: Labelled): boolean =>
  !choice.isDisabled && !SOLD_OUT.test(fold(choice.label));

function listed({ name, choices }: Choosable): string {
  const names = choices.filter(isOnOffer).map((choice) => choice.name);
  const more = names.length > MOST_LISTED_CHOICES ? `, … (${names.length} in all)` : "";
  return `${name}: ${names.slice(0, MOST_LISTED_CHOICES).join(", ") || "none is left"}${more}`;
}

export function findChoice<Kind extends Labelled>(
  option: Choosable<Kind>,
  value: string,
): Kind | undefined {
  const { choices } = option;
  const is = (text: string): boolean => fold(text) === fold(value);
  const parts = (text: string): string => fold(text).split(BETWEEN_CHOICES).sort().join();
  return (
    choices.find((choice) => choice.name === value) ??
    choices.find((choice) => is(choice.name) || is(choice.label)) ??
    // Take a value only if it is a word: a size 8 is not the choice whose id is 8.
    choices.find((choice) => is(choice.value) && !/^\d*$/.test(choice.value)) ??
    choices.find((choice) => parts(choice.name) === parts(value))
  );
}

/** The arguments under the page's own names, and those that it has no option for. */
export function assign(
  wanted: Wanted,
  options: Choosable[],
): { values: Map<string, string>; rest: Wanted } {
  const values = new Map<string, string>();
  const rest: Wanted = {};
  for (const [name, value] of Object.entries(wanted)) {
    const option = options.find((one) => nameKey(one.name) === nameKey(name));
    if (option) values.set(option.name, value);
    else rest[name] = value;
  }
  const open = (): Choosable[] => options.filter((option) => !values.has(option.name));
  // One list may hold whole variants, such as "Blue / M".
  const together = Object.values(rest).join(" / ");
  const whole = open().find((option) => together && findChoice(option, together));
  if (whole) return { values: values.set(whole.name, together), rest: {} };
  // The page may call an option by another name than the index does.
  for (const [name, value] of Object.entries(rest)) {
    const [option, another] = open().filter((one) => findChoice(one, value));
    if (!option || another) continue;
    values.set(option.name, value);
    delete rest[name];
  }
  return { values, rest };
}

export function refuseUnknown(rest: Wanted, options: Choosable[]): void {
  const [name] = Object.keys(rest);
  if (name === undefined) return;
  const offered =
    options.length > 0 ? `its options are ${options.map(listed).join("; ")}` : "it has none";
  fail("invalid_argument", `this product has no option ${JSON.stringify(name)}; ${offered}`);
}

export function refuseMissing(options: Choosable[]): never {
  if (options.some((option) => !option.choices.some(isOnOffer))) {
    fail("rejected", `the shop has none left: ${options.map(listed).join("; ")}`);
  }
  return fail(
    "invalid_argument",
    `options needs a choice of ${options.map(listed).join("; and of ")}`,
  );
}

/** Fails, with the choices that there are, unless `value` is on offer. */
export function pick<Kind extends Labelled>(
  option: Choosable<Kind>,
  value: string,
  chosen: Chosen[],
): Kind {
  const choice = findChoice(option, value);
  if (choice && isOnOffer(choice)) return choice;
  const others = chosen.map(({ option, choice }) => ` with ${option} ${choice.name}`).join(" and");
  const choices = `the choices${others} are ${listed(option)}`;
  if (choice && SOLD_OUT.test(fold(choice.label))) {
    fail("rejected", `the shop says “${choice.label}”; ${choices}`);
  }
  return fail(
    "invalid_argument",
    `${option.name} ${JSON.stringify(value)} is not available; ${choices}`,
  );
}

export interface Chosen {
  option: string;
  choice: Labelled;
}

/** The choice that needs no asking: the only one, the one in the address, or "no extra". */
function obviousChoice(option: Option, address: URL): Choice | undefined {
  const open = option.choices.filter((choice) => !choice.isDisabled);
  if (open.length === 1) return open[0];
  const isInAddress = ({ value }: Choice): boolean =>
    [...address.searchParams].some(
      ([name, given]) => given === value && !/^(id|p|product(_id)?)$/.test(name),
    );
  const isNoExtra = (choice: Choice): boolean =>
    choice === option.choices[0] && NO_EXTRA.test(`${fold(choice.name)} `);
  return open.find((choice) => choice.isChosen && (isInAddress(choice) || isNoExtra(choice)));
}

/** Gives the page as it is afterwards, since a choice may be a link to another. */
export async function choose(
  visit: Visit,
  first: ShopPage,
  wanted: Wanted,
  isFact: (name: string, value: string) => boolean,
): Promise<{ page: ShopPage; chosen: Chosen[] }> {
  let page = first;
  const address = new URL(page.view.location.href);
  const current = (): Option[] => optionsOf(boxOf(visit, page));
  const given = assign(wanted, current()).values;
  const preset = current().filter(
    ({ name, clear, choices }) =>
      clear && given.has(name) && choices.some((choice) => choice.isChosen),
  );
  for (const option of preset) option.clear?.();
  if (preset.length > 0) await page.watch.rest();

  const chosen: Chosen[] = [];
  while (chosen.length < MOST_OPTIONS) {
    const options = current();
    const { values, rest } = assign(wanted, options);
    const open = options.filter(({ name }) => !chosen.some(({ option }) => option === name));
    // Make the agent's choices first, since they may leave only one for the other options.
    const option =
      open.find(({ name }) => values.has(name)) ?? open.find((one) => obviousChoice(one, address));
    if (!option) {
      refuseUnknown(
        Object.fromEntries(Object.entries(rest).filter(([name, value]) => !isFact(name, value))),
        options,
      );
      if (open.length > 0) refuseMissing(open);
      break;
    }
    const choice = pick(
      option,
      values.get(option.name) ?? obviousChoice(option, address)?.name ?? "",
      chosen,
    );
    chosen.push({ option: option.name, choice });
    if (choice.isChosen) continue;
    if (await rehearse(page, fillsCart, choice.choose)) {
      fail(
        "rejected",
        "this page adds as soon as a choice is made, so only the person may make it",
      );
    }
    page = await visit.follow(page);
  }
  refuseUndone(chosen, current());
  return { page, chosen };
}

/** A later choice may have made the page change an earlier one, as where Green has no size L. */
function refuseUndone(chosen: Chosen[], options: Option[]): void {
  for (const made of chosen) {
    const option = options.find(({ name }) => name === made.option);
    const held = option?.choices.find((choice) => choice.isChosen);
    if (!option || !held || held.name === made.choice.name) continue;
    const all = chosen.map(({ option, choice }) => `${option} ${choice.name}`).join(" and ");
    fail(
      "invalid_argument",
      `the shop does not offer ${all} together; the choices are ${options.map(listed).join("; ")}`,
    );
  }
}
