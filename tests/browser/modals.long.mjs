// Our dialog and `current_page` while a real library's modal is open.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bundled } from "./support/bundle.mjs";
import {
  assertFailure,
  callTool,
  callUntilDialog,
  html,
  inEachMode,
  repository,
  sharedSite,
} from "./support/index.mjs";

const packaged = (path) => readFileSync(join(repository, "node_modules", path), "utf8");
const styles = `<style>.cover { position: fixed; inset: 0; background: #0008 }
  .drawer { position: fixed; inset: 0 0 0 auto; width: 200px; background: white }</style>`;
const note = '<h2>Your note</h2><input id="draft" aria-label="Draft">';
const root = '<div id="root"></div>';

/** Each has a button `#open`, and a modal that Escape closes. None has a `<main>`. */
const libraries = {
  mui: { body: root, script: bundled("modals/mui.jsx") },
  radix: { body: root, script: bundled("modals/radix.jsx") },
  bootstrap: {
    body: `<style>${packaged("bootstrap/dist/css/bootstrap.min.css")}</style>
      <button id="open" data-bs-toggle="modal" data-bs-target=".modal">Write</button>
      <div class="modal" tabindex="-1"><div class="modal-dialog"><div class="modal-content">${note}`,
    script: packaged("bootstrap/dist/js/bootstrap.bundle.min.js"),
  },
  "focus-trap": {
    body: `<button id="open">Write</button><div class="drawer" hidden>${note}</div>`,
    script: bundled("modals/focus-trap.js"),
  },
  alpine: {
    body: `<div x-data="{ open: false }" @keydown.escape.window="open = false">
      <button id="open" @click="open = true">Write</button>
      <div class="drawer" x-show="open" x-trap.inert.noscroll="open" @click.outside="open = false"
        >${note}</div></div>`,
    script: bundled("modals/alpine.js"),
  },
  native: {
    body: `<button id="open" onclick="note.showModal()">Write</button>
      <dialog id="note" closedby="any">${note}</dialog>`,
    script: "",
  },
};

const routes = { "/": html("Home", "Home"), "/api/saved": "" };
for (const [name, { body, script }] of Object.entries(libraries)) {
  const head = `${styles}<script defer src="/${name}.js"></script>`;
  routes[`/${name}`] = html(name, `<div><p>Behind it all</p></div>${body}`, head);
  routes[`/${name}.js`] = script;
}
const site = sharedSite({
  routes,
  config: `[[tool]]
    name = "save"
    description = "Save the page."
    fetch = { method = "POST", path = "/api/saved" }`,
});

const showsDraft = (page) =>
  page.$eval("#draft", (draft) => draft.checkVisibility() && draft.value);

inEachMode(site, (open) => {
  async function withDraft(t, name) {
    const page = await open(t, `/${name}`);
    await (await page.waitForSelector("#open")).click();
    await page.waitForSelector("#draft", { visible: true });
    await page.type("#draft", "half a thought");
    return page;
  }

  for (const name of Object.keys(libraries)) {
    test(`over ${name}'s modal the dialog works by mouse and keyboard, and leaves it be`, async (t) => {
      const page = await withDraft(t, name);
      const saved = site.watch("/api/saved");
      async function byKeys(...keys) {
        const { dialog, result } = await callUntilDialog(page, "save");
        await dialog.waitForSelector("[value=allow]:enabled");
        for (const key of keys) await page.keyboard.press(key);
        return result;
      }
      const byMouse = async (choice) => (await callUntilDialog(page, "save")).answer(choice);

      assert.deepEqual(await byMouse("allow"), { status: 200 });
      assertFailure(await byMouse("decline"), "declined");
      assert.deepEqual(await byKeys("Tab", "Tab", "Enter"), { status: 200 });
      assertFailure(await byKeys("Tab", "Space"), "declined");
      assertFailure(await byKeys("Escape"), "declined");
      assert.equal(saved().length, 2);

      // The focus is back in the draft, and the modal still has its own keys.
      await page.keyboard.type(" more");
      assert.equal(await showsDraft(page), "half a thought more");
      await page.keyboard.press("Escape");
      await page.waitForSelector("#draft", { hidden: true });
    });

    test(`current_page reads ${name}'s modal first, without the draft`, async (t) => {
      const { markdown } = await callTool(await withDraft(t, name), "current_page");
      assert.match(markdown, /^## Your note\n\nBehind it all/);
      assert.doesNotMatch(markdown, /thought|Your note[\s\S]*Your note/);
    });
  }
});
