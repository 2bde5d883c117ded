// Addresses that change something when they are requested, though GET should not.
// src/address/acting.rs has this rule for the server, and tests/cases/acting.json holds both to one
// result.
//
// A word counts only where it stands alone, as a whole segment, parameter or value. So
// `/post/1/delete` acts, and `/blog/how-to-delete-an-account` does not.
import { decode } from "./address.ts";

/** It is `likely` if it has a verb, but a page may be named so too. */
export type Acts = "no" | "likely" | "surely";

const words = (list: string): string[] => list.trim().split(/\s+/);

// All words are in lower case, without `-`, `_` or spaces.

/** These need no object, since they act on the visitor. */
const ACTIONS_ON_THE_VISITOR = words(`
  logout logoff signout signoff unsubscribe abmelden ausloggen deconnexion déconnexion
  cerrarsesion uitloggen emptycart clearcart emptybasket markallread`);
const VERBS = words(`
  delete del destroy remove trash purge erase revoke deactivate disable enable activate approve
  unapprove reject accept decline cancel confirm publish unpublish restore revert reopen toggle
  ban unban unlock upvote downvote unlike unfollow unstar unwatch markread markasread buynow
  removeitem undoitem loeschen löschen entfernen supprimer eliminar borrar excluir verwijderen`);
/** These count anywhere in a path, since their object may be a path: `/delete/notes/old/a.md`. */
const VERBS_THAT_DESTROY = words("delete destroy remove purge erase");
/** A noun that is joined to such a verb. `deleted` has fewer letters, and a title more. */
const NOUN = /^.{4,10}$/u;
/** These are nouns and topics too, so they count only with their object, or as a command. */
const VERBS_AFTER_AN_OBJECT = words(`
  add archive block bookmark buy clear close favorite favourite flag follow hide like lock pin
  reset star subscribe vote watch`);
/** As a command's value, these show a page as often as they act. */
const ALSO_VIEWS = words("archive block pin watch");
const BASKETS = words("cart basket bag wishlist compare favorites favourites");
const BASKET_VERBS = words("add addto remove removefrom update change clear empty");
/** Parameters whose value is a command. */
const COMMANDS = words(`
  action act a do op cmd command task mode method route func controller wcajax`);
/** Only a request that changes something needs a guard against forgery. */
const GUARD_ENDINGS = words("nonce csrf csrftoken authenticitytoken sesskey formkey");
/** Below these, a verb is the name of a page about it. */
const TOPIC_FOLDERS = words(`
  doc docs documentation reference apireference manual man guide guides help faq commands
  glossary dictionary howto kb`);
/** Here only the next segment is such a name: `/tags/delete` is a page, `/tags/a/delete` acts. */
const TOPIC_LISTS = words("tag tags category");
const SCRIPT_ENDING = /\.(php|aspx?|jsp|cgi|do)$/;
const WORD_JOINER = /[-_ ]/g;
const COMMAND_SEPARATOR = /[/._-]/;
/** A thing's number, or a UUID. */
const NUMBER = /^(\d+|[\da-f]{32})$/i;
const YEAR = /^(199|20\d)\d$/;

/** `logout` for `Log-Out`, `log out` and `logout.php`. */
const word = (text: string): string =>
  text.toLowerCase().replace(WORD_JOINER, "").replace(SCRIPT_ENDING, "");

/** As `addtocart` and `cartadd` do. */
const changesABasket = (name: string): boolean =>
  BASKETS.some((basket) =>
    BASKET_VERBS.some((verb) => name === verb + basket || name === basket + verb),
  );

const isAction = (name: string): boolean =>
  VERBS.includes(name) || ACTIONS_ON_THE_VISITOR.includes(name) || changesABasket(name);

/** As `deletepost` and `commentremove` do. */
const destroysAThing = (name: string): boolean =>
  VERBS_THAT_DESTROY.some(
    (verb) => (name.startsWith(verb) || name.endsWith(verb)) && NOUN.test(name.replace(verb, "")),
  );

const actsOnAnObject = (name: string): boolean =>
  VERBS_AFTER_AN_OBJECT.includes(name) && !ALSO_VIEWS.includes(name);

function parameterActs(name: string, value: string): boolean {
  if (isAction(name) || GUARD_ENDINGS.some((ending) => name.endsWith(ending))) return true;
  if (actsOnAnObject(name) || isAction(name.replace(/id$/, ""))) return NUMBER.test(value);
  if (!COMMANDS.includes(name)) return false;
  // A command may have several words, as `delete_post` and `checkout/cart/add` do.
  const parts = value.split(COMMAND_SEPARATOR).map(word);
  if (isAction(word(value)) || destroysAThing(word(value))) return true;
  return parts.some((part) => isAction(part) || actsOnAnObject(part));
}

function segmentsAct(segments: string[], queryNamesAnObject: boolean): Acts {
  let verdict: Acts = "no";
  let isBelowTopics = false;
  let followsDate = false;
  for (const [position, segment] of segments.entries()) {
    const before = segments[position - 1] ?? "";
    const following = segments.length - position - 1;
    const isLast = following === 0;
    isBelowTopics ||= TOPIC_FOLDERS.includes(before);
    // A blog's `/2024/05/like` has a date before it, and no object.
    followsDate ||= YEAR.test(segments[position - 2] ?? "") && NUMBER.test(before);

    const followsObject = isLast && NUMBER.test(before);
    const isBeforeNumber = following === 1 && NUMBER.test(segments[position + 1] ?? "");
    const precedesObject = isBeforeNumber || (isLast && queryNamesAnObject);
    const hasObject = followsObject || precedesObject;
    if (isAction(segment) && hasObject && !(followsObject && followsDate)) return "surely";
    if (isBelowTopics || TOPIC_LISTS.includes(before)) continue;

    const needsNoObject =
      ACTIONS_ON_THE_VISITOR.includes(segment) ||
      changesABasket(segment) ||
      (BASKETS.includes(before) && BASKET_VERBS.includes(segment));
    if (needsNoObject) return "surely";
    // `/2024/archive` and `/watch/17` show a page, while `/thread/17/watch` acts.
    const isView = ALSO_VIEWS.includes(segment) && (!followsObject || YEAR.test(before));
    const mayBeVerb = VERBS_AFTER_AN_OBJECT.includes(segment) && hasObject && !isView;
    const isVerb = VERBS_THAT_DESTROY.includes(segment) || (isAction(segment) && following <= 1);
    // A number before a slug is the page's own, as in `/questions/7/remove-stains`.
    const isCompound = destroysAThing(segment) && precedesObject;
    if (isVerb || isCompound || mayBeVerb) verdict = "likely";
  }
  return verdict;
}

/** Judges an encoded path, and its query. */
export function acts(path: string, query: string): Acts {
  let namesAnObject = false;
  for (const [name, value] of new URLSearchParams(query)) {
    if (parameterActs(word(name), value)) return "surely";
    namesAnObject ||= word(name).endsWith("id") && value !== "";
  }
  const segments = decode(path).split("/");
  return segmentsAct(segments.filter((segment) => segment !== "").map(word), namesAnObject);
}
