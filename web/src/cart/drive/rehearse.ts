// Uses a control without the person's consent, and so lets it change nothing.
import { asWords } from "../../shown/elements.ts";
import { CART } from "../page/words.ts";
import type { ShopPage } from "./frame.ts";

function cartInStorage(): Map<string, string> {
  try {
    return new Map(Object.entries(localStorage).filter(([key]) => CART.test(asWords(key))));
  } catch {
    return new Map();
  }
}

/** Puts back what has changed since `earlier`, and says whether anything had. */
function restore(earlier: Map<string, string>): boolean {
  const now = cartInStorage();
  const changed = [...earlier.keys(), ...now.keys()].filter(
    (key) => earlier.get(key) !== now.get(key),
  );
  for (const key of changed) {
    const value = earlier.get(key);
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, value);
  }
  return changed.length > 0;
}

/**
 * Withholds the requests that `guard` accepts, and undoes any change to a cart in storage. Forms
 * and links are held as always. Says whether the page tried to change something.
 */
export async function rehearse(
  { watch }: ShopPage,
  guard: (url: URL, method: string) => boolean,
  use: () => void,
): Promise<boolean> {
  const stored = cartInStorage();
  watch.guard = guard;
  watch.hasWithheld = false;
  use();
  await watch.rest();
  watch.guard = undefined;
  return restore(stored) || watch.hasWithheld;
}
