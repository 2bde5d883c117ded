// Matching the owner's path patterns. src/config/patterns has these rules for the server, and
// tests/cases/patterns.json holds both to one result.
import { decode, lookalikes } from "./address.ts";

/** An expression for the path, alone or followed by one for each parameter that must be there. */
export type Pattern = string | string[];
type Patterns = Pattern[] | undefined;
type Pair = [name: string, value: string];

const PATH_AND_QUERY = /^([^?#]*)\??([^#]*)/;
/** Some servers end a parameter at `;` too. */
const LENIENT_SEPARATOR = /[&;]/g;

const fits = (expression: string, text: string): boolean => new RegExp(expression, "is").test(text);

const joined = ([name, value]: Pair): string => `${name}=${value}`;

function split(address: string): { path: string; query: string } {
  const [, path = "", query = ""] = PATH_AND_QUERY.exec(address) ?? [];
  return { path, query };
}

/** Start with `&`, or a further `?` at the start of the query would be dropped. */
const pairs = (query: string): Pair[] => [...new URLSearchParams(`&${query}`)];

/** The parameters as a server reads them that also ends one at `;`. */
const lenientPairs = (query: string): Pair[] => pairs(query.replace(LENIENT_SEPARATOR, "&"));

/** Of each pattern that fits one of `paths` and finds its parameters, their expressions. */
function fitting(patterns: Patterns, paths: string[], parameters: string[]): string[][] {
  const found: string[][] = [];
  for (const pattern of patterns ?? []) {
    const [ofPath = "", ...ofParameters] = [pattern].flat();
    const isPresent = (expression: string) => parameters.some((one) => fits(expression, one));
    if (paths.some((path) => fits(ofPath, path)) && ofParameters.every(isPresent))
      found.push(ofParameters);
  }
  return found;
}

function matching(patterns: Patterns, address: string): string[][] {
  const { path, query } = split(address);
  return fitting(patterns, [decode(path)], pairs(query).map(joined));
}

/** Whether an encoded path, with any query, matches one of the patterns. */
export const matches = (patterns: Patterns, address: string): boolean =>
  matching(patterns, address).length > 0;

/** Like `matches`, for the address and all its lookalikes. For patterns that forbid. */
export function covers(patterns: Patterns, address: string): boolean {
  const { path, query } = split(address);
  const parameters = pairs(query).map(joined);
  for (const [name, value] of lenientPairs(query)) {
    // Take a list, as in `a[]=1`, for its plain name.
    const [plainName = ""] = name.split("[");
    parameters.push(joined([plainName.trim(), value.trim()]));
  }
  return fitting(patterns, lookalikes(path), parameters).length > 0;
}

/** The parameters of an address that none of the patterns that match it names. */
export function unnamedParameters(patterns: Patterns, address: string): Pair[] {
  const named = matching(patterns, address).flat();
  const isNamed = (pair: Pair) => named.some((expression) => fits(expression, joined(pair)));
  return lenientPairs(split(address).query).filter((pair) => !isNamed(pair));
}
