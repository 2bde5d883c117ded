// `submit = "confirm"` on a real Django form, which navigates, and a React one, which a script sends.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { bundled } from "./support/bundle.mjs";
import { allow, rowsOf } from "./support/cart.mjs";
import { connectTo, runSitetools } from "./support/command.mjs";
import {
  binary,
  callTool,
  callUntilDialog,
  forgiveFailedRequests,
  html,
  inEachMode,
  repository,
  sharedSite,
  startSitetools,
} from "./support/index.mjs";

const config = (selector) =>
  `form = [{ name = "send", description = "Sends.", selector = "${selector}", submit = "confirm" }]`;

let written = 0;
/** A text that no other test sends. */
const freshText = (start = "Text") => `${start} number ${++written}`;

function assertUnknown(result) {
  assert.deepEqual([result.status, result.messages], ["unknown", []]);
  assert.match(result.note, /do not send it again/);
}

/** The same three outcomes from the terminal and over MCP. */
function testCommands(site, { accepted, refused, dropped }, timesSent) {
  const cases = Object.entries({ sent: accepted, rejected: refused, unknown: dropped });
  test("call tells each outcome", async () => {
    for (const [status, makeInput] of cases) {
      const input = makeInput();
      const options = ["call", "--allow-changes", site.url, "send", JSON.stringify(input)];
      const { stdout, stderr } = await runSitetools(options);
      assert.equal(JSON.parse(stdout).status, status, stdout + stderr);
      assert.equal(await timesSent(input.text), 1);
    }
  });

  test("the bridge tells each outcome", async (t) => {
    const client = await connectTo(binary, ["bridge", site.url, "--allow-changes", "--yes"]);
    t.after(() => client.close());
    for (const [status, makeInput] of cases.toReversed()) {
      const input = makeInput();
      const { structuredContent } = await client.callTool({ name: "send", arguments: input });
      assert.equal(structuredContent.status, status);
      assert.equal(await timesSent(input.text), 1);
      if (status !== "sent") continue;
      const { path } = structuredContent;
      const page = await client.callTool({ name: "read_page", arguments: { path } });
      assert.equal(page.structuredContent.path, path);
    }
  });
}

describe("Django", () => {
  const site = {};
  let django;
  let origin;
  before(async () => {
    const python = process.env.SITETOOLS_PYTHON ?? "/usr/bin/python3";
    django = spawn(python, ["-B", join(repository, "tests/browser/sending/guestbook.py")]);
    let complaint = "";
    django.stderr.on("data", (chunk) => {
      complaint += chunk;
    });
    const ended = once(django, "close").then(() => assert.fail(`Django ended: ${complaint}`));
    ended.catch(() => {});
    const [port] = await Promise.race([once(django.stdout, "data"), ended]);
    origin = `http://127.0.0.1:${Number(port)}`;
    Object.assign(site, await startSitetools({ site: origin, config: config("#sign") }));
  });
  after(async () => {
    await site.stop?.();
    django?.kill();
  });
  async function timesSent(text) {
    const posts = await (await fetch(`${origin}/posts`)).json();
    return posts.filter((post) => post === text).length;
  }
  const accepted = () => ({ name: "Ana", email: "ana@example.com", text: freshText() });
  const refused = () => ({ ...accepted(), email: "ana@example.invalid" });
  const dropped = () => ({ ...accepted(), name: "Drop" });

  inEachMode(site, (open) => {
    test("an accepted form is sent, the tab follows, and the new page can be read", async (t) => {
      const page = await open(t, "/");
      const input = accepted();
      const { dialog, answer } = await callUntilDialog(page, "send", input);
      assert.deepEqual(await rowsOf(dialog), {
        "Name:": "Ana",
        "Email:": input.email,
        "Text:": input.text,
        Button: "Sign",
      });
      const request = await dialog.$eval("pre", (node) => node.textContent);
      assert.match(request, /^POST \/\ncsrfmiddlewaretoken=…\nname="Ana"/);
      const [result] = await Promise.all([answer("allow"), page.waitForNavigation()]);
      const path = new URL(page.url()).pathname;
      assert.match(path, /^\/entries\/\d+$/);
      assert.deepEqual(result, { status: "sent", messages: ["Your entry is in the book."], path });
      await page.goto(site.url);
      assert.ok((await callTool(page, "read_page", { path })).markdown.includes(input.text));
      assert.equal(await timesSent(input.text), 1);
    });

    test("a refused form names the field, stays filled, and can be corrected", async (t) => {
      for (const path of ["/", "/?layout=table"]) {
        const page = await open(t, path);
        const input = refused();
        const messages = ["email: No mail reaches that address."];
        assert.deepEqual(await allow(page, "send", input), { status: "rejected", messages, path });
        assert.equal(await timesSent(input.text), 1);
        const toast = await page.$eval("[data-sitetools-toast] >>> p", (node) => node.textContent);
        assert.equal(toast, messages[0]);

        const general = await allow(page, "send", { email: "ana@example.com", text: "Ana" });
        assert.deepEqual(general.messages, ["Write more than your name."]);
        const corrected = allow(page, "send", { text: freshText() });
        const [{ status }] = await Promise.all([corrected, page.waitForNavigation()]);
        assert.equal(status, "sent");
      }
    });

    test("a dropped connection is unknown, and the same again is warned of", async (t) => {
      const page = await open(t, "/");
      const input = dropped();
      assertUnknown(await allow(page, "send", input));
      const { dialog, answer } = await callUntilDialog(page, "send", input);
      assert.match(await dialog.$eval("#warning", (node) => node.textContent), /twice/);
      await answer("decline");
      assert.equal(await timesSent(input.text), 1);
      forgiveFailedRequests(page);
    });
  });
  testCommands(site, { accepted, refused, dropped }, timesSent);
});

