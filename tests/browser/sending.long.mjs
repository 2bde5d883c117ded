// `submit = "confirm"`: the many ways in which sites answer a form, and what no tool sends.
import assert from "node:assert/strict";
import { test } from "node:test";
import { allow, rowsOf } from "./support/cart.mjs";
import {
  assertFailure,
  callTool,
  callUntilDialog,
  forgiveFailedRequests,
  html,
  inEachMode,
  nextReport,
  sharedSite,
} from "./support/index.mjs";
import { schemasOf } from "./support/schemas.mjs";

const TEXT = "An error in the build";
const form = ({ attributes = "", value = "", after = "", button = "<button>Send</button>" } = {}) =>
  `<form id="f" method="post" ${attributes}><input type="hidden" name="_token" value="first">
   <div><label for="t">Text</label><input id="t" name="text" value="${value}">${after}</div>
   ${button}</form>`;
const page = (body) => html("Page", `<main>${body}</main>`);
const redirect = (location) => (_, response) => void response.writeHead(303, { location });
const withStatus = (status, text) => (_, response) => {
  response.statusCode = status;
  return text;
};
const json =
  (value, status = 200) =>
  (_, response) => {
    response.writeHead(status, { "content-type": "application/json" });
    return JSON.stringify(value);
  };
/** A form whose script posts it, and runs `then` with the answer. */
const scripted = (then = "") =>
  form({
    attributes: `onsubmit="fetch('', { method: 'POST', body: new FormData(this) })
      .then(() => { ${then} }); return false"`,
  });
const say = (names, text) => `<p class="${names}">${text}</p>`;
const hiddenError = '<div class="invalid-feedback">Write something</div>';

/** By name: the form, the answer to its POST, and then the status and messages that must come. */
const cases = {
  "a thank-you page": [
    form(),
    page("<h1>Thanks</h1><p>We will write back soon.</p>"),
    "sent",
    ["Thanks", "We will write back soon."],
  ],
  "no content": [form(), withStatus(204, ""), "sent", []],
  "a new page that is about errors": [form(), redirect("/made/1"), "sent", []],
  "a new page with a warning of its own": [form(), redirect("/made/2"), "sent"],
  "an error in a modal that a script opens": [
    form(),
    page(`<div class="modal">${form({ value: TEXT, after: say("error", "Too dull") })}</div>`),
    "rejected",
    ["text: Too dull"],
  ],
  "a redirect with a flash of failure": [form(), redirect("/flash"), "rejected", ["Not allowed"]],
  "an expired session": [form(), redirect("/anmelden"), "rejected", []],
  "a help page about signing in": [form(), redirect("/help/after-sign-in"), "sent"],
  "a redirect to a broken page": [form(), redirect("/missing"), "unknown", []],
  "a redirect to another site": [form(), redirect("http://localhost:9/"), "unknown", []],
  "a fault of the server": [form(), withStatus(500, page("Try again")), "unknown", []],
  "a refusal by status": [form(), withStatus(429, page("<p>Slow down a little</p>")), "rejected"],
  "an error in red": [
    form(),
    page(form({ value: TEXT, after: say("text-red-600", "Too dull") })),
    "rejected",
    ["text: Too dull"],
  ],
  "an error that the field's class shows": [
    `<style>.invalid-feedback { display: none }</style>${form({ after: hiddenError })}`,
    page(form({ after: hiddenError }).replace('id="t"', 'id="t" class="is-invalid"')),
    "rejected",
    ["text: Write something"],
  ],
  "an error that stays hidden": [
    `<style>.invalid-feedback { display: none }</style>${form({ after: hiddenError })}`,
    page(say("alert alert-success", "Got it") + form({ after: hiddenError })),
    "sent",
    ["Got it"],
  ],
  "an error with no mark": [
    form(),
    page(`<p>That name is already taken</p>${form({ value: TEXT })}`),
    "rejected",
    ["That name is already taken"],
  ],
  "the same form, and not a word": [form(), page(form({ value: TEXT })), "unknown", []],
  "signs that disagree": [
    form(),
    page(say("alert success", "Stored") + say("alert error", "No mail went out")),
    "unknown",
  ],
  "a script's success": [scripted(), json({ text: TEXT, errors: [] }), "sent", []],
  "a script's failure with 200": [
    scripted(),
    json({ success: false, message: "Closed today" }),
    "rejected",
    ["Closed today"],
  ],
  "a script's refusal that the page does not show": [
    scripted(),
    json({ text: ["Too dull"] }, 400),
    "rejected",
    ["text: Too dull"],
  ],
  "a script that goes on to a page": [scripted("location = '/made/1'"), json({}), "sent", []],
  "a script that shows the comment": [
    scripted(`this.insertAdjacentHTML('afterend', '<p class=message>${TEXT}</p>')`),
    json({}),
    "sent",
  ],
  "an error page without the form": [form(), page(say("error", "Fully booked")), "rejected"],
  "an error that is only coloured": [
    form(),
    page(form({ value: TEXT, after: '<small style="color: red">Too dull</small>' })),
    "rejected",
    ["text: Too dull"],
  ],
  "a redirect back to the form, which has lost its values": [
    form(),
    redirect("/back"),
    "rejected",
    ["text: Too dull"],
  ],
  "an answer that says it was unsuccessful": [
    form(),
    page("<p>That was unsuccessful</p>"),
    "rejected",
  ],
  "a success, and then a sign-in": [form(), redirect("/saved-then-sign-in"), "sent", ["Stored"]],
  "a script's expired session": [scripted(), redirect("/anmelden"), "rejected", []],
  "a script's failure in plain text": [
    scripted(),
    "Error: no mail",
    "rejected",
    ["Error: no mail"],
  ],
  "a script's 201, with words of regret": [
    scripted(`this.insertAdjacentHTML('afterend', '<p>Thanks. You must now wait.</p>')`),
    json({}, 201),
    "sent",
  ],
  "a script's 200, with words that tell nothing": [
    scripted(`this.insertAdjacentHTML('afterend', '<p>We are full that day</p>')`),
    json({}),
    "unknown",
    ["We are full that day"],
  ],
  "a script that submits after a moment": [
    form({ attributes: 'onsubmit="setTimeout(() => this.submit(), 300); return false"' }),
    redirect("/made/1"),
    "sent",
  ],
};
const pathOf = (name) => `/${name.replace(/\W+/g, "-")}`;

