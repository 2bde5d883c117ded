// An invented shop whose forms need their scripts, as those of the common platforms do. One product
// has a script that finds its variant, and another a page for each variant.
import { setTimeout as pause } from "node:timers/promises";
import { html } from "../support/index.mjs";

const SCARVES = [
  { id: "s1", color: "Blue", fringe: "Yes", price: 45, inStock: true },
  { id: "s2", color: "Blue", fringe: "No", price: 42, inStock: true },
  { id: "s3", color: "Green", fringe: "No", price: 45, inStock: false },
];
const GLOVES = { g1: "Small", g2: "Medium" };

/** Narrows each list to what goes with the other, and draws the variant's price and stock. */
function findVariant(variants) {
  const form = document.forms.buy;
  const lists = [...form.querySelectorAll("select")];
  form.onchange = () => {
    const fitting = (skipped) =>
      variants.filter((one) =>
        lists.every((list) => list === skipped || ["", one[list.name]].includes(list.value)),
      );
    for (const list of lists) {
      const { value } = list;
      const left = new Set(fitting(list).map((one) => one[list.name]));
      list.replaceChildren(
        new Option("Choose an option", ""),
        ...[...left].map((one) => new Option(one)),
      );
      list.value = value;
    }
    const found = lists.every((list) => list.value) && fitting()[0];
    form.variant.value = found?.id ?? "";
    form.querySelector("output").innerHTML = found
      ? `<span class=price>$${found.price}.00</span> ${found.inStock ? "" : "<p>Out of stock</p>"}`
      : "";
    form.querySelector("button").classList.toggle("disabled", !found?.inStock);
  };
  form.onchange();
}

/** Sends a new quantity after a pause in typing, and asks before it removes. */
function runCart() {
  const send = (row, quantity) =>
    fetch("/cart/set", { method: "POST", body: `variant=${row.id}&quantity=${quantity}` }).then(
      () => location.reload(),
    );
  for (const row of document.querySelectorAll("li")) {
    row.querySelector("input").oninput = ({ target }) => setTimeout(send, 600, row, target.value);
    row.querySelector("button").onclick = () => confirm("Remove it?") && send(row, 0);
  }
}

/** The cart is the cookie `s1:2/g1:1`. */
const linesOf = ({ headers }) =>
  new Map(
    [...(headers.cookie ?? "").matchAll(/(\w+):(\d+)/g)].map(([, id, count]) => [
      id,
      Number(count),
    ]),
  );

function page(request, title, body, script = "") {
  const count = [...linesOf(request).values()].reduce((sum, quantity) => sum + quantity, 0);
  const badge = count ? `<b id=count>${count}</b>` : "";
  const mini = title === "Cart" ? "" : `<div class=mini-cart><a href=/cart/>Cart</a>${badge}</div>`;
  const busting = "if (top !== self) top.location = location";
  return html(
    title,
    `<header>${mini}</header><main><h1>${title}</h1>${body}</main><script>${busting};${script}</script>`,
  );
}

function change(request, response) {
  const fields = new URLSearchParams(request.body);
  const lines = linesOf(request);
  const held = request.url.endsWith("add") ? (lines.get(fields.get("variant")) ?? 0) : 0;
  if (Number(fields.get("quantity")) > 50) {
    response.writeHead(422, { "content-type": "application/json" });
    return JSON.stringify({ status: 422, description: "We knit only 50 a month." });
  }
  lines.set(fields.get("variant"), held + Number(fields.get("quantity")));
  const cookie = [...lines].filter(([, quantity]) => quantity > 0).map((line) => line.join(":"));
  response.setHeader("set-cookie", `cart=${cookie.join("/")}; Path=/`);
  return html(
    "Done",
    '<div class="notice success">Your cart is <b>updated</b>. <a class=button href=/cart/>View cart</a></div>',
  );
}

