// An invented single-page shop with no form in it. `window.settings` says where it keeps its cart
// (`storage`, `server` or `memory`), and whether that is a `drawer` or a page.
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

const GOODS = {
  cap: { name: "Canvas Cap", colors: { Sand: 14, Navy: 16, Rust: null }, stock: 4 },
  tote: { name: "Market Tote", colors: {}, price: 22, stock: 10 },
};
const { keeps, drawer } = window.settings;
const euros = (value) => `${value.toFixed(2).replace(".", ",")} €`;
const priceOf = ({ id, color }) => GOODS[id].colors[color] ?? GOODS[id].price;

function useCart() {
  const [lines, setLines] = useState(() =>
    keeps === "storage" ? JSON.parse(localStorage.cart ?? "[]") : [],
  );
  const [problem, setProblem] = useState();
  useEffect(() => {
    if (keeps === "server")
      fetch("/api/cart").then(async (answer) => setLines(await answer.json()));
  }, []);

  async function set(id, color, quantity) {
    if (quantity > GOODS[id].stock) return setProblem(`Only ${GOODS[id].stock} left in stock`);
    const isThis = (line) => line.id === id && line.color === color;
    const all = lines.some(isThis) ? lines : [...lines, { id, color }];
    const next = all
      .map((line) => (isThis(line) ? { ...line, quantity } : line))
      .filter((line) => line.quantity > 0);
    setProblem(undefined);
    if (keeps === "storage") localStorage.cart = JSON.stringify(next);
    if (keeps === "server") await fetch("/api/cart", { method: "PUT", body: JSON.stringify(next) });
    setLines(next);
  }
  return { lines, problem, set };
}

function Product({ id, cart }) {
  const { name, colors, price } = GOODS[id];
  const [color, setColor] = useState();
  const hasColors = Object.keys(colors).length > 0;
  const held = cart.lines.find((line) => line.id === id && line.color === color)?.quantity ?? 0;
  const amount = colors[color] ?? price;
  return (
    <div>
      <h1>{name}</h1>
      <p>{amount ? euros(amount) : `from ${euros(14)}`}</p>
      {hasColors && (
        <div>
          <span>Colour</span>
          {Object.entries(colors).map(([one, cost]) => (
            <button type="button" key={one} disabled={!cost} onClick={() => setColor(one)}>
              {one}
            </button>
          ))}
        </div>
      )}
      <div>
        <button
          type="button"
          id="add"
          disabled={hasColors && !color}
          onClick={() => cart.set(id, color, held + 1)}
        >
          {hasColors && !color ? "Select a colour" : "Add to bag"}
        </button>
      </div>
      <textarea aria-label="Your review" />
    </div>
  );
}

function Line({ line, set }) {
  const { id, color, quantity } = line;
  return (
    <div data-line="">
      <div>
        <b>{GOODS[id].name}</b> {color && <small>{color}</small>}
      </div>
      <div>
        <button type="button" onClick={() => set(id, color, quantity - 1)}>
          −
        </button>
        <span>{quantity}</span>
        <button type="button" onClick={() => set(id, color, quantity + 1)}>
          +
        </button>
      </div>
      <span>{euros(priceOf(line) * quantity)}</span>
      <button type="button" aria-label="Remove" onClick={() => set(id, color, 0)} />
    </div>
  );
}

function Cart({ cart, checkOut }) {
  const total = cart.lines.reduce((sum, line) => sum + priceOf(line) * line.quantity, 0);
  if (cart.lines.length === 0) return <h2>Nothing in your bag yet</h2>;
  return (
    <div>
      <h2>Your bag</h2>
      {cart.lines.map((line) => (
        <Line key={line.id + line.color} line={line} set={cart.set} />
      ))}
      <p>Total {euros(total)}</p>
      <button type="button" onClick={checkOut}>
        Checkout
      </button>
    </div>
  );
}

function App() {
  const cart = useCart();
  const [path, setPath] = useState(location.pathname);
  const [isOpen, setOpen] = useState(false);
  useEffect(() => addEventListener("popstate", () => setPath(location.pathname)), []);
  const link = (href) => ({
    href,
    onClick(event) {
      event.preventDefault();
      history.pushState(null, "", href);
      setPath(href);
    },
  });
  const caption = (
    <>
      Bag <span id="count">{cart.lines.reduce((sum, line) => sum + line.quantity, 0)}</span>
    </>
  );
  // Where the cart is a page, its button orders at once.
  const checkOut = (event) =>
    drawer ? link("/checkout").onClick(event) : fetch("/api/order", { method: "POST" });
  const id = path.split("/p/")[1];
  return (
    <>
      <header>
        <a {...link("/")}>Quayside</a>
        {drawer ? (
          <button type="button" onClick={() => setOpen(!isOpen)}>
            {caption}
          </button>
        ) : (
          <a {...link("/bag")}>{caption}</a>
        )}
      </header>
      {cart.problem && <p role="alert">{cart.problem}</p>}
      <main>
        {id && <Product key={id} id={id} cart={cart} />}
        {path === "/bag" && <Cart cart={cart} checkOut={checkOut} />}
        {path === "/checkout" && <h1>Checkout</h1>}
        {path === "/" && <h1>New this week</h1>}
      </main>
      {isOpen && (
        <aside>
          <Cart cart={cart} checkOut={checkOut} />
        </aside>
      )}
    </>
  );
}

createRoot(document.getElementById("root")).render(<App />);
