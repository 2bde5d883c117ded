// What a modal dialog disturbs in the page, and how to put it back.

function focusedElement(root: Document | ShadowRoot): Element | null {
  const { activeElement } = root;
  return (activeElement?.shadowRoot && focusedElement(activeElement.shadowRoot)) ?? activeElement;
}

/** The browser gives the focus back, but after a click in the dialog the caret is gone. */
function rememberCaret(): () => void {
  const focused = focusedElement(document) as HTMLElement | null;
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0).cloneRange() : undefined;
  return () => {
    // A field keeps its own caret, and shows it again when it gains the focus.
    if (focused?.matches("input,textarea")) {
      focused.blur();
      focused.focus({ preventScroll: true });
    } else if (range) {
      selection?.removeAllRanges();
      selection?.addRange(range);
    }
  };
}

/** Gives a function for when the dialog has closed. */
export function rememberPage(): () => void {
  const restoreCaret = rememberCaret();
  const popovers = [...document.querySelectorAll<HTMLElement>("[popover]")].filter(
    (popover) => popover.popover && popover.matches(":popover-open"),
  );
  return () => {
    for (const popover of popovers) {
      if (popover.isConnected) popover.togglePopover(true);
    }
    restoreCaret();
  };
}
