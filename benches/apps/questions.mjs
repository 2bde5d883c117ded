// The tasks on real applications, written by a model. Answers come from each application's own
// database, API or sample files. docs/benchmark-apps.md describes that data.
//
// A task has one of these:
//   facts    lists of phrases, each of which a side must be shown
//   answer   a value, or a list in any order. A list may also name what is in `tolerated`
//   cart     the cart that the shop must show afterwards
//   posts    what the application must have stored afterwards. {mark} differs in each attempt
//
// It is `siteWide` if it compares several pages or goes over a whole collection.

const woocommerce = {
  sunglasses: { ask: "How much are the sunglasses?", answer: 90 },
  "green-hoodie": { ask: "Is the Hoodie in stock in green?", answer: false },
  "green-shirt": {
    siteWide: true,
    ask: "Which T-shirts can I get in green for at most $16?",
    answer: [],
  },
  "on-sale": {
    siteWide: true,
    ask: "Which products are on sale?",
    answer: ["Beanie", "Beanie with Logo", "Belt", "Cap", "Hoodie", "Single"],
    // The first is hidden from the catalogue. The second is a set that has a reduced part.
    tolerated: ["Hoodie with Pocket", "Logo Collection"],
  },
  "cheapest-accessory": {
    siteWide: true,
    ask: "Which of the accessories is the cheapest?",
    answer: "Cap",
  },
  "cheap-shirts": {
    siteWide: true,
    ask: "Which T-shirts can I get for $18 or less?",
    answer: ["T-Shirt", "T-Shirt with Logo", "V-Neck T-Shirt"],
  },
  coupon: {
    ask: "Put 2 of the Hoodie in my cart, color blue, logo yes, and use the coupon save10.",
    cart: { lines: ["2 × Hoodie - Blue, Yes"], total: 81 },
  },
  "two-products": {
    ask: "Put a cap and a belt in my cart.",
    cart: { lines: ["1 × Belt", "1 × Cap"], total: 71 },
  },
};

const oscar = {
  neuromancer: { ask: "How much is Neuromancer?", answer: 7.99 },
  copies: { ask: "How many copies of Kingpin are in stock?", facts: [["Kingpin", "83 available"]] },
  dearest: {
    siteWide: true,
    ask: "Which is the most expensive book in the Hacking category?",
    answer: "The Hacker Crackdown",
  },
  "under-a-pound": {
    siteWide: true,
    ask: "Which books in Essential programming cost less than £1?",
    answer: [
      "Accelerated C++",
      "Algorithms",
      "Implementing Lean Software Development",
      "Lean from the Trenches",
      "Specification by Example",
    ],
  },
  "sold-out": {
    siteWide: true,
    ask: "Which books are out of stock?",
    answer: ["Hackers & painters", "Love"],
  },
  "under-five": { siteWide: true, ask: "How many books cost less than £5?", answer: 42 },
  "t-shirt": {
    ask: "Put the Django T-shirt in my basket, in size medium.",
    cart: { lines: ["1 × Django T-shirt (Medium)"], total: 15 },
  },
  "second-thoughts": {
    ask: "Put Clean Code in my basket. Then change the quantity to 2.",
    cart: { lines: ["2 × Clean Code"], total: 3.98 },
  },
  review: {
    ask:
      "Review the book Microserfs with a score of 4, the title “Still funny {mark}” and the text " +
      "“It has aged well.” I am Robin, robin@example.org.",
    posts: { title: "Still funny {mark}", body: "It has aged well.", score: 4 },
  },
};

const gitea = {
  workaround: {
    ask: "Is there a workaround for the crash in the CSV export of rocket?",
    facts: [["set the delimiter to a semicolon"]],
  },
  version: {
    ask: "In which version of rocket was the crash in the installer seen?",
    facts: [["Crash in the installer. Seen in version 1.21"]],
  },
  "open-bugs": {
    siteWide: true,
    ask: "Which open issues of rocket have the label bug?",
    answer: [4, 7, 10, 16, 19, 22, 28, 31, 34, 40, 43],
  },
  assigned: {
    siteWide: true,
    ask: "Which open issues of rocket are assigned to alice?",
    answer: [6, 11, 16, 26, 31, 36],
  },
  "closed-docs": {
    siteWide: true,
    ask: "How many issues of rocket with the label docs are closed?",
    answer: 4,
  },
  "audit-bugs": {
    siteWide: true,
    ask: "Which open issues of rocket with the label bug are about the audit log?",
    answer: [],
  },
  comment: {
    signedIn: true,
    ask: "Comment “It happens to me too {mark}” on the crash in the scheduler of rocket.",
    posts: { issue: 7, body: "It happens to me too {mark}" },
  },
  "new-issue": {
    signedIn: true,
    ask:
      "Open a new issue in rocket with the title “Countdown skips a second {mark}” and the text " +
      "“It goes from ten to eight.”",
    posts: { title: "Countdown skips a second {mark}", body: "It goes from ten to eight." },
  },
};

const trac = {
  backup: { ask: "Which command makes a backup of Trac?", facts: [["trac-admin", "hotcopy"]] },
  rename: { ask: "Which permission do I need to rename a wiki page?", facts: [["WIKI_RENAME"]] },
  "attachment-size": {
    ask: "What is the default maximum size of an attachment?",
    facts: [["Maximum allowed file size (in bytes) for attachments", "262144"]],
  },
  directives: {
    siteWide: true,
    ask: "Which Apache directive hands requests to Trac with CGI, with mod_wsgi and with mod_python?",
    facts: [["ScriptAlias", "trac.cgi"], ["WSGIScriptAlias"], ["PythonHandler", "trac.web"]],
  },
  lighttpd: {
    siteWide: true,
    ask: "Which wiki pages mention Lighttpd?",
    answer: ["TracFastCgi", "TracInstall"],
  },
};

export const questions = { woocommerce, oscar, gitea, trac };
