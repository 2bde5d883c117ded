// An index that was changed step by step answers as a new one does, on the embedded back end.
import { test } from "node:test";
import { runChangeCase, SEEDS } from "./support/change-cases.mjs";

for (const seed of SEEDS) {
  test(`after each random change, the answers are those of a fresh crawl (seed ${seed})`, () =>
    runChangeCase(seed));
}
