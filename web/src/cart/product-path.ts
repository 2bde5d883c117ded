// Which addresses an agent may name as a product's. The page is opened with the visitor's cookies
// before anyone is asked, so it must not be a private one, or one that acts.
import { mayActWhenOpened } from "../call/caution.ts";
import { fold } from "../call/matching.ts";
import { fail } from "../call/outcome.ts";
import { localUrl, pathOf } from "../call/paths.ts";
import { documentOf } from "../call/request.ts";
import { all, isSide, PRESSABLE } from "../shown/elements.ts";
import { piecesOf, sentenceOf } from "../shown/pieces.ts";
import { fetchPage } from "./drive/frame.ts";
import { isInView } from "./drive/tab.ts";
import { adds } from "./page/buy-box.ts";
import { SOLD_OUT } from "./page/words.ts";
import { refuseAction, type Visit } from "./visit.ts";

/** A page with less text is a shell, which a script fills. */
const LONGEST_SHELL = 160;

function mayShowProduct(page: Document): boolean {
  const pieces = piecesOf(page.body, isSide);
  const text = sentenceOf(pieces);
  const isShell = text.length <= LONGEST_SHELL && !page.querySelector("h1,[type=password]");
  return (
    isShell ||
    pieces.some(({ amount }) => amount) ||
    SOLD_OUT.test(fold(text)) ||
    all(page, PRESSABLE).some(adds)
  );
}

/** The page in view, or one at which a visitor without a session may find a product too. */
export async function productAddress(visit: Visit, path = pathOf(location)): Promise<URL> {
  const url = localUrl(path);
  if (mayActWhenOpened(visit.call.host.site, url)) refuseAction(url);
  if (isInView(url)) return url;
  const answer = await fetchPage(visit.call, url, { credentials: "omit" });
  if (!mayShowProduct(await documentOf(answer))) {
    fail(
      "not_found",
      `${pathOf(url)} shows no product to the public; give a product's path, or open it first`,
    );
  }
  return url;
}
