// A form's controls, and the kinds of them that the rules tell apart.

export type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;
/** The controls that share a name. */
export type Field = [Control, ...Control[]];

export const EDITABLE = "[contenteditable]:not([contenteditable=false])";
const CHECKABLE_TYPE = /radio|checkbox/;
const TYPE_WITHOUT_ENTRY = /hidden|submit|button|reset|image/;
const SEARCH_NAME = /^(q|s|query|search.*|keywords?)$/i;

/** Reads through the prototype: a control named `action` hides the form's property of that name. */
export const formProperty = <Key extends string>(
  form: HTMLFormElement,
  key: Key,
): HTMLFormElement[Key] => Reflect.get(HTMLFormElement.prototype, key, form);

export const controlsOf = (form: HTMLFormElement): Control[] =>
  [...formProperty(form, "elements")] as Control[];

/** Whether a person can type or choose something in it. */
export const takesEntry = (control: Control): boolean =>
  control.matches("input,select,textarea") && !TYPE_WITHOUT_ENTRY.test(control.type);

export const isSelect = (control: Control): control is HTMLSelectElement => "options" in control;

export const isCheckable = (control: Control): boolean => CHECKABLE_TYPE.test(control.type);

export const isSearchField = (control: Control): boolean =>
  control.type === "search" || (control.type === "text" && SEARCH_NAME.test(control.name));

export const takesMany = (field: Field): boolean =>
  field[0].type === "select-multiple" || (field[0].type !== "radio" && field.length > 1);

export const isButton = (control: Control): boolean => control.type === "submit";

/** Calls through the prototype: a control named `matches` hides the form's method. */
export const matches = (element: Element, selector: string): boolean =>
  Element.prototype.matches.call(element, selector);

/**
 * The button that a person would press. Take the one that is styled as such, or else one without a
 * name: those beside it, such as "Close" and "Preview", need a name to be told apart.
 */
export function mainButton(form: HTMLFormElement): Control | undefined {
  const buttons = controlsOf(form).filter(isButton);
  return (
    buttons.find((button) => button.className.includes("primary")) ??
    buttons.find((button) => !button.name) ??
    buttons[0]
  );
}

export const captionOf = (button: Control | HTMLButtonElement | undefined): string =>
  button?.textContent || button?.value || "";

/** The name of the tool's argument for the control at `index` of its form. */
export const argumentOf = (control: Control, index: number): string =>
  control.name || control.id || `field${index}`;
