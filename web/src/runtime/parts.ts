// Where runtime.js came from, and the loading of its other parts from there.

/** Unless the tag names a host, take the page's: `src` follows a <base> that came after the tag. */
function addressOf(script: HTMLScriptElement | null): string {
  if (!script?.src) return "";
  const namesHost = script.getAttribute("src")?.includes("//");
  return namesHost ? script.src : location.origin + new URL(script.src).pathname;
}

/** Empty where the script was made a module, or copied into the page. */
export const scriptAddress: string = addressOf(document.currentScript as HTMLScriptElement | null);

/**
 * Loads a file of web/dist by its whole address: a relative one has nothing to start from in a
 * script of another origin.
 */
export const loadPart = <Exports>(file: string): Promise<Exports> =>
  import(new URL(file, scriptAddress).href);
