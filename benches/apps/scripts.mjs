// The scripts that use a page's own tools. Each gets an agent and the question. One that is asked
// for an answer returns it.
import { Cannot } from "../tasks/calling.mjs";
import { wordingsOf } from "./wordings.mjs";

const titles = (items) => items.map(({ title }) => title);
const numbers = (items) => items.map(({ number }) => number);

/** Calls a list, and again with the nearest category if the question's word for it is none. */
async function list({ call }, name, input, given) {
  const result = await call(name, input, { given });
  const category = result.total === 0 && result.nearest?.category?.[0];
  return category ? call(name, { ...input, category }, { given }) : result;
}
const products = (agent, input, given) => list(agent, "list_products", input, given);

/** Every item that matches. */
async function all(agent, name, input, given) {
  const items = [];
  for (let part = { ...input, limit: 100 }; part; ) {
    const result = await list(agent, name, part, given);
    items.push(...result.items);
    part = result.next_offset && { ...part, offset: result.next_offset };
  }
  return items;
}
const allProducts = (agent, input, given) => all(agent, "list_products", input, given);

/** The item with this title, or else the best match for it. */
async function named(agent, name, title) {
  const { items } = await agent.call(name, { query: title });
  if (items.length === 0) throw new Cannot(`${name} finds no ${title}`);
  return items.find((item) => item.title.toLowerCase() === title.toLowerCase()) ?? items[0];
}
const product = (agent, title) => named(agent, "list_products", title);

/** Finds the question's facts, with a search for each. */
const searching =
  (...queries) =>
  async (agent, { facts }) => {
    for (const [at, phrases] of facts.entries()) {
      const isFound = () => agent.hasSeen(wordingsOf(phrases));
      if (!isFound()) await agent.find(queries[at], isFound);
      if (!isFound()) await throughOwnSearch(agent, queries[at], isFound);
      if (!isFound()) throw new Cannot(`no search finds ${phrases.join(" … ")}`);
    }
  };

/** The hits on a page of Trac's search, which are its only links in bold. */
const hitsOf = (markdown) =>
  [...markdown.matchAll(/\]\((\/[^\s)]*)\)\*\*/g)].map(([, path]) => path);

/** Where the index has nothing: the site's own search, and then its first five hits in the tab. */
async function throughOwnSearch(agent, query, isFound) {
  const { markdown } = await agent.call("search_form", { q: query });
  for (const path of hitsOf(markdown).slice(0, 5)) {
    if (isFound()) return;
    await agent.open(path);
    for (let input = {}; input && !isFound(); ) {
      const { next_offset } = await agent.call("current_page", input);
      input = next_offset && { offset: next_offset };
    }
  }
}

/** Opens the link with this text on the page at `path`. */
async function follow(agent, path, text) {
  const { markdown } = await agent.call("read_page", { path });
  const target = new RegExp(`\\[[^\\]]*${text}[^\\]]*\\]\\(([^\\s)]+)`, "i").exec(markdown)?.[1];
  if (!target) throw new Cannot(`read_page shows no link "${text}" on ${path}`);
  await agent.open(target);
}

const woocommerce = {
  sunglasses: async (agent) => (await product(agent, "sunglasses")).price,
  "green-hoodie": async (agent) =>
    (await products(agent, { query: "Hoodie", color: "Green" })).items[0].in_stock,
  "green-shirt": async (agent) =>
    titles(await allProducts(agent, { category: "T-shirts", color: "Green", max_price: 16 })),
  "on-sale": async (agent) => titles(await allProducts(agent, { on_sale: true })),
  "cheapest-accessory": async (agent) =>
    (await products(agent, { category: "accessories", sort: "price_asc", limit: 1 })).items[0]
      .title,
  "cheap-shirts": async (agent) =>
    titles(await allProducts(agent, { category: "T-shirts", max_price: 18 })),
  async coupon(agent) {
    const { path } = await product(agent, "Hoodie");
    await agent.call("add_to_cart", { path, options: { color: "blue", logo: "yes" }, quantity: 2 });
    await agent.call("apply_coupon", { code: "save10" });
  },
  async "two-products"(agent) {
    for (const title of ["cap", "belt"])
      await agent.call("add_to_cart", { path: (await product(agent, title)).path });
  },
};

