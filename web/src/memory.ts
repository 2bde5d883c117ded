// What the tab keeps from one page to the next.

/** Keeps a value for as long as the tab, or for nothing where the browser forbids storage. */
export function remembered(name: string, value?: string): string | null | undefined {
  try {
    if (value) sessionStorage.setItem(`sitetools:${name}`, value);
    return sessionStorage.getItem(`sitetools:${name}`);
  } catch {
    return value;
  }
}

/** Only for a value that `remembered` has given. */
export const forget = (name: string): void => sessionStorage.removeItem(`sitetools:${name}`);
