// Recognising a page that asks the visitor to sign in. It has no styles, as it was only fetched.

/** A page with more text than this has content of its own, whatever form it also shows. */
const MOST_CHARACTERS_OF_A_FORM = 600;
/** With no password field, a page must be this bare to be taken for a sign-in page. */
const MOST_BARE_CHARACTERS = 200;
const PHRASES =
  "(sign|log)[ -]?[io]n|(authentication|password) required|anmeld(en|ung)|einloggen|connexion|" +
  "se connecter|iniciar sesión|inloggen|accedi";
const HAS_PHRASE = new RegExp(`\\b(${PHRASES})\\b`, "i");
const IS_PHRASE = new RegExp(`^(${PHRASES})$`, "i");
/** A path such as `/login`, `/users/sign_in` or `/signin.php`. */
const SIGN_IN_PATH = /\/(log|sign)[_-]?[io]n($|[/.])/i;
/** `/customer-login`, but also `/help/after-sign-in`, so it proves little. */
const PATH_WITH_THE_WORD = /[/_-](log|sign)[_-]?[io]n($|[/.])/i;
const PATH_ABOUT_SESSIONS = /\/(auth\w*|sessions?|sso)($|[/.])/i;
const SIGN_OUT_PATH = /(log|sign)[_-]?(out|off)|abmelden/i;
/** What a template puts on every page. */
const FURNITURE = "header,nav,aside,footer,dialog,[role=banner],[role=dialog],[hidden]";
const FURNITURE_NAME =
  /(^|\s)(modal|dropdown|popup|sidebar|widget|navbar|topbar|(site-|page-)?(header|footer))/;

function isFurniture(element: Element): boolean {
  if (element.matches(FURNITURE)) return true;
  const names = `${element.id} ${element.getAttribute("class") ?? ""}`;
  return !element.matches("main") && FURNITURE_NAME.test(names);
}

function ownContent(page: Document): Element {
  const content = (page.querySelector("main") ?? page.body).cloneNode(true) as Element;
  for (const element of content.querySelectorAll("*")) {
    if (isFurniture(element) || element.matches("script,style")) element.remove();
  }
  return content;
}

const textOf = (element: Element | null): string =>
  element?.textContent.replace(/\s+/g, " ").trim() ?? "";

/** A form that sets or changes a password has two such fields, or marks its one as new. */
function hasSignInForm(content: Element): boolean {
  const passwordsIn = (scope: Element): Element[] => [
    ...scope.querySelectorAll("input[type=password]"),
  ];
  return passwordsIn(content).some((field) => {
    const isOnlyOne = passwordsIn(field.closest("form") ?? content).length === 1;
    return isOnlyOne && !field.matches("[autocomplete~=new-password]");
  });
}

function offersSignOut(page: Document): boolean {
  return [...page.querySelectorAll("a,form")].some((element) =>
    SIGN_OUT_PATH.test(element.getAttribute("href") ?? element.getAttribute("action") ?? ""),
  );
}

/** Whether signing in is what the page is for. A sign-in box in its header does not count. */
export function asksToSignIn(page: Document): boolean {
  const content = ownContent(page);
  const characters = textOf(content).length;
  const names = [page.title, textOf(content.querySelector("h1,h2"))];
  if (!hasSignInForm(content)) {
    // A page that offers only single sign-on has no such field, so its name must say it all.
    return characters <= MOST_BARE_CHARACTERS && names.some((name) => IS_PHRASE.test(name));
  }
  if (names.some((name) => HAS_PHRASE.test(name))) return true;
  return characters <= MOST_CHARACTERS_OF_A_FORM && !offersSignOut(page);
}

/** Whether a redirect from `asked` to `final` means "sign in". `page` is its HTML, if any. */
export function redirectsToSignIn(asked: URL, final: URL, page: Document | undefined): boolean {
  if (SIGN_IN_PATH.test(asked.pathname)) return false;
  const path = final.pathname;
  if (!page) return SIGN_IN_PATH.test(path);
  if (asksToSignIn(page)) return true;
  const content = ownContent(page);
  if (hasSignInForm(content)) {
    return PATH_WITH_THE_WORD.test(path) || PATH_ABOUT_SESSIONS.test(path) || HAS_PHRASE.test(path);
  }
  // Go by the path where the form may be drawn by a script, or come after a first step.
  const characters = textOf(content).length;
  if (characters === 0) return PATH_WITH_THE_WORD.test(path);
  return characters <= MOST_CHARACTERS_OF_A_FORM && SIGN_IN_PATH.test(path);
}