const oscar = {
  neuromancer: async (agent) => (await product(agent, "Neuromancer")).price,
  copies: searching("Kingpin in stock"),
  dearest: async (agent) =>
    (await products(agent, { category: "Hacking", sort: "price_desc", limit: 1 })).items[0].title,
  // Bounds are inclusive, so "less than" is a penny below.
  "under-a-pound": async (agent) =>
    titles(await allProducts(agent, { category: "Essential programming" }, { max_price: 0.99 })),
  "sold-out": async (agent) =>
    titles(await allProducts(agent, { category: "books", in_stock: false })),
  "under-five": async (agent) =>
    (await products(agent, { category: "books", limit: 1 }, { max_price: 4.99 })).total,
  async "t-shirt"(agent) {
    const { path } = await product(agent, "Django T-shirt");
    await agent.call("add_to_cart", { path, options: { size: "medium" } });
  },
  async "second-thoughts"(agent) {
    const { path } = await product(agent, "Clean Code");
    const { lines } = await agent.call("add_to_cart", { path });
    await agent.call("update_cart", { line: lines[0].line, quantity: 2 });
  },
  async review(agent, { posts }) {
    await follow(agent, (await product(agent, "Microserfs")).path, "write");
    // The score is a menu, whose choices are texts in the tool's schema.
    const review = { ...posts, score: String(posts.score) };
    await agent.fill({ ...review, name: "Robin", email: "robin@example.org" }, "Save review");
  },
};

const allIssues = (agent, input) => all(agent, "list_issues", input);
const gitea = {
  workaround: searching("workaround crash CSV export"),
  version: searching("crash installer version"),
  "open-bugs": async (agent) => numbers(await allIssues(agent, { state: "Open", labels: "bug" })),
  // With no filter for the assignee, the only way is to read every open issue.
  async assigned(agent) {
    const filter = agent.argumentOf("list_issues", /^assign/);
    if (filter) return numbers(await allIssues(agent, { state: "Open", [filter]: "alice" }));
    const assigned = [];
    for (const { path, number } of await allIssues(agent, { state: "Open" })) {
      const { markdown } = await agent.call("read_page", { path });
      if (/Assignees\W+alice/.test(markdown)) assigned.push(number);
    }
    return assigned;
  },
  "closed-docs": async ({ call }) =>
    (await call("list_issues", { state: "Closed", labels: "docs", limit: 1 })).total,
  "audit-bugs": async (agent) =>
    numbers(await allIssues(agent, { query: "audit log", state: "Open", labels: "bug" })),
  async comment(agent, { posts }) {
    await agent.open((await named(agent, "list_issues", "crash in the scheduler")).path);
    await agent.fill({ content: posts.body }, "Comment");
  },
  async "new-issue"(agent, { posts }) {
    const [{ path }] = (await agent.call("list_issues", { query: "rocket", limit: 1 })).items;
    await follow(agent, path.replace(/\/\d+$/, ""), "new issue");
    await agent.fill({ title: posts.title, content: posts.body }, "Create Issue");
  },
};

const trac = {
  backup: searching("backup"),
  rename: searching("permission rename wiki page"),
  "attachment-size": searching("maximum size attachment"),
  directives: searching(
    "Apache directive CGI",
    "Apache directive mod_wsgi",
    "Apache directive mod_python",
  ),
  // A search's result is taken at its word, unless it says that it is partial.
  async lighttpd({ call }) {
    const { items, partial } = await call("search_site", { query: "Lighttpd", limit: 100 });
    let paths = items.map(({ path }) => path);
    if (partial) {
      const { markdown } = await call("search_form", { q: "Lighttpd" });
      paths = hitsOf(markdown);
    }
    return [...new Set(paths.flatMap((path) => /^\/wiki\/(\w+)/.exec(path)?.[1] ?? []))];
  },
};

export const scripts = { woocommerce, oscar, gitea, trac };
