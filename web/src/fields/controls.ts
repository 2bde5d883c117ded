// A form's controls, and the kinds of them that the rules tell apart.

export type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;
/** The controls that share a name. */
export type Field = [Control, ...Control[]];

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
