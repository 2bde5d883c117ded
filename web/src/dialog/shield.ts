// Keeps the person's input from the page while our dialog is open.
//
// A site's own modal listens on the document. Its focus trap cancels a click or a Tab outside it,
// and a press outside or Escape closes it. Stopping each event at the window hides ours from all of
// them, while the browser still moves the focus and presses our buttons.

const EVENTS = `pointerdown pointerup mousedown mouseup click auxclick dblclick contextmenu
  touchstart touchmove touchend wheel keydown keypress keyup focus blur focusin focusout`;
/** The second half of a double click comes within this time and distance of the first. */
const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PX = 6;

/** How many shields are up. One that is being lowered leaves the input to the next. */
let raised = 0;

function listen(listener: (event: Event) => void): () => void {
  const listening = new AbortController();
  const options = { capture: true, passive: false, signal: listening.signal };
  for (const type of EVENTS.split(/\s+/)) addEventListener(type, listener, options);
  return () => listening.abort();
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** The key that answered is still down, and neither its repeats nor its release are the page's. */
function swallowRestOfKey({ key }: KeyboardEvent): void {
  const stop = listen((event) => {
    if (!(event instanceof KeyboardEvent)) return;
    const isSameStroke = event.key === key && (event.repeat || event.type !== "keydown");
    if (isSameStroke) swallow(event);
    if (!isSameStroke || event.type === "keyup") stop();
  });
}

/** The second half of a double click would land on whatever the dialog had covered. */
function swallowSecondClick(first: MouseEvent): void {
  const stop = listen((event) => {
    if (!(event instanceof MouseEvent) || !event.isTrusted || raised > 0) return;
    const distance = Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY);
    if (distance < DOUBLE_CLICK_PX) swallow(event);
  });
  setTimeout(stop, DOUBLE_CLICK_MS);
}

/** Gives each event that the person makes to `hear` alone, until the returned function is called. */
export function shield(hear: (event: Event) => void): () => void {
  let keyHeld: KeyboardEvent | undefined;
  let lastClick: MouseEvent | undefined;
  raised++;
  const stop = listen((event) => {
    // Leave alone what the page's scripts send each other, and the window's own focus.
    if (!event.isTrusted || event.target === window) return;
    event.stopImmediatePropagation();
    if (event.type === "keydown") keyHeld = event as KeyboardEvent;
    if (event.type === "keyup") keyHeld = undefined;
    if (event.type === "click" && !keyHeld) lastClick = event as MouseEvent;
    hear(event);
  });
  return () => {
    raised--;
    stop();
    if (keyHeld) swallowRestOfKey(keyHeld);
    else if (lastClick) swallowSecondClick(lastClick);
  };
}
