// The routes through each application's own links, search, filters and forms, chosen with hindsight
// for the fewest tokens.
//
// `home` is what `browser_find` seeks on the home page. `needs` is what must be seen, where that is
// not the question's facts. A path may be a pattern for a link on the page before.
import { link } from "../tasks/walking.mjs";

const searching = (prefix) => (query, sought) => ({
  path: prefix + encodeURIComponent(query),
  sought,
  query,
});
/** A choice in the sorting or filtering menu named `control`, which counts as one call. */
const choose = (control, path, sought) => ({ path, sought, control });
/**
 * Fills in `fields`, each as `[type, name, value]`, makes `clicks`, and waits for the text `shows`.
 * A click is a pattern for the snapshot's text before a reference.
 */
const act = (fields, clicks, shows, sought = shows) => ({ fields, clicks, shows, sought });
const pages = (from, to, prefix, sought) =>
  Array.from({ length: to - from + 1 }, (_, at) => link(`${prefix}${from + at}`, sought));

const PRODUCTS = 'link "Placeholder|/page/2';
const woocommerce = {
  sunglasses: () => ({
    home: "/page/2",
    steps: [link("/page/2/", "Sunglasses")],
    needs: [["Sunglasses", "90.00"]],
  }),
  // Only a script shows a variant's stock and price, so a fetch cannot learn them.
  "green-hoodie": () => ({
    home: "product/hoodie/",
    steps: [
      link("/product/hoodie/", "combobox"),
      act(
        [
          ["combobox", "Color", "Green"],
          ["combobox", "Logo", "No"],
        ],
        [],
        "Out of stock",
      ),
    ],
    needs: [["Out of stock"]],
  }),
  "green-shirt": () => ({
    home: PRODUCTS,
    steps: [
      link("/page/2/", PRODUCTS),
      link("/product/v-neck-t-shirt/", "combobox"),
      act(
        [
          ["combobox", "Color", "Green"],
          ["combobox", "Size", "Medium"],
        ],
        [],
        "woo-vneck-tee-green",
        "\\$20|SKU",
      ),
    ],
    needs: [["Polo", "20.00"], ["V-Neck T-Shirt", "15.00"], ["woo-vneck-tee-green"]],
  }),
  "on-sale": ({ answer }) => ({
    home: "Sale!|/page/2",
    steps: [link("/page/2/", "Sale!")],
    needs: answer.map((title) => [title, "Sale"]),
  }),
  "cheapest-accessory": () => ({
    home: "product/cap/",
    steps: [
      link("/product/cap/", "Accessories"),
      link("/product-category/clothing/accessories/", PRODUCTS),
    ],
    needs: [
      ["Beanie with Logo", "18.00"],
      ["Cap", "16.00"],
    ],
  }),
  "cheap-shirts": ({ answer }) => ({
    home: PRODUCTS,
    steps: [link("/page/2/", PRODUCTS)],
    needs: [["Polo", "20.00"], ...answer.map((title) => [title])],
  }),
  coupon: () => ({
    home: "product/hoodie/",
    steps: [
      link("/product/hoodie/", "combobox|quantity|Add to cart"),
      act(
        [
          ["combobox", "Color", "Blue"],
          ["combobox", "Logo", "Yes"],
          ["spinbutton", "Product quantity", "2"],
        ],
        ['button "Add to cart"'],
        "added to your cart",
      ),
      link("/cart/", "[Cc]oupon"),
      act([["textbox", "Coupon", "save10"]], ['button "Apply coupon"'], "applied successfully"),
    ],
    needs: [["applied successfully"]],
  }),
  "two-products": () => ({
    home: "Add “(Cap|Belt)”",
    steps: [act([], ['link "Add “Cap”', 'link "Add “Belt”'], "2 items")],
    needs: [["2 items"]],
  }),
};

