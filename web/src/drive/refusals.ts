// What the answer to a page's own request says of how it went.
import { type Ending, FIRST_FAULT_STATUS } from "./traffic.ts";

/** 419 is Laravel's and 440 is IIS's. */
const SESSION_STATUSES = [401, 403, 419, 440];
const CREATED = 201;
const MESSAGE_KEYS = /^(messages?|errors?|error_?message|description|detail|reason|msg)$/i;
const NOT_FOR_PEOPLE = /code|type|status/;
const ERROR_KEYS = /^(user_?)?errors?$/i;
const SUCCESS_KEYS = /^(ok|success|valid|status|result)$/i;
const FAILED_STATE = /error|fail|invalid|spam|reject|abort|missing|denied/i;
const FAILED_TEXT = /^\W*(error|fail)/i;
/** As deep as GraphQL's `data.createPost.userErrors`. */
const DEEPEST_ERROR = 2;

/** No answer came, or one that does not tell whether the request took effect. */
export const isLost = (ending: Ending | undefined): boolean =>
  !ending?.status || ending.status >= FIRST_FAULT_STATUS;

/** The request was turned away for its session or its token. */
export const hasExpired = (ending: Ending | undefined): boolean =>
  SESSION_STATUSES.includes(ending?.status ?? 0);

function messagesIn(value: unknown, isMessage: boolean, fields: string[]): string[] {
  if (typeof value === "string") return isMessage ? [value] : [];
  if (!value || typeof value !== "object") return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    // A `message` that is a text is the site's own, even beside a field of that name.
    const isAboutField = fields.includes(key) && (isMessage || typeof inner !== "string");
    if (isAboutField) return messagesIn(inner, true, []).map((text) => `${key}: ${text}`);
    const holdsMessage = MESSAGE_KEYS.test(key) || (isMessage && !NOT_FOR_PEOPLE.test(key));
    return messagesIn(inner, holdsMessage, fields);
  });
}

/** The words of an error in JSON or plain text. Those about one of `fields` start with its name. */
export function wordsOf({ text = "" }: Ending, fields: string[] = []): string[] {
  try {
    return messagesIn(JSON.parse(text), false, fields);
  } catch {
    return text && !text.includes("<") ? [text] : [];
  }
}

const holdsSomething = (value: unknown): boolean =>
  !!value && (typeof value !== "object" || Object.keys(value).length > 0);

function hasErrors(value: unknown, fields: string[], depth: number): boolean {
  if (!value || typeof value !== "object" || Array.isArray(value) || depth > DEEPEST_ERROR) {
    return false;
  }
  return Object.entries(value).some(([key, inner]) => {
    // Pass over what was sent: an answer may repeat it.
    if (fields.includes(key)) return false;
    if (ERROR_KEYS.test(key)) return holdsSomething(inner);
    if (depth === 0 && SUCCESS_KEYS.test(key) && typeof inner !== "object") {
      return inner === false || FAILED_STATE.test(String(inner));
    }
    return hasErrors(inner, fields, depth + 1);
  });
}

/** Whether the answer says that a request with these `fields` failed, whatever its status. */
export function saysItFailed({ text = "" }: Ending, fields: string[]): boolean {
  try {
    return hasErrors(JSON.parse(text), fields, 0);
  } catch {
    return FAILED_TEXT.test(text);
  }
}

/** Whether the answer says outright that the request took effect, as a mere 200 does not. */
export function saysItSucceeded({ status, text = "" }: Ending): boolean {
  if (status === CREATED) return true;
  try {
    const { ok, success } = JSON.parse(text);
    return ok === true || success === true;
  } catch {
    return false;
  }
}
