import { automatic } from "./kit.mjs";

const REFUSED = "UnknownError";
const choices = (type) =>
  [1, 2, 3].map((value) => `<input type="${type}" name="c" value="${value}">`).join("");

export const filling = {
  "an unknown key or an unfit value is named, and nothing is filled": {
    body: automatic(
      '<input name="a"><input type="number" name="count"><input name="off" disabled>',
    ),
    run: async ({ context, find, data, log }) => {
      for (const key of ["unknown", "count", "off"]) {
        const error = await context
          .executeTool(await find("t"), { a: "x", [key]: "lots" })
          .catch((error) => error);
        log.push([error.name, error.message.includes(key), data()]);
      }
      return log;
    },
    expected: Array(3).fill([REFUSED, true, "a= count="]),
  },

  "a key that is left out keeps its value, and an array is no input": {
    body: automatic('<input name="a" value="kept"><input name="b">'),
    run: ({ fillEach }) => fillEach({ b: "x" }, []),
    expected: ["a=kept b=x", REFUSED],
  },

  "text takes strings, numbers and booleans, of any length": {
    body: automatic('<input name="a" minlength="2" maxlength="3">'),
    run: ({ fillEach }) =>
      fillEach(...["x", "too long", 12, true, "", null, {}, ["x"]].map((a) => ({ a }))),
    expected: ["a=x", "a=too long", "a=12", "a=true", "a=", REFUSED, REFUSED, REFUSED],
  },

  "a textarea keeps line breaks, and only a described hidden input is writable": {
    body: automatic(
      '<textarea name="t"></textarea><input type="hidden" name="id" toolparamdescription="Id"><input type="hidden" name="csrf">',
    ),
    run: ({ fillEach }) => fillEach({ t: "a\nb", id: "7" }, { csrf: "x" }),
    expected: ["t=a\nb id=7 csrf=", REFUSED],
  },

  "a number takes numbers and numeric strings": {
    body: automatic('<input type="number" name="n" step="any">'),
    run: ({ fillEach }) =>
      fillEach(...[5, "-1.5", "12345.67", "", "five", true].map((n) => ({ n }))),
    expected: ["n=5", "n=-1.5", "n=12345.67", REFUSED, REFUSED, REFUSED],
  },

  "a range is clamped": {
    body: automatic('<input type="range" name="r" min="10" max="200">'),
    run: ({ fillEach }) => fillEach({ r: 150 }, { r: 999 }, { r: -1 }, { r: "" }),
    expected: ["r=150", "r=200", "r=10", REFUSED],
  },

  "a number keeps its digits (a bug in Chromium)": {
    body: automatic('<input type="number" name="n" step="any">'),
    run: ({ fillEach }) => fillEach({ n: 12345.67 }, { n: 2147483648 }),
    expected: ["n=12345.67", "n=2147483648"],
    native: ["n=12345.7", "n=2.14748e+9"],
  },

  "a checkbox takes booleans and their usual spellings": {
    body: automatic('<input type="checkbox" name="c">'),
    run: ({ fillEach }) =>
      fillEach(...[true, "true", 1, "1", false, "false", 0, "on", null].map((c) => ({ c }))),
    expected: ["c=on", "c=on", "c=on", "c=on", "", "", "", REFUSED, REFUSED],
  },

  "a checkbox group takes an array of known values, which replaces the selection": {
    body: automatic(`<input type="checkbox" name="c" value="0" checked>${choices("checkbox")}`),
    run: ({ fillEach }) => fillEach(...[["1", 3], [], ["9"], ["1", "1"], "1"].map((c) => ({ c }))),
    expected: ["c=1 c=3", "", REFUSED, REFUSED, REFUSED],
  },

  "so does a multiple select": {
    body: automatic('<select name="s" multiple><option selected>a<option>b<option>c</select>'),
    run: ({ fillEach }) => fillEach(...[["b", "c"], [], ["z"], "b"].map((s) => ({ s }))),
    expected: ["s=b s=c", "", REFUSED, REFUSED],
  },

  "a radio is matched by value, unless it is disabled": {
    body: automatic(`${choices("radio")}<input type="radio" name="c" value="4" disabled>`),
    run: ({ fillEach }) => fillEach(...["2", 3, "4", "9"].map((c) => ({ c }))),
    expected: ["c=2", "c=3", REFUSED, REFUSED],
  },

  "an option is matched by value, and a disabled one is taken but not submitted": {
    body: automatic('<select name="s"><option>a<option value="b">Bee<option disabled>c</select>'),
    run: ({ fillEach }) => fillEach(...["b", "Bee", "c", ["b"]].map((s) => ({ s }))),
    expected: ["s=b", REFUSED, "", REFUSED],
  },

  "a malformed date is refused, and a malformed color is black": {
    body: automatic('<input type="date" name="d"><input type="color" name="c" value="#112233">'),
    run: ({ fillEach }) =>
      fillEach({ d: "2027-02-28", c: "#abcdef" }, { d: "28/02/2027" }, { c: "nope" }),
    expected: ["d=2027-02-28 c=#abcdef", REFUSED, "d= c=#000000"],
  },

  "input and change fire in key order; of unchanged controls only boxes and radios get change": {
    body: automatic(`<input name="a"><input name="same" value="x"><select name="s"><option>a<option>b</select>
      <input type="checkbox" name="box"><input type="checkbox" name="on" checked><input type="radio" name="r" checked>`),
    run: async ({ fillEach, log }) => {
      for (const type of ["input", "change"])
        addEventListener(type, ({ target }) => log.push(`${type} ${target.name}`));
      await fillEach({ s: "b", same: "x", box: true, on: true, r: "on", a: "x" });
      return log;
    },
    expected: [
      "input s",
      "change s",
      "input box",
      "change box",
      "change on",
      "change r",
      "input a",
      "change a",
    ],
  },

  "a setter on the element is skipped, and only the browser's events are trusted": {
    body: automatic('<input name="a">'),
    run: async ({ form, fillEach, log }) => {
      const { get } = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
      Object.defineProperty(form.a, "value", { get, set: () => log.push("setter") });
      form.oninput = (event) => log.push(event.isTrusted);
      return [...(await fillEach({ a: "x" })), ...log];
    },
    expected: ["a=x", false],
    native: ["a=x", true],
  },
};
