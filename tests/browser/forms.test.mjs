import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertFailure,
  callTool,
  html,
  inEachMode,
  sharedSite,
  toolNames,
  waitForTool,
} from "./support/index.mjs";

const countries = Array.from(
  { length: 249 },
  (_, n) => `<option value="${n}">Country ${n}</option>`,
).join("");
const order = `<form id="order" method="post" action="/sent">
  <label>Your name <input name="name" required minlength="2" maxlength="40"></label>
  <input name="email" type="email" placeholder="Where we reply">
  <input name="action" aria-label="What to do" aria-describedby="hint"><span id="hint">One verb</span>
  <span id="parts">Parts</span><input name="elements" aria-labelledby="parts" pattern="[a-z]+">
  <input name="amount" type="number" step="0.01" min="1" title="Amount">
  <input name="day" type="date"><input name="hour" type="time">
  <fieldset><legend>Tags</legend>
    <label><input type="checkbox" name="tag[]" value="red" checked>Red</label>
    <label><input type="checkbox" name="tag[]" value="green">Green</label>
    <label><input type="checkbox" name="tag[]" value="blue" style="display:none">Blue</label></fieldset>
  <fieldset><legend>Speed</legend>
    <label><input type="radio" name="speed" value="1" checked>Slow</label>
    <label><input type="radio" name="speed" value="2">Fast</label></fieldset>
  <input name="alias[]"><input name="alias[]">
  <input type="hidden" name="gift" value="0"><input type="checkbox" name="gift" value="1">
  <label>Country <select name="country"><option value="">Choose</option>${countries}<option value="PE">Perú</option></select></label>
  <textarea name="note"></textarea>
  <input type="password" name="pin"><input name="n" autocomplete="cc-number"><input name="card_number">
  <input name="c" autocomplete="one-time-code"><input type="file" name="scan">
  <input name="off" disabled><input name="fixed" readonly>
  <div style="display:none"><input name="trap1"><input type="checkbox" name="trap2"></div>
  <input name="trap3" style="position:absolute;left:-9999px"><input name="trap4" tabindex="-1">
  <div style="height:0;overflow:hidden"><input name="trap5"></div>
  <input name="trap6" style="position:absolute;clip:rect(0 0 0 0)"><input name="keywords" style="display:none">
  <button name="submit" value="go">Send</button></form>`;

const secrets =
  `cc_number ccnum credit_card cardCvc cardCode security_code verification_code otpCode pwd OTPCode otp1
  CVV2 card[number] user_pwd passWord ccExp 2fa_code pin honeyPot`.split(/\s+/);
const harmless =
  "cc cc_email postal_code pin_code couponCode footprint card_note one_time_gift author".split(" ");
const saveAlert = (field) =>
  `<form method="post" action="/sent">${field}<input name="often"><button>Save alert</button></form>`;

