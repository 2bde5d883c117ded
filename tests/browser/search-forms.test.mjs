// Search forms that a script runs, or that share their markup with something else.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import {
  callTool,
  html,
  inEachMode,
  sharedSite,
  toolNames,
  waitForTool,
} from "./support/index.mjs";

const scripted = (handler, button = "<button>Search</button>") =>
  html(
    "Scripted",
    `<form onsubmit="${handler};return false"><input type="search" name="q">${button}</form>
     <main id="found">Nothing yet</main>`,
  );

const site = sharedSite({
  routes: {
    "/": html(
      "Home",
      '<form action="/results"><input name="q"><input name="near" value="here"></form>',
    ),
    "/results": (request) => html("Results", `<main>${request.address.search}</main>`),
    "/slow": scripted(
      "found.textContent='Loading';fetch('/answer').then(r=>r.text()).then(t=>found.textContent=t)",
    ),
    // Longer than a page must be at rest to count as finished.
    "/answer": () => setTimeout(700, "Three teas"),
    "/clicked": scripted(
      "",
      `<button onclick="found.textContent='For '+this.form.q.value">Search</button>`,
    ),
    "/tracked": scripted("this.action='/results';setTimeout(()=>this.submit(),100)"),
    "/idle": scripted(""),
    "/whole": html(
      "Whole",
      `<form action="/results"><button name="do" value="out">Log out</button>
       <input name="q"><button name="do" value="find">Find</button></form>`,
    ),
    "/clobbered": html(
      "Clobbered",
      '<form action="/results"><input name="q"><input name="matches"><input name="closest"><input name="contains"></form>',
    ),
    "/latin": (_, response) => {
      response.setHeader("content-type", "text/html; charset=windows-1252");
      return '<!doctype html><head><title>Latin</title></head><form action="/results"><input name="q"></form>';
    },
    "/others": html(
      "Others",
      `<form onsubmit="return false"><input type="search" name="who"><button>Invite</button></form>
       <form action="/users"><input type="search" name="s"><select name="action"><option>Delete</select></form>`,
    ),
  },
});

inEachMode(site, (open) => {
  const search = async (t, path, q = "tea") => callTool(await open(t, path), "search_form", { q });

  test("what the person has typed in other fields stays out of a search", async (t) => {
    const page = await open(t, "/");
    await page.type("[name=near]", "my street");
    assert.equal(
      (await callTool(page, "search_form", { q: "tea" })).path,
      "/results?q=tea&near=here",
    );
    assert.match(await page.$eval("[name=near]", (input) => input.value), /my street/);
  });

  test("a script's request is waited for", async (t) => {
    assert.equal((await search(t, "/slow")).markdown, "Three teas");
  });

  test("a script may listen to the button, or send the form a moment later", async (t) => {
    assert.equal((await search(t, "/clicked")).markdown, "For tea");
    assert.equal((await search(t, "/tracked")).path, "/results?q=tea");
  });

  test("a page that did not change is not passed off as results", async (t) => {
    assert.match((await search(t, "/idle")).note, /did not change/);
  });

  test("the button that follows the field is the one pressed", async (t) => {
    assert.equal((await search(t, "/whole")).path, "/results?q=tea&do=find");
  });

  test("fields may be named like the form's own methods", async (t) => {
    assert.equal(
      (await search(t, "/clobbered")).path,
      "/results?q=tea&matches=&closest=&contains=",
    );
  });

  test("a query is sent in the page's encoding", async (t) => {
    assert.equal((await search(t, "/latin", "año & más")).path, "/results?q=a%F1o+%26+m%E1s");
  });

  test("a people picker and a list with bulk actions are no search_form", async (t) => {
    const page = await open(t, "/others");
    await waitForTool(page, "current_page");
    assert.ok(!(await toolNames(page)).includes("search_form"));
  });
});