describe("React", () => {
  const shell = html("Feedback", '<div id="root"></div><script src="/app.js"></script>');
  const site = sharedSite({
    routes: {
      "/": shell,
      "/feedback/*": shell,
      "/app.js": bundled("sending/feedback.jsx"),
      "/collect": (_, response) => void response.writeHead(500),
      "/api/feedback": (request, response) => {
        const { email } = JSON.parse(request.body);
        if (email === "drop") return void response.destroy();
        response.setHeader("content-type", "application/json");
        if (email.includes("@")) return '{"number": 7}';
        response.statusCode = 422;
        return '{"errors": {"email": "That has no @."}}';
      },
    },
    config: config("#feedback"),
  });
  const timesSent = (text) =>
    site.origin.requests.filter(({ body }) => body.includes(`"${text}"`)).length;
  const accepted = () => ({ email: "ana@example.com", text: freshText() });
  const refused = () => ({ ...accepted(), email: "ana" });
  const dropped = () => ({ ...accepted(), email: "drop" });

  inEachMode(site, (open) => {
    test("each outcome is told, whatever becomes of the page's counter", async (t) => {
      const page = await open(t, "/");
      const inputs = [refused(), refused(), accepted(), dropped()];
      const rejected = { status: "rejected", messages: ["email: That has no @."], path: "/" };
      assert.deepEqual(await allow(page, "send", inputs[0]), rejected);
      assert.deepEqual(await allow(page, "send", inputs[1]), rejected);
      assert.deepEqual(await allow(page, "send", inputs[2]), {
        status: "sent",
        messages: ["We have your feedback."],
        path: "/",
      });
      assertUnknown(await allow(page, "send", inputs[3]));
      for (const { text } of inputs) assert.equal(timesSent(text), 1);
      forgiveFailedRequests(page);
    });

    test("the route that the app goes on to is given, and can be read", async (t) => {
      const page = await open(t, "/");
      const { status, path } = await allow(page, "send", { ...accepted(), text: "Route me" });
      assert.deepEqual([status, path], ["sent", "/feedback/7"]);
      const { markdown } = await callTool(page, "read_page", { path });
      assert.equal(markdown, "Feedback number 7 is with us");
      forgiveFailedRequests(page);
    });
  });
  const routed = () => ({ ...accepted(), text: freshText("Route") });
  testCommands(site, { accepted: routed, refused, dropped }, timesSent);
});