const site = sharedSite({
  routes: {
    "/": html(
      "Home",
      '<h2>Búsqueda rápida</h2><form action="/results"><input name="q"><input type="hidden" name="in" value="all"></form>',
    ),
    "/post": html(
      "Post",
      `<h2>${"Find ".repeat(40)}</h2><form role="search" method="post" action="/results"><input type="search" name="words"><button name="submit" value="1">Go</button></form>`,
    ),
    "/scripted": html(
      "Scripted",
      `<form onsubmit="location.href='/results?by='+this.q.value;return false"><input type="search" name="q"></form>`,
    ),
    "/others": () =>
      html(
        "Others",
        `<form action="/join"><input name="q"><input type="email" name="email"></form>
       <form method="post"><input name="q"></form><form action="${site.origin.url}/"><input name="q"></form>
       <form onsubmit="fetch('/sent',{method:'POST'});return false"><input name="keyword"><button>Add</button></form>
       <form action="#"><input name="q"></form><form action=""><input name="q"></form>
       <form action="/sent"><input name="q"><button formmethod="post">Add</button></form>
       <div role="search">${saveAlert('<input name="title">')}${saveAlert('<input name="keywords">')}</div>
       <form toolname="own" tooldescription="The site's" role="search"><input name="q"></form>`,
      ),
    "/results": (request) =>
      html(
        "Results",
        `<nav>Menu</nav><main><h1>Results</h1><p>${request.address.search} ${request.body}</p></main>`,
        "<style>p{}</style>",
      ),
    "/rivals": html(
      "Rivals",
      `<div role="search">${saveAlert('<input type="search" name="alert">')}
       <form action="/sent"><input name="a"><input name="b"><input name="c"></form>
       <form action="/results"><input name="q"></form></div>`,
    ),
    "/secrets": html(
      "Secrets",
      `<form id="order">${[...secrets, ...harmless].map((name) => `<input name="${name}">`).join("")}</form>`,
    ),
    "/delayed": html(
      "Delayed",
      `<script>tries = 0; later = (send) => setTimeout(() => { send(); tries++ }, 150)</script><input id="elsewhere">
       <form id="order" method="post" action="/sent"><input name="a" oninput="later(() => this.form.requestSubmit())">
       <input name="b" oninput="later(() => this.form.submit())"><button>Send</button></form>
       <form action="/results" oninput="later(() => this.requestSubmit())"><input name="q"></form>`,
    ),
    "/order": html("Order", order),
    "/eager": html(
      "Eager",
      `<form id="order" method="post" action="/sent"><input name="a" onchange="this.form.submit()">
       <input name="b" onchange="this.form.requestSubmit()"><input name="c" onchange="location.href='/sent'">
       <input name="cents" oninput="this.value=(this.value/100).toFixed(2)">
       <input name="money" oninput="this.value=(+this.value).toLocaleString('de',{style:'currency',currency:'EUR'})">
       <input name="digits" oninput="this.value=this.value.replace(/\\D/g,'')"></form>`,
    ),
    "/leaving": html(
      "Leaving",
      `<form id="order"><input name="a" oninput="setTimeout(() => { location.href = '/sent'; window.tried = true }, 100)"></form>`,
    ),
    "/places": html(
      "Places",
      `<form id="order"><select name="land" onchange="setTimeout(() => this.form.town.innerHTML = towns.innerHTML, 100)">
       <option value="1">Chile<option value="2">Peru</select><select name="town"><option value="1">Arica</select>
       <select name="port"><optgroup label="Maine"><option value="1">Portland</optgroup>
       <optgroup label="Oregon"><option value="2">Portland</optgroup></select></form>
       <template id="towns"><option value="7">Cusco<option value="8">Lima</template>`,
    ),
    "/folded": html("Folded", '<div hidden><form id="order"><input name="a"></form></div>'),
    "/stock": html(
      "Stock",
      '<form id="stock" method="post" action="/results"><input name="sku"></form>',
    ),
    "/poll": html("Poll", '<form id="poll"><input name="vote"><button>Vote</button></form>'),
    "/sent": html("Sent", "Thanks"),
  },
  config: `
    [[form]]
    name = "order"
    description = "Place an order."
    selector = "#order"
    fields = { note = "Anything else." }
    [[form]]
    name = "stock"
    description = "Check the stock."
    selector = "#stock"
    read_only = true
    [[form]]
    name = "poll"
    description = "Vote."
    selector = "#poll"
    when = ["/poll"]
    declarative = true
    fields = { vote = "Your choice." }`,
});

const setCookie = (page) =>
  page.browser().setCookie({ name: "visitor", value: "1", domain: "127.0.0.1" });

