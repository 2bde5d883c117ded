// The document as it is shown: shadow trees in place of their hosts' children, and slots filled.
(() => {
  // Copy into a document without a window, where the copies run no code and load nothing.
  const inert = document.implementation.createHTMLDocument();
  const copy = (node) => {
    const twin = inert.importNode(node, false);
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    for (const child of slotted.length ? slotted : (node.shadowRoot ?? node).childNodes) {
      if (child.localName !== "noscript") Node.prototype.appendChild.call(twin, copy(child));
    }
    return twin;
  };
  return { url: location.href, html: `<!doctype html>${copy(document.documentElement).outerHTML}` };
})();
