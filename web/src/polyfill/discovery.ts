// Notices forms that have a `toolname`. The code that makes tools of them is fetched only if there
// is one.
import { attribute } from "./controls.ts";
import { add, checkName } from "./registry.ts";
import { nextTask } from "./tasks.ts";
import type { FormTool } from "./types.ts";

const watched = new Map<HTMLFormElement, FormTool>();
const closedRoots = new WeakMap<Node, ShadowRoot>();
let isRefreshDue = false;

/** Settles when the code for forms has arrived or failed to. Undefined until a form needs it. */
export let formsLoaded: Promise<unknown> | undefined;

/** Ignore `style` and `class`: animations change them on every frame, and no schema uses them. */
function mayChangeSchema({ attributeName }: MutationRecord): boolean {
  return attributeName !== "style" && attributeName !== "class";
}

const observer = new MutationObserver((records) => {
  for (const { addedNodes, attributeName, target } of records) {
    addedNodes.forEach(search);
    if (attributeName === "toolname") search(target);
  }
  if (records.some(mayChangeSchema)) refreshSoon();
});

function observe(root: Document | ShadowRoot): void {
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  root.childNodes.forEach(search);
}

/** Finds the forms in and under `node`, also in shadow trees. */
function search(node: Node): void {
  if (!(node instanceof Element)) return;
  for (const element of [node, ...Element.prototype.querySelectorAll.call(node, "*")]) {
    if (element instanceof HTMLFormElement) {
      if (attribute(element, "toolname") && !watched.has(element))
        watched.set(element, { form: element });
    } else {
      const root = element.shadowRoot ?? closedRoots.get(element);
      if (root) observe(root);
    }
  }
}

async function refreshSoon(): Promise<void> {
  if (isRefreshDue || watched.size === 0) return;
  isRefreshDue = true;
  const loading = import("./forms.ts");
  formsLoaded ??= Promise.allSettled([loading]);
  const { refresh } = await loading;
  await nextTask();
  isRefreshDue = false;
  refresh(watched, { add, checkName, nextTask });
}

export function watchForms(): void {
  // Note each shadow root as it is made: a closed one cannot be found later.
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (init) {
    const root = attachShadow.call(this, init);
    closedRoots.set(this, root);
    observe(root);
    return root;
  };
  observe(document);
  refreshSoon();
}
