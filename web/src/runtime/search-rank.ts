// Whether a form is the site's search, and how surely. `search_form` sends such a form without the
// person, so a form in doubt is left out.
//
// src/page/forms/search.rs has the same rules in the same order, for `sitetools init`. Both are
// tested against tests/cases/search-forms.json.
import {
  captionOf,
  controlsOf,
  formProperty,
  isButton,
  isSearchField,
  matches,
} from "../fields/controls.ts";
import { isSecret } from "../fields/secrets.ts";

type Rule = (form: HTMLFormElement) => boolean;

/** Put any GET above any POST: a GET is not meant to change anything. */
const GET_WEIGHT = 4;
const POST_WEIGHT = 1;
const SEARCH_FIELD_WEIGHT = 1;
/** Comes on top of the field's weight: the type is a surer sign than a name such as `q`. */
const SEARCH_TYPE_WEIGHT = 1;

/** No words at all, as with an icon, or "search", "find" or "go" in a common language. */
const SEARCH_CAPTION =
  /^[^\p{L}\p{N}]*$|search|find|go\b|such|busc|cherch|cerca|поиск|найти|검색|[検搜]/iu;

/** A form that any of these fits is no search. */
const RULES_AGAINST: Rule[] = [
  isSitesOwnTool,
  isSentElsewhere,
  asksForSecret,
  asksForMoreThanWords,
  hasBulkActions,
];
/** Any other form is a search if one of these fits. */
const RULES_FOR: Rule[] = [isMarkedGet, isGetWithAction, isScriptedSearch, isMarkedPost];

/** 0 for a form that is no search. Otherwise, the higher the surer. */
export function searchRank(form: HTMLFormElement): number {
  if (RULES_AGAINST.some((rule) => rule(form))) return 0;
  if (!RULES_FOR.some((rule) => rule(form))) return 0;
  let rank = isGet(form) ? GET_WEIGHT : POST_WEIGHT;
  if (hasSearchField(form)) rank += SEARCH_FIELD_WEIGHT;
  if (hasType(form, "search")) rank += SEARCH_TYPE_WEIGHT;
  return rank;
}

/** Refuse a form with a `toolname`: the site has made a tool of it already. */
function isSitesOwnTool(form: HTMLFormElement): boolean {
  return form.hasAttribute("toolname");
}

/** Refuse a form that is sent to another site: the tab cannot read the results. */
function isSentElsewhere(form: HTMLFormElement): boolean {
  return !formProperty(form, "action").startsWith(`${location.origin}/`);
}

/** Refuse a form with a secret field: a search would send what the person has typed there. */
function asksForSecret(form: HTMLFormElement): boolean {
  return controlsOf(form).some(isSecret);
}

/** Refuse a form that takes an email, a file or a message: some sign-ups look like a search. */
function asksForMoreThanWords(form: HTMLFormElement): boolean {
  return hasType(form, "email", "file", "textarea");
}

/** Refuse a list's search box beside a menu of actions: sending it may act on the ticked rows. */
function hasBulkActions(form: HTMLFormElement): boolean {
  return !!form.querySelector("select[name=action],select[name$=_action]");
}

/** Accept a marked GET with any text field: the site itself says that it is a search. */
function isMarkedGet(form: HTMLFormElement): boolean {
  return isGet(form) && isMarked(form) && hasType(form, "text", "search");
}

/** Accept a GET with a search field and an action: it only asks for another page. */
function isGetWithAction(form: HTMLFormElement): boolean {
  const hasAction = matches(form, '[action]:not([action=""],[action^="#"])');
  return isGet(form) && hasSearchField(form) && hasAction;
}

/**
 * Accept a GET with no action only if both its field's type and its button say "search": a script
 * runs such a form, and may do anything, as with a people picker whose button says "Invite".
 */
function isScriptedSearch(form: HTMLFormElement): boolean {
  const caption = captionOf(firstButton(form));
  return isGet(form) && hasType(form, "search") && SEARCH_CAPTION.test(caption);
}

/**
 * Accept a marked POST only with a search field: a search area may also hold a form that saves an
 * alert. For the same reason, a name such as `keywords` counts only with the role on the form.
 */
function isMarkedPost(form: HTMLFormElement): boolean {
  if (isGet(form) || !isMarked(form)) return false;
  return hasType(form, "search") || (hasSearchField(form) && matches(form, "[role=search]"));
}

/** Let the first button's `formmethod` overrule the form's method: Enter presses that button. */
function isGet(form: HTMLFormElement): boolean {
  return (firstButton(form)?.formMethod || formProperty(form, "method")) === "get";
}

/** Whether the page marks the form, or something around it, as a search. */
function isMarked(form: HTMLFormElement): boolean {
  return matches(form, "[role=search],[role=search] *,search *");
}

function hasSearchField(form: HTMLFormElement): boolean {
  return controlsOf(form).some(isSearchField);
}

function hasType(form: HTMLFormElement, ...types: string[]): boolean {
  return controlsOf(form).some((control) => types.includes(control.type));
}

function firstButton(form: HTMLFormElement): HTMLInputElement | undefined {
  return controlsOf(form).find(isButton) as HTMLInputElement;
}