const routes = {
  "/": page("Home"),
  "/made/1": page(`<h1>${TEXT}</h1><span class="status error">Build error</span>
    <div class="modal"><p class="message error">Nobody can undo this</p></div>
    ${["One", "Two", "Three", "Four"].map((word) => `<p>${word} more line</p>`).join("")}`),
  "/made/2": page(`<h1>${TEXT}</h1>${say("message warning", "Guests cannot comment")}`),
  "/flash": page(say("flash flash-error", "Not allowed")),
  "/anmelden": page('<form method="post"><input name="u"><input type="password"></form>'),
  "/saved-then-sign-in": page(
    `${say("alert success", "Stored")}<h1>Sign in</h1><input type="password">`,
  ),
  "/back": page(form({ after: say("error", "Too dull") })),
  "/only-delete": page(form({ button: '<button name="do">Delete</button>' })),
  "/slow": async (request) => {
    if (request.method === "GET") {
      const attributes = "onsubmit=\"document.querySelector('#once').disabled = true\"";
      return page(
        `${form({ attributes, button: '<button id="once">Send</button>' })}<button form="f" id="outside">Send</button>`,
      );
    }
    await new Promise((resolve) => site.onSlowPost(resolve));
    return page(form({ value: TEXT, after: say("error", "No") }));
  },
  "/counted": page(
    form({
      attributes: `onsubmit="fetch('/', { method: 'POST', body: 'x' }); location = '/add?text=' + t.value; return false"`,
    }),
  ),
  "/add": page("<p>Entry added</p>"),
  "/reference": (request, response) =>
    request.method === "GET" ? page(form()) : redirect("/shown-once")(request, response),
  "/shown-once": (request) =>
    page(request.headers["sec-fetch-mode"] === "navigate" ? "List" : say("success", "Ref QX-81")),
  "/help/after-sign-in": page("<h1>What next</h1>"),
  "/once": (request) =>
    request.method === "GET"
      ? page(form({ after: '<input type="hidden" name="_other">' }))
      : page(form({ value: TEXT, after: say("error", "No") }).replace("first", "second")),
  "/buttons": (request) =>
    request.method === "GET"
      ? page(
          form({
            button: '<button name="do" value="close">Close</button><button>Comment</button>',
          }),
        )
      : page("Thank you"),
  "/pay": page(form({ button: "<button>Pay now</button>" })),
  "/secret": page(form({ after: '<input type="password" name="pw">' })),
  "/abroad": page(form({ attributes: 'action="http://localhost:9/"' })),
  "/terms": page(
    form({ after: '<label><input type="checkbox" name="ok" required>I accept the terms</label>' }),
  ),
  "/checked": page(
    form({
      attributes: `onsubmit="this.lastElementChild.before(
        Object.assign(document.createElement('p'), { className: 'error', textContent: 'Be brief' }));
        return false"`,
    }),
  ),
};
for (const [name, [markup, answer]] of Object.entries(cases)) {
  routes[pathOf(name)] = (request, response) => {
    if (request.method === "GET") return page(markup);
    return typeof answer === "function" ? answer(request, response) : answer;
  };
}
const site = sharedSite({
  routes,
  config: 'form = [{ name = "send", description = "Sends.", selector = "#f", submit = "confirm" }]',
});

