// An invented shop of plain forms: query-string addresses, no markup, no scripts and no frames. Its
// carts are sessions on the server, and each page view makes a new token.
import { randomUUID } from "node:crypto";
import { html } from "../support/index.mjs";

const firstGoods = () => ({
  1: { name: "Oak Board", price: 18, stock: 5 },
  2: { name: "Linen Apron", price: 26.5, stock: 9, sizes: { Small: 0, Large: 4, Tall: null } },
  3: { name: "Copper Pan", price: 1250, stock: 0 },
  4: { name: "Salt Cellar", price: 7.25, stock: 20, isSoldByLink: true },
  5: { name: "Name Plate", price: 12, stock: 20, needsText: true },
  6: { name: "Tea Towel", price: 5, stock: 20 },
});

const money = (value) => `£${value.toLocaleString("en", { minimumFractionDigits: 2 })}`;

/**
 * Set `shop.fault` for the next change: `dropBefore` and `dropAfter` cut the connection around it,
 * `expire` ends the session just before it, and `twice` makes it twice.
 */
export function plainShop() {
  const sessions = new Map();
  const shop = { goods: firstGoods(), changes: [], orders: 0, hasCoupons: true };
  shop.reset = () =>
    Object.assign(shop, { goods: firstGoods(), changes: [], fault: undefined, hasCoupons: true });
  shop.endSessions = () => sessions.clear();

  const priceOf = ({ id, size }) => shop.goods[id].price + (shop.goods[id].sizes?.[size] ?? 0);

  function frame(session, title, body) {
    const count = session.lines.reduce((sum, line) => sum + line.quantity, 0);
    const notice = session.notice ? `<p><b>${session.notice}</b></p>` : "";
    session.notice = undefined;
    const top = `<div><a href="/">Hearth Goods</a> | <a href="/?view=basket">Basket (<b id=count>${count}</b>)</a></div>`;
    return html(`${title} - Hearth Goods`, `${top}<h1>${title}</h1>${notice}${body}`);
  }

  const token = (session) => `<input type=hidden name=token value=${session.token}>`;

  function productPage(session, id) {
    const { name, price, stock, sizes, isSoldByLink, needsText } = shop.goods[id];
    const choice = ([size, extra]) =>
      extra === null
        ? `<option disabled>${size} – sold out`
        : `<option value=${size}>${size}${extra ? ` (+${money(extra)})` : ""}`;
    let buy = `<form method=post action="/?do=add">${token(session)}<input type=hidden name=id value=${id}>
      ${sizes ? `Size: <select name=size>${Object.entries(sizes).map(choice).join("")}</select>` : ""}
      ${needsText ? "<label>Engraving <input name=text required></label>" : ""}
      Qty: <input name=qty value=1 size=2> <input type=submit value="Add to basket">
      <input type=submit name=now value="Buy now"></form>`;
    if (isSoldByLink)
      buy = `<p><a href="/?do=add&id=${id}&token=${session.token}">Add to basket</a></p>`;
    if (stock === 0) buy = "<p>Sold out</p>";
    const other = `<h2>Goes well with</h2><div><a href="/?view=item&id=6">Tea Towel</a> ${money(5)}
      <form method=post action="/?do=add">${token(session)}<input type=hidden name=id value=6>
      <button>Add to basket</button></form></div>`;
    const facts = `<p>Made by hand, as every ${name} of ours is.</p><p>Price: ${money(price)}</p>`;
    return frame(session, name, facts + buy + (stock === 0 ? other : ""));
  }

  function cartPage(session) {
    if (session.lines.length === 0) return frame(session, "Basket", "<p>Your basket is empty.</p>");
    const row = (line, index) => `<tr>
      <td><a href="/?view=item&id=${line.id}">${shop.goods[line.id].name}</a>${line.size ? `<br>${line.size}` : ""}
      <td><input name="n${index}" value=${line.quantity} size=2>
      <td>${money(priceOf(line) * line.quantity)}
      <td><a href="/?do=remove&line=${index}&token=${session.token}">Remove</a>`;
    const sum = session.lines.reduce((all, line) => all + priceOf(line) * line.quantity, 0);
    const coupon = `<form method=post action="/?do=voucher">${token(session)}
      Voucher: <input name=code> <button>Use</button></form>`;
    return frame(
      session,
      "Basket",
      `<form method=post action="/?do=update">${token(session)}<table>${session.lines.map(row).join("")}</table>
      <button name=order>Place order</button> <button>Recalculate</button></form>
      ${shop.hasCoupons ? coupon : ""}<p>Goods: ${money(sum)}</p><p>Postage: ${money(3)}</p>
      <p>Total: <b id=total>${money(sum + 3 - session.off)}</b></p><a href="/?view=checkout">Go to checkout</a>`,
    );
  }

  function setLine(session, line, quantity) {
    const { name, stock } = shop.goods[line.id];
    if (quantity > stock) session.notice = `Sorry, we have only ${stock} of the ${name}.`;
    else line.quantity = quantity;
  }

  function change(session, action, fields) {
    if (fields.has("now") || fields.has("order")) shop.orders++;
    if (action === "add") {
      const wanted = { id: fields.get("id"), size: fields.get("size"), quantity: 0 };
      const held = session.lines.find(({ id, size }) => id === wanted.id && size === wanted.size);
      if (!held) session.lines.push(wanted);
      const line = held ?? wanted;
      setLine(session, line, line.quantity + Number(fields.get("qty") ?? 1));
    } else if (action === "update") {
      for (const [index, line] of session.lines.entries()) {
        setLine(session, line, Number(fields.get(`n${index}`)));
      }
    } else if (action === "remove") {
      session.lines.splice(Number(fields.get("line")), 1);
    } else if (fields.get("code") === "FIVER") {
      session.off = 5;
    } else {
      session.notice = "That voucher is not known to us.";
    }
    session.lines = session.lines.filter((line) => line.quantity > 0);
  }

  function answerChange(request, response, session, query) {
    const { fault } = shop;
    shop.fault = undefined;
    const fields = request.method === "POST" ? new URLSearchParams(request.body) : query;
    shop.changes.push(query.get("do"));
    if (fault === "expire") shop.endSessions();
    if (fault === "expire" || fields.get("token") !== session.token) {
      response.statusCode = 403;
      return html("Forbidden", "<p>Your session has ended. Please start again.</p>");
    }
    if (fault !== "dropBefore") change(session, query.get("do"), fields);
    if (fault === "twice") change(session, query.get("do"), fields);
    if (fault?.startsWith("drop")) request.socket.destroy();
    else response.writeHead(303, { location: "/?view=basket" });
    return "";
  }

  shop.route = (request, response) => {
    let id = /sid=([\w-]+)/.exec(request.headers.cookie ?? "")?.[1];
    if (!sessions.has(id)) {
      id = randomUUID();
      sessions.set(id, { lines: [], off: 0 });
      response.setHeader("set-cookie", `sid=${id}; Path=/; HttpOnly; Max-Age=3600`);
    }
    const session = sessions.get(id);
    const query = request.address.searchParams;
    if (query.has("do")) return answerChange(request, response, session, query);
    session.token = randomUUID();
    const isItem = query.get("view") === "item" && query.get("id") in shop.goods;
    if (isItem) return productPage(session, query.get("id"));
    if (query.get("view") === "basket") return cartPage(session);
    if (query.get("view") === "account") return frame(session, "Account", "<p>Welcome.</p>");
    if (query.get("view") === "checkout") return frame(session, "Checkout", "<p>Pay here.</p>");
    const link = ([id, { name }]) => `<li><a href="/?view=item&id=${id}">${name}</a>`;
    return frame(session, "All goods", `<ul>${Object.entries(shop.goods).map(link).join("")}</ul>`);
  };
  return shop;
}