function cartRow([id, quantity]) {
  const scarf = SCARVES.find((one) => one.id === id);
  let link = `<a href=/socks/>Socks</a> <i>${id}</i>`;
  if (scarf)
    link = `<a href="/scarf/?c=${scarf.color}">Scarf - ${scarf.color}, ${scarf.fringe}</a>`;
  if (GLOVES[id]) link = `<a href=/gloves/${id}>Gloves (Size: ${GLOVES[id]})</a>`;
  return `<li id=${id}>${link} <span>$${scarf?.price ?? 15}.00 each</span>
    <input type=number value=${quantity} min=1 max=6> <button>×</button>`;
}

const addForm = (fields) =>
  `<form name=buy method=post action=/cart/add>${fields}<button>Add to cart</button></form>`;

/** Posts from a timer, after a counter has written to storage, and shows what the answer says. */
function addLate() {
  document.forms.buy.onsubmit = (event) => {
    event.preventDefault();
    sessionStorage.clicks = Date.now();
    const body = new URLSearchParams(new FormData(event.target));
    setTimeout(
      async () => (await fetch("/cart/add", { method: "POST", body })).json().catch(() => {}),
      500,
    );
  };
}

const simpleForm = (id, more = "") =>
  `<p>$15.00</p>${addForm(`<input type=hidden name=variant value=${id}><input type=number name=quantity value=1>${more}`)}`;
const ticked = (label) => `<label><input type=checkbox checked> ${label}</label>`;
const quickSize = (id) =>
  `<button type=button onclick="fetch('/cart/add', { method: 'POST', body: 'variant=${id}&quantity=1' })">${GLOVES[id]}</button>`;

export const routes = {
  "/late/": (request) => page(request, "Gloves", simpleForm("g1"), `(${addLate})()`),
  "/extra/": (request) => page(request, "Gloves", simpleForm("g1", ticked("Repairs (+$5.00)"))),
  "/terms/": (request) => page(request, "Gloves", simpleForm("g1", ticked("I accept the terms"))),
  "/quick/": (request) =>
    page(
      request,
      "Gloves",
      `<div><span>Size</span>${quickSize("g1")}${quickSize("g2")}</div>${simpleForm("g1")}`,
    ),
  "/socks/": (request) =>
    page(
      request,
      "Socks",
      `<p>$15.00</p>${addForm("<label>Size <select name=variant><option>38<option>40</select></label><input type=number name=quantity value=1>")}`,
    ),
  "/cart/lines.js": async (request) => {
    await pause(300);
    const rows = [...linesOf(request)].reverse().map(cartRow).join("");
    // As frameworks do, it draws only into what it knows for an element of its own window.
    return (
      rows &&
      `if (lines instanceof Element) lines.innerHTML = ${JSON.stringify(rows)}; (${runCart})()`
    );
  },
  "/": (request) => page(request, "Knits", "<a href=/scarf/>Scarf</a> <a href=/gloves/>Gloves</a>"),
  "/scarf/": (request) =>
    page(
      request,
      "Scarf",
      `<link rel=canonical href=/scarf/><p class=price>$42.00 – $45.00</p>${addForm(`<label>Color <select name=color></select></label>
      <label>Fringe <select name=fringe></select></label><output></output><input type=hidden name=variant>
      <input type=number name=quantity value=1>`)}`,
      `(${findVariant})(${JSON.stringify(SCARVES)})`,
    ),
  "/gloves/": (request) =>
    page(
      request,
      "Gloves",
      Object.keys(GLOVES)
        .map((id) => `<p><a href=/gloves/${id}>Gloves</a>`)
        .join(""),
    ),
  "/gloves/*": (request) => {
    const id = request.url.split("/").at(-1);
    const form = addForm(
      `<input type=hidden name=variant value=${id}><input type=hidden name=quantity value=1>`,
    );
    const facts = `<table><tr><th>SKU<td>${id}<tr><th>Size<td>${GLOVES[id]}</table>`;
    return page(request, "Gloves", `<p>$15.00</p>${form}${facts}`);
  },
  // It says that it is empty until a script, which it loads late, has drawn the lines.
  "/cart/": (request) => {
    const load =
      "onload = () => document.head.append(Object.assign(document.createElement('script'), { src: 'lines.js' }))";
    const body = "<ul id=lines>Your cart is empty.</ul><script src=/library.js></script>";
    return page(request, "Cart", body, load);
  },
  "/library.js": () => "",
  "/cart/*": change,
};
