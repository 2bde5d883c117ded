// Which of a form's controls are a tool's parameters.
import type { Control, Group } from "./types.ts";

const TYPE_IGNORING_READONLY = /range|color|checkbox|radio|hidden/;
const GROUPED_TYPE = /radio|checkbox/;
const UNFILLED_TYPE = /submit|reset|button|file/;

/** Reads through the prototype: a control named "getAttribute" hides its form's method. */
export function attribute(element: Element, name: string): string | null {
  return Element.prototype.getAttribute.call(element, name);
}

/** Likewise for a property, such as "elements". */
export function formProperty<K extends "elements" | "isConnected">(
  form: HTMLFormElement,
  key: K,
): HTMLFormElement[K] {
  return Reflect.get(HTMLFormElement.prototype, key, form);
}

function isActive(control: Control): boolean {
  // Avoid `:read-only`: it also matches the types on which the attribute means nothing.
  const isLocked =
    (control as HTMLInputElement).readOnly && !TYPE_IGNORING_READONLY.test(control.type);
  return !isLocked && !control.matches(":disabled");
}

function isParameter([first, ...others]: Group): boolean {
  const { type } = first;
  if (others.length > 0) {
    return GROUPED_TYPE.test(type) && others.every((other) => other.type === type);
  }
  if (type === "hidden") return !!attribute(first, "toolparamdescription");
  return first.matches("input,select,textarea") && !UNFILLED_TYPE.test(type);
}

/** The form's parameters by name, in document order. */
export function parameters(form: HTMLFormElement): [string, Group][] {
  const groups = new Map<string, Group>();
  for (const control of formProperty(form, "elements") as Iterable<Element> as Iterable<Control>) {
    const name = attribute(control, "name")?.trim();
    if (name && isActive(control))
      groups.set(name, [...(groups.get(name) ?? []), control] as Group);
  }
  return [...groups].filter(([, group]) => isParameter(group));
}
