// Building the page. Strings only ever become text nodes or attribute values.

export type Child = Node | string | false | null | undefined;
type Attributes = Record<
  string,
  string | number | boolean | undefined | ((event: never) => unknown)
>;

/**
 * An element. `onclick` and its like are listeners, and an attribute that is `false` or `undefined`
 * is left out.
 */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    if (typeof value === "function") {
      element.addEventListener(name.slice("on".length), value as EventListener);
    } else {
      element.setAttribute(name, value === true ? "" : `${value}`);
    }
  }
  return fill(element, ...children);
}

/** Replaces the children. One that is `false`, `null`, `undefined` or empty is left out. */
export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  parent.replaceChildren(...children.filter((child): child is Node | string => !!child));
  return parent;
}

export const button = (
  label: string,
  onclick: () => unknown,
  attributes: Attributes = {},
): HTMLButtonElement => h("button", { type: "button", onclick, ...attributes }, label);

/**
 * Makes a double click on `scope`, or on a button in it, one click. The first may put something
 * else under the pointer, such as Allow, so the second is dropped if either is on such a button.
 */
export function ignoreSecondClick(scope: HTMLElement): void {
  let wasOnButton = false;
  function onclick(event: MouseEvent): void {
    const isOnButton = event.target instanceof HTMLButtonElement && scope.contains(event.target);
    if (event.detail <= 1) {
      wasOnButton = isOnButton;
    } else if (wasOnButton || isOnButton) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  addEventListener("click", onclick, { capture: true });
}

export const note = (...children: Child[]): HTMLElement => h("p", { class: "note" }, ...children);

export const badge = (text: string, tone = ""): HTMLElement =>
  h("span", { class: `badge ${tone}` }, text);

export const count = (number: number): string => number.toLocaleString("en");

/** A large value with a label under it. */
export const figure = (value: string, label: string): HTMLElement =>
  h("p", { class: "figure" }, h("b", {}, value), h("span", {}, label));

/** The table can take the focus, so that a wide one scrolls by keyboard. */
export function table(label: string, columns: string[], rows: Child[][]): HTMLElement {
  const head = h("tr", {}, ...columns.map((column) => h("th", { scope: "col" }, column)));
  // A narrow screen shows each cell on a line of its own, beside the name of its column.
  const cellAt = (cell: Child, at: number) => h("td", { "data-column": columns[at] }, cell);
  const body = rows.map((cells) => h("tr", {}, ...cells.map(cellAt)));
  const grid = h("table", {}, h("thead", {}, head), h("tbody", {}, ...body));
  return h("div", { class: "table", tabindex: 0, role: "group", "aria-label": label }, grid);
}

/** One choice among a few. They are radio buttons, so the arrow keys work. */
export function choice(
  name: string,
  options: string[],
  chosen: string,
  onchoose: (option: string) => void,
): HTMLElement {
  const radio = (value: string) =>
    h("input", {
      type: "radio",
      name,
      value,
      checked: value === chosen,
      onchange: () => onchoose(value),
    });
  const labels = options.map((option) => h("label", {}, radio(option), h("span", {}, option)));
  return h("div", { class: "choice", role: "radiogroup", "aria-label": name }, ...labels);
}

/** Marks `chosen` in a `choice` without calling its listener. */
export function setChoice(element: HTMLElement, chosen: string | undefined): void {
  for (const radio of element.querySelectorAll("input")) radio.checked = radio.value === chosen;
}

export interface Panel {
  name: string;
  element: HTMLElement;
  /** Shown beside the name. */
  counter?: HTMLElement;
}

export function tabs(panels: Panel[]): HTMLElement[] {
  function show(chosen: number): void {
    panels.forEach(({ element }, at) => {
      element.hidden = at !== chosen;
      buttons[at]?.setAttribute("aria-selected", `${at === chosen}`);
      buttons[at]?.setAttribute("tabindex", at === chosen ? "0" : "-1");
    });
  }
  const buttons = panels.map(({ name, element, counter }, at) => {
    const id = name.toLowerCase();
    element.id = id;
    element.role = "tabpanel";
    element.className = "panel";
    element.setAttribute("aria-labelledby", `${id}-tab`);
    function onkeydown({ key }: KeyboardEvent): void {
      const next = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }[key];
      if (next === undefined) return;
      const target = (next + panels.length) % panels.length;
      show(target);
      buttons[target]?.focus();
    }
    const attributes = {
      id: `${id}-tab`,
      role: "tab",
      "aria-controls": id,
      onclick: () => show(at),
      onkeydown,
    };
    return h("button", attributes, name, counter);
  });
  show(0);
  return [
    h("div", { role: "tablist", "aria-label": "Inspector" }, ...buttons),
    ...panels.map(({ element }) => element),
  ];
}
