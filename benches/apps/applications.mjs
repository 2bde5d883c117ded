// What the benchmark must know of each application, and how it reads one's state without the tools.
// `signIn` and `readCart` are sent to the tab as text, so they are arrow functions that use nothing
// around them.

const json = async (url, init) => (await fetch(url, init)).json();

const woocommerce = {
  home: "/",
  publicUrl: async (origin) => (await json(`${origin}/?rest_route=/`)).home,
  readCart: async () => {
    const { items, totals } = await (await fetch("/wp-json/wc/store/v1/cart")).json();
    const lines = items.map(({ quantity, name, variation }) => {
      const choices = variation.map(({ value }) => value).join(", ");
      return `${quantity} × ${name}${choices && ` - ${choices}`}`;
    });
    return { lines: lines.sort(), total: totals.total_price / 100 };
  },
};

const oscar = {
  home: "/en-gb/catalogue/",
  readCart: async () => {
    const html = await (await fetch("/en-gb/basket/")).text();
    const basket = new DOMParser().parseFromString(html, "text/html");
    const lines = [...basket.querySelectorAll("#basket_formset .basket-items")].map((row) => {
      const title = row.querySelector("h3 a").textContent.trim().replace("Size: ", "");
      return `${row.querySelector("[name$=quantity]").value} × ${title}`;
    });
    const total = basket.querySelector("#basket_totals .price_color")?.textContent ?? "0";
    return { lines: lines.sort(), total: Number(total.replace("£", "")) };
  },
  // A visitor cannot delete a review, so each attempt has a title of its own.
  async takePosts(origin, { title, body, score }) {
    const path = "/en-gb/catalogue/microserfs_23/reviews/?sort_by=recency";
    const reviews = (await (await fetch(origin + path)).text()).split('<article class="review');
    const stars = `star-rating ${["Zero", "One", "Two", "Three", "Four", "Five"][score]}`;
    return reviews.filter((review) => [title, body, stars].every((part) => review.includes(part)))
      .length;
  },
};

const ROCKET = "/api/v1/repos/alice/rocket";
const account = { user_name: "alice", password: "alice-pass-123" };
const headers = { authorization: `Basic ${btoa(`${account.user_name}:${account.password}`)}` };

const gitea = {
  home: "/",
  account,
  publicUrl: async (origin) => new URL((await json(origin + ROCKET)).html_url).origin,
  signIn: async (account) => {
    const body = new URLSearchParams(account);
    return (await fetch("/user/login", { method: "POST", body })).ok;
  },
  // Deletes what it finds, so that the task can be repeated.
  async takePosts(origin, { issue, title, body }) {
    const issues = `${origin}${ROCKET}/issues`;
    const posts = await json(issue ? `${issues}/${issue}/comments` : issues);
    const matches = posts.filter((post) => post.body === body && post.title === title);
    for (const { id, number } of matches) {
      const url = issue ? `${issues}/comments/${id}` : `${issues}/${number}`;
      await fetch(url, { method: "DELETE", headers });
    }
    return matches.length;
  },
};

export const applications = { woocommerce, oscar, gitea, trac: { home: "/" } };
