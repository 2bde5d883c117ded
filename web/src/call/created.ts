// The pages that a change in this tab has led to. No crawl has seen them as they are now, so
// `read_page` reads them in the tab.
import { remembered } from "../memory.ts";

type Entry = [address: string, time: number];

const KEY = "created";
const MOST_ENTRIES = 20;
/** After this the index answers again. It has the page's item too, which the tab cannot read. */
const KEPT_MS = 60 * 60 * 1000;

const addressOf = (url: URL): string => url.pathname + url.search;

function entries(): Entry[] {
  const stored: Entry[] = JSON.parse(remembered(KEY) ?? "[]");
  return stored.filter(([, time]) => Date.now() - time < KEPT_MS);
}

export function noteCreated(url: URL): void {
  if (url.origin !== location.origin) return;
  const entry: Entry = [addressOf(url), Date.now()];
  remembered(KEY, JSON.stringify([...entries(), entry].slice(-MOST_ENTRIES)));
}

export const wasCreated = (url: URL): boolean =>
  entries().some(([address]) => address === addressOf(url));