const CATALOGUE = "/en-gb/catalogue/";
const HACKING = `${CATALOGUE}category/books/non-fiction/hacking_7/`;
const ESSENTIAL = `${CATALOGUE}category/books/non-fiction/essential-programming_6/`;
const books = searching("/en-gb/search/?q=");
const oscar = {
  neuromancer: () => ({ home: "Neuromancer|£7.99", steps: [], needs: [["Neuromancer", "7.99"]] }),
  copies: () => ({
    home: 'textbox "Search',
    steps: [books("Kingpin", "kingpin_"), link(/kingpin_/, "Kingpin|available")],
  }),
  // The second page is shorter than the first one sorted.
  dearest: ({ answer }) => ({
    home: "Hacking",
    steps: [link(HACKING, "£|page="), link(`${HACKING}?page=2`, "£")],
    needs: [[answer, "28.99"]],
  }),
  "under-a-pound": ({ answer }) => ({
    home: "Essential",
    steps: [
      link(ESSENTIAL, "Sort by"),
      choose("Sort by", `${ESSENTIAL}?sort_by=price-asc`, "£[01]\\."),
    ],
    // A card cuts a long title short.
    needs: answer.map((title) => [title.split(" ").slice(0, 2).join(" "), "0.99"]),
  }),
  // The shop can neither filter nor sort by stock.
  "sold-out": ({ answer }) => ({
    home: "Unavailable|page=",
    steps: pages(2, 11, `${CATALOGUE}?page=`, "Unavailable|page="),
    needs: answer.map((title) => [title, "Unavailable"]),
  }),
  "under-five": () => ({
    home: "Sort by",
    steps: [
      choose("Sort by", `${CATALOGUE}?sort_by=price-asc`, "T-shirt|page="),
      link(/page=2/, "page="),
      link(/page=3/, "£[45]\\."),
    ],
    needs: [["4.99", "5.99"]],
  }),
  "t-shirt": () => ({
    home: "django-t-shirt",
    steps: [
      link(`${CATALOGUE}django-t-shirt_8/`, "django-t-shirt_\\d+/$"),
      link(`${CATALOGUE}django-t-shirt_10/`, "Medium|Add to basket"),
      act([], ['button "Add to basket"'], "has been added"),
    ],
    needs: [["Medium"], ["has been added"]],
  }),
  "second-thoughts": () => ({
    home: 'textbox "Search',
    steps: [
      books("Clean Code", "Clean Code|Add to basket"),
      act([], ['link "Clean Code"[^]*?button "Add to basket"'], "has been added", "View basket"),
      link("/en-gb/basket/", "spinbutton|Update"),
      act([["spinbutton", "", "2"]], ['button "Update"'], "£3.98"),
    ],
    needs: [["3.98"]],
  }),
  review: ({ posts }) => ({
    home: "microserfs_",
    steps: [
      link(`${CATALOGUE}microserfs_23/`, "Write a review"),
      link(`${CATALOGUE}microserfs_23/reviews/add/`, "textbox|Score|Save review"),
      act(
        [
          ["textbox", "Title", posts.title],
          ["textbox", "Body", posts.body],
          ["textbox", "Name", "Robin"],
          ["textbox", "Email", "robin@example.org"],
        ],
        // The stars have no names, so pass over those before the one that is meant.
        [`Score \\*(?:[^]*?cursor=pointer){${posts.score - 1}}\\]\\s*`, 'button "Save review"'],
        "Thank you for reviewing",
      ),
    ],
    needs: [["Thank you for reviewing"]],
  }),
};

const ISSUES = "/alice/rocket/issues";
const issues = searching(`${ISSUES}?q=`);
const fromIssues = (sought, steps, needs) => ({
  home: "Explore",
  steps: [
    link("/explore/repos", "rocket"),
    link("/alice/rocket", "Issues"),
    link(ISSUES, sought),
    ...steps,
  ],
  needs,
});
const numbered = (numbers) => numbers.map((number) => [`#${number} opened`]);
const gitea = {
  workaround: () =>
    fromIssues("searchbox", [issues("CSV", "Crash"), link(`${ISSUES}/4`, "Workaround")]),
  version: () => fromIssues("Crash in the installer", [link(`${ISSUES}/22`, "version")]),
  "open-bugs": ({ answer }) =>
    fromIssues("labels=1", [link(/labels=1/, 'link "#')], numbered(answer)),
  assigned: ({ answer }) =>
    fromIssues(
      "Assignee",
      [choose("Assignee", `${ISSUES}?type=all&state=open&assignee=1`, 'link "#')],
      numbered(answer),
    ),
  "closed-docs": () => fromIssues("labels=3", [link(/labels=3/, "Closed")], [["4 Closed"]]),
  "audit-bugs": () =>
    fromIssues("searchbox", [issues("audit", "audit log|\\d Open")], [["2 Open"], ["docs"]]),
  comment: ({ posts }) => ({
    home: "url: /issues",
    steps: [
      link("/issues", "searchbox"),
      searching("/issues?q=")("scheduler", "Crash"),
      link(`${ISSUES}/7`, 'textbox|button "Comment'),
      // The button has no reference until there is text to send.
      act(
        [["textbox", "Leave a comment", posts.body]],
        [],
        "Close with Comment",
        'button "Comment',
      ),
      act([], ['button "Comment"'], posts.body),
    ],
    needs: [[posts.body]],
  }),
  // The dashboard links to the latest issues, and each of those to the form.
  "new-issue": ({ posts }) => ({
    home: "rocket#45",
    steps: [
      link(`${ISSUES}/45`, "New Issue"),
      act([], ['button "New Issue"'], "Create Issue", "textbox|Create Issue"),
      act(
        [
          ["textbox", "Title", posts.title],
          ["textbox", "Leave a comment", posts.body],
        ],
        ['button "Create Issue"'],
        "0 comments",
        "heading",
      ),
    ],
    needs: [[posts.title]],
  }),
};

const wiki = searching("/search?q=");
const trac = {
  backup: () => ({ home: "textbox", steps: [wiki("backup", "hotcopy")] }),
  rename: () => ({
    home: "TracGuide",
    steps: [link("/wiki/TracGuide", "Permissions"), link("/wiki/TracPermissions", "Rename")],
  }),
  "attachment-size": () => ({
    home: "TracIni",
    steps: [link("/wiki/TracIni", "for attachments|262144")],
  }),
  directives: () => ({
    home: "TitleIndex",
    steps: [
      link("/wiki/TitleIndex", "TracCgi|TracMod"),
      link("/wiki/TracCgi", "ScriptAlias"),
      link("/wiki/TracModWSGI", "ScriptAlias"),
      link("/wiki/TracModPython", "PythonHandler"),
    ],
  }),
  lighttpd: ({ answer }) => ({
    home: "textbox",
    steps: [wiki("Lighttpd", "Results|url: /wiki/Trac")],
    needs: answer.map((name) => [name]),
  }),
};

export const routes = { woocommerce, oscar, gitea, trac };