inEachMode(site, (open) => {
  test("the search form returns its results, without cookies, and leaves the tab as it was", async (t) => {
    const page = await open(t, "/");
    await setCookie(page);
    await page.type("[name=q]", "half a wo");
    const requests = site.watch("/results");
    const result = await callTool(page, "search_form", { q: "año" });
    const query = "?q=a%C3%B1o&in=all";
    assert.deepEqual(result, {
      path: `/results${query}`,
      title: "Results",
      markdown: `# Results\n\n${query}`,
    });
    assert.deepEqual(
      requests().map((request) => request.headers.cookie),
      [undefined],
    );
    assert.equal(page.url(), `${site.url}/`);
    assert.equal(await page.$eval("[name=q]", (input) => input.value), "half a wo");
  });

  test("overlapping searches keep their own words", async (t) => {
    const page = await open(t, "/");
    const results = await Promise.all(
      ["a", "b", "c"].map((q) => callTool(page, "search_form", { q })),
    );
    assert.deepEqual(
      results.map(({ path }) => path),
      ["a", "b", "c"].map((q) => `/results?q=${q}&in=all`),
    );
  });

  test("a search may POST, or navigate by script", async (t) => {
    const page = await open(t, "/post");
    assert.match(
      (await callTool(page, "search_form", { words: "tea" })).markdown,
      /words=tea&submit=1/,
    );
    await page.goto(`${site.url}/scripted`);
    assert.equal((await callTool(page, "search_form", { q: "tea" })).path, "/results?by=tea");
    assert.equal(page.url(), `${site.url}/scripted`);
  });

  test("a form that may change something, another site's search and the site's own tool are no search_form", async (t) => {
    const page = await open(t, "/others");
    await waitForTool(page, "current_page");
    await waitForTool(page, "own");
    assert.ok(!(await toolNames(page)).includes("search_form"));
  });

  test("a form's schema describes each field, and leaves out secrets and spam traps", async (t) => {
    const { inputSchema } = await waitForTool(await open(t, "/order"), "order");
    assert.deepEqual(inputSchema, {
      type: "object",
      required: ["name"],
      properties: {
        name: { type: "string", minLength: 2, maxLength: 40, description: "Your name" },
        email: { type: "string", format: "email", description: "Where we reply" },
        action: { type: "string", description: "What to do. One verb" },
        elements: { type: "string", pattern: "^(?:[a-z]+)$", description: "Parts" },
        amount: { type: "number", minimum: 1, description: "Amount" },
        day: { type: "string", format: "date" },
        hour: { type: "string", description: "HH:MM" },
        "tag[]": {
          type: "array",
          items: { type: "string", enum: ["red", "green", "blue"] },
          description: "Tags",
        },
        speed: { type: "string", enum: ["Slow", "Fast"], description: "Speed" },
        "alias[]": { type: "array", items: { type: "string" } },
        gift: { type: "boolean" },
        country: { type: "string", description: "Country. One of 250, such as Country 0" },
        note: { type: "string", description: "Anything else." },
      },
    });
  });

  test("a form is filled and highlighted, and only the person submits it", async (t) => {
    const page = await open(t, "/order");
    const sent = site.watch("/sent");
    const texts = {
      name: "Ana",
      action: "ship",
      elements: "abc",
      day: "2027-01-02",
      hour: "09:30",
      note: "Hi",
    };
    const input = { ...texts, amount: 12345.67, "tag[]": ["green", "blue"], "alias[]": ["x", "y"] };
    const result = await callTool(page, "order", {
      ...input,
      speed: "Fast",
      gift: true,
      country: "peru",
    });
    assert.deepEqual(result, { status: "awaiting_user" });
    assert.equal(await page.$eval("form", (form) => getComputedStyle(form).outlineStyle), "dashed");
    assert.equal(sent().length, 0);

    await Promise.all([page.waitForNavigation(), page.click("button")]);
    const body = new URLSearchParams(sent()[0].body);
    const expected = { ...input, speed: 2, gift: [0, 1], country: "PE" };
    for (const [name, value] of Object.entries(expected))
      assert.equal(body.getAll(name).join(), String(value), name);
  });

  test("bad arguments are named, and fill nothing", async (t) => {
    const page = await open(t, "/order");
    for (const [input, message] of [
      [{ amount: "lots" }, /^amount must be a number, got "lots"$/],
      [{ amount: 0 }, /^amount must be at least 1, got 0$/],
      [{ day: "2 May" }, /^day must be a date as YYYY-MM-DD/],
      [{ "tag[]": ["pink"] }, /^tag\[\] must be one of red, green, blue, got "pink"$/],
      [{ country: "Peruu" }, /^country must be one of Perú, … \(250 in all\)/],
      [{ pin: "1" }, /^unknown argument "pin"; use name, email/],
      [{ trap1: "1" }, /^unknown argument "trap1"/],
      [{ "alias[]": ["a", "b", "c"] }, /at most 2/],
    ]) {
      assertFailure(
        await callTool(page, "order", { name: "Ana", ...input }),
        "invalid_argument",
        message,
      );
    }
    assertFailure(await callTool(page, "order", {}), "invalid_argument", /^name is required$/);
    assert.equal(await page.$eval("[name=name]", (input) => input.value), "");
    assertFailure(
      await callTool(page, "order", { name: "Ana", elements: "A1" }),
      "invalid_argument",
      /^elements cannot/,
    );
    assertFailure(
      await callTool(page, "order", { name: "Ana", hour: "9" }),
      "invalid_argument",
      /^hour did not take/,
    );
    assert.match(page.problems.pop(), /"9" does not conform/);
  });

  test("a form that submits itself on a change is held back, and a refused value is reported", async (t) => {
    const page = await open(t, "/eager");
    const sent = site.watch("/sent");
    assert.deepEqual(await callTool(page, "order", { a: "1", b: "2", c: "3" }), {
      status: "awaiting_user",
    });
    assertFailure(
      await callTool(page, "order", { digits: "abc" }),
      "invalid_argument",
      /^digits did not take "abc"/,
    );
    assert.equal(sent().length, 0);
    await page.click("[name=digits]");
    await Promise.all([page.waitForNavigation(), page.$eval("form", (form) => form.submit())]);
    assert.match(sent()[0].body, /^a=1&b=2&c=3/);
  });

  test("GET and a search field count for more than the number of controls", async (t) => {
    const page = await open(t, "/rivals");
    assert.equal((await callTool(page, "search_form", { q: "tea" })).path, "/results?q=tea");
  });

  test("secrets are known however their names are spelled", async (t) => {
    const { inputSchema } = await waitForTool(await open(t, "/secrets"), "order");
    assert.deepEqual(Object.keys(inputSchema.properties), harmless);
  });

  test("a person who is typing elsewhere keeps the focus", async (t) => {
    const page = await open(t, "/delayed");
    await page.type("#elsewhere", "two");
    assert.deepEqual(await callTool(page, "order", {}), { status: "awaiting_user" });
    await page.keyboard.type(" words");
    assert.equal(await page.$eval("#elsewhere", (input) => input.value), "two words");
  });

  test("a form that submits itself after a delay is held back until the person acts", async (t) => {
    const page = await open(t, "/delayed");
    const [sent, searched] = [site.watch("/sent"), site.watch("/results")];
    assert.deepEqual(await callTool(page, "order", { a: "1", b: "2" }), {
      status: "awaiting_user",
    });
    await page.evaluate(() => document.body.click());
    assert.equal((await callTool(page, "search_form", { q: "tea" })).path, "/results?q=tea");
    // One for each field that was filled, and one for the search field being put back.
    await page.waitForFunction(() => window.tries === 4);
    assert.deepEqual([sent().length, searched().length], [0, 1]);
    await Promise.all([page.waitForNavigation(), page.click("button")]);
    assert.deepEqual(
      sent().map(({ body }) => body),
      ["a=1&b=2"],
    );
  });

  test("typing elsewhere does not let a held form go", async (t) => {
    const page = await open(t, "/delayed");
    const sent = site.watch("/sent");
    await page.focus("#elsewhere");
    await callTool(page, "order", { b: "2" });
    await page.keyboard.type("word");
    await page.$eval("#order", (form) => form.submit());
    await page.waitForFunction(() => window.tries === 1);
    await Promise.all([page.waitForNavigation(), page.goto(`${site.url}/`)]);
    assert.deepEqual(sent(), []);
  });

  test("a handler's timer cannot take the tab away from a filled form", async (t) => {
    const page = await open(t, "/leaving");
    await callTool(page, "order", { a: "1" });
    await page.waitForFunction(() => window.tried);
    assert.equal((await callTool(page, "current_page")).path, "/leaving");
  });

  test("a select may wait for another's choice, and namesakes are told apart", async (t) => {
    const page = await open(t, "/places");
    const { port } = (await waitForTool(page, "order")).inputSchema.properties;
    assert.deepEqual(port.enum, ["Portland (Maine)", "Portland (Oregon)"]);
    const input = { land: "Peru", town: "Lima", port: "Portland (Oregon)" };
    assert.deepEqual(await callTool(page, "order", input), { status: "awaiting_user" });
    assert.deepEqual(await page.$$eval("select", (selects) => selects.map(({ value }) => value)), [
      "2",
      "8",
      "2",
    ]);
  });

  test("what the person has entered need not be given, and outlasts a refused call", async (t) => {
    const page = await open(t, "/order");
    await page.type("[name=name]", "Ana");
    assert.deepEqual(await callTool(page, "order", { note: "Hi" }), { status: "awaiting_user" });
    assertFailure(
      await callTool(page, "order", { name: "Eva", elements: "A1" }),
      "invalid_argument",
    );
    assert.equal(await page.$eval("[name=name]", (input) => input.value), "Ana");
  });

  test("the agent is told when the person cannot see the form", async (t) => {
    assert.match((await callTool(await open(t, "/folded"), "order", { a: "1" })).note, /hidden/);
  });

  test("a mask may restyle a number, but not change it", async (t) => {
    const page = await open(t, "/eager");
    for (const input of [
      ...["12.50", "12,50", "$1.250", "-5"].map((digits) => ({ digits })),
      { cents: "1250" },
    ]) {
      assertFailure(await callTool(page, "order", input), "invalid_argument", /did not take/);
    }
    const kept = ["1,250", "+1 555-0100", "01.02.2027"].map((digits) => ({ digits }));
    for (const input of [...kept, { money: "-1250.5" }, { money: "1250" }]) {
      assert.deepEqual(
        await callTool(page, "order", input),
        { status: "awaiting_user" },
        JSON.stringify(input),
      );
    }
  });

  test("a read_only form is submitted with the visitor's session", async (t) => {
    const page = await open(t, "/stock");
    await setCookie(page);
    const requests = site.watch("/results");
    assert.match((await callTool(page, "stock", { sku: "A7" })).markdown, /sku=A7/);
    assert.equal(requests()[0].headers.cookie, "visitor=1");
  });

  test("a declarative form gets the standard attributes while its route lasts", async (t) => {
    const page = await open(t, "/poll");
    const { description, inputSchema } = await waitForTool(page, "poll");
    assert.deepEqual(
      [description, inputSchema.properties.vote.description],
      ["Vote.", "Your choice."],
    );
    assert.ok(await page.$("form[toolname=poll]:not([toolautosubmit])"));
    await page.evaluate(() => history.pushState(null, "", "/elsewhere"));
    await waitForTool(page, "poll", { present: false });
  });

  test("the schema follows a select's options", async (t) => {
    const page = await open(t, "/order");
    await waitForTool(page, "order");
    await page.$eval("select", (select) => select.replaceChildren(new Option("Chile", "CL")));
    await page.waitForFunction(async () =>
      (await document.modelContext.getTools()).some(
        (tool) => tool.inputSchema.properties.country?.enum?.[0] === "Chile",
      ),
    );
  });
});