function watchPosts() {
  const requests = site.watch("/");
  return () => requests().filter(({ method }) => method === "POST");
}

inEachMode(site, (open) => {
  for (const [name, [, , status, messages]] of Object.entries(cases)) {
    test(`${name} is ${status}`, async (t) => {
      const tab = await open(t, pathOf(name));
      const posts = watchPosts();
      const result = await allow(tab, "send", { text: TEXT });
      assert.equal(result.status, status, JSON.stringify(result));
      if (messages) assert.deepEqual(result.messages, messages);
      if (result.path !== pathOf(name)) await tab.waitForNavigation();
      assert.equal(tab.url(), site.url + result.path);
      assert.equal(posts().length, 1);
      (await schemasOf(site.url))("send", result);
      forgiveFailedRequests(tab);
      tab.problems = tab.problems.filter((problem) => !problem.includes("localhost:9"));
    });
  }

  test("declining sends nothing, and gives the person their draft back", async (t) => {
    const tab = await open(t, "/once");
    const posts = watchPosts();
    await tab.type("#t", "mine");
    const { answer } = await callUntilDialog(tab, "send", { text: TEXT });
    assertFailure(await answer("decline"), "declined");
    assert.equal(await tab.$eval("#t", (field) => field.value), "mine");
    assert.deepEqual(posts(), []);
  });

  test("what is sent is what was shown", async (t) => {
    const tab = await open(t, "/once");
    const posts = watchPosts();
    for (const name of ["text", "_other"]) {
      const { answer } = await callUntilDialog(tab, "send", { text: TEXT });
      await tab.$eval(`[name=${name}]`, (field) => {
        field.value = "Something else";
      });
      assertFailure(await answer("allow"), "unavailable", /nothing was sent/);
    }
    assert.deepEqual(posts(), []);
  });

  test("after a refusal the next try has the site's new token", async (t) => {
    const tab = await open(t, "/once");
    const posts = watchPosts();
    await allow(tab, "send", { text: TEXT });
    await allow(tab, "send", { text: TEXT });
    assert.deepEqual(
      posts().map(({ body }) => new URLSearchParams(body).get("_token")),
      ["first", "second"],
    );
  });

  test("the button that sends is pressed, and the form is then emptied", async (t) => {
    const tab = await open(t, "/buttons");
    const posts = watchPosts();
    const { dialog, answer } = await callUntilDialog(tab, "send", { text: "Hi" });
    assert.equal((await rowsOf(dialog)).Button, "Comment");
    assert.equal((await answer("allow")).status, "sent");
    assert.equal(posts()[0].body, "_token=first&text=Hi");
    assert.equal(await tab.$eval("#t", (field) => field.value), "");
  });

  test("the person cannot send it too while it is under way, but can afterwards", async (t) => {
    const tab = await open(t, "/slow");
    const posts = watchPosts();
    const arrival = new Promise((resolve) => {
      site.onSlowPost = resolve;
    });
    const result = allow(tab, "send", { text: TEXT });
    const answerPost = await arrival;
    await tab.click("#outside");
    answerPost();
    assert.equal((await result).status, "rejected");
    assert.equal(posts().length, 1);
    assert.ok(await tab.$("#once:enabled"));
  });

  test("an address that a script sends the entries to is requested once", async (t) => {
    const added = site.watch("/add");
    const { status, path } = await allow(await open(t, "/counted"), "send", { text: "Hi" });
    assert.deepEqual([status, path, added().length], ["sent", "/counted", 1]);
  });

  test("a notice that the site shows only once reaches the person too", async (t) => {
    const tab = await open(t, "/reference");
    await Promise.all([allow(tab, "send", { text: TEXT }), tab.waitForNavigation()]);
    const toast = await tab.waitForSelector("[data-sitetools-toast] >>> p");
    assert.equal(await toast.evaluate((node) => node.textContent), "Ref QX-81");
  });

  test("the page's own check can refuse it, which the call log shows", async (t) => {
    const tab = await open(t, "/checked");
    const report = nextReport(tab);
    assert.deepEqual(await allow(tab, "send", { text: TEXT }), {
      status: "rejected",
      messages: ["Be brief"],
      path: "/checked",
    });
    assert.equal((await report).outcome, "rejected");
  });

  test("paying, secrets, consent and another site are left to the person", async (t) => {
    const posts = watchPosts();
    for (const [path, note] of [
      ["/pay", /pays or orders/],
      ["/secret", /password/],
      ["/only-delete", /deletes/],
      ["/abroad", /another site/],
      ["/terms", /complete what is left/],
    ]) {
      const result = await callTool(await open(t, path), "send", { text: TEXT });
      assert.equal(result.status, "awaiting_user");
      assert.match(result.note, note);
    }
    assert.deepEqual(posts(), []);
  });
});
