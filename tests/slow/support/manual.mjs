// The manual's own code blocks, so that a test runs what a reader would paste.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { repository } from "../../browser/support/index.mjs";

/** The last block in `language` on a page of docs/, with `replacements` made. */
export function codeBlock(page, language, replacements) {
  const text = readFileSync(join(repository, "docs", page), "utf8");
  let [, block] = [...text.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].at(-1);
  for (const [sample, actual] of Object.entries(replacements)) {
    assert.ok(block.includes(sample), `${page} has no ${sample} in its ${language}`);
    block = block.replaceAll(sample, actual);
  }
  return block;
}
