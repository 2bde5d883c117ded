// Which line of a cart is which, from one reading to the next.
import { remembered } from "../memory.ts";
import type { Line } from "./page/line.ts";

/** From the most telling to the least. */
interface Keys {
  /** Tells apart lines that the page shows alike but for their quantity. */
  withQuantity: string;
  /** With the texts that may come and go, such as a note on a discount. */
  withDetails: string;
  product: string;
}

function keysOf({ title, options, url, details, quantity }: Line): Keys {
  const product = JSON.stringify([title, options]);
  const withDetails = JSON.stringify([product, url?.href, details]);
  return { withQuantity: withDetails + quantity, withDetails, product };
}

/** Whether another line looks the same, so that a change might hit the wrong one. */
export const hasTwin = (line: Line, lines: Line[]): boolean =>
  lines.some((other) => other !== line && keysOf(other).withDetails === keysOf(line).withDetails);

/** The quantity of all `lines` of the same product, which is sure even if they cannot be paired. */
export const heldOf = (line: Line, lines: Line[]): number =>
  lines
    .filter((other) => keysOf(other).product === keysOf(line).product)
    .reduce((sum, { quantity }) => sum + quantity, 0);

/** For each of `later`, its position in `earlier`. */
function pairKeys(earlier: Keys[], later: Keys[]): (number | undefined)[] {
  const positions: (number | undefined)[] = later.map(() => undefined);
  // Pair equal lines first, so that a new size of a product is not taken for the old one.
  for (const kind of ["withQuantity", "withDetails", "product"] as const) {
    for (const [index, keys] of later.entries()) {
      const isMatch = (other: Keys, position: number): boolean =>
        other[kind] === keys[kind] && !positions.includes(position);
      const position = earlier.findIndex(isMatch);
      if (position >= 0) positions[index] ??= position;
    }
  }
  return positions;
}

/** For each of the `sought` lines, the one in `lines` that is the same. */
export function sameLines<Found extends Line>(
  sought: Line[],
  lines: Found[],
): (Found | undefined)[] {
  const positions = pairKeys(lines.map(keysOf), sought.map(keysOf));
  return positions.map((position) => (position === undefined ? undefined : lines[position]));
}

/** Used where the browser forbids storage. */
let lastNumbered = "[]";

/**
 * The number of each line. A line keeps its own while the tab is open, so that an agent that
 * removes two lines does not hit a third.
 */
export function numberLines(lines: Line[]): number[] {
  const earlier: [number, Keys][] = JSON.parse(remembered("lines") ?? lastNumbered);
  const keys = lines.map(keysOf);
  const kept = pairKeys(
    earlier.map(([, keys]) => keys),
    keys,
  ).map((position) => earlier[position ?? -1]?.[0]);
  let highest = Math.max(0, ...earlier.map(([number]) => number));
  const numbers = kept.map((number) => number ?? ++highest);
  lastNumbered = JSON.stringify(numbers.map((number, index) => [number, keys[index]]));
  remembered("lines", lastNumbered);
  return numbers;
}
