// Watches for the next dialog of ours, for consent.rs. It runs apart from the page's scripts.
(() => {
  const HOST = "[data-sitetools-dialog]";
  globalThis.sitetoolsDialog?.stop();

  const earlier = document.querySelector(HOST);
  const { promise: question, resolve } = Promise.withResolvers();
  const opening = new MutationObserver(lookForDialog);
  let dialog;

  function lookForDialog() {
    const host = [...document.querySelectorAll(HOST)].find((other) => other !== earlier);
    dialog = host?.shadowRoot?.querySelector("dialog[open]");
    if (!dialog) return;
    opening.disconnect();
    const all = (selector) => [...dialog.querySelectorAll(selector)];
    resolve({
      origin: location.origin,
      title: dialog.querySelector("h2")?.textContent ?? "",
      paragraphs: all("p").map((paragraph) => paragraph.textContent),
      rows: all("dt").map((term) => `${term.textContent}: ${term.nextSibling.textContent}`),
      request: dialog.querySelector("pre")?.textContent ?? "",
    });
  }

  function untilEnabled(button) {
    return new Promise((done) => {
      const check = () => {
        if (button.disabled && dialog.open) return;
        observer.disconnect();
        done();
      };
      const observer = new MutationObserver(check);
      observer.observe(dialog, { attributes: true, subtree: true });
      check();
    });
  }

  /** Null once the dialog has closed: a click there would land on the site. */
  async function middleOf(value) {
    const button = dialog.querySelector(`button[value=${value}]`);
    await untilEnabled(button);
    if (!dialog.open || !dialog.isConnected) return null;
    button.scrollIntoView({ block: "nearest", behavior: "instant" });
    const { x, y, width, height } = button.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  }

  function stop() {
    opening.disconnect();
    resolve(null);
  }

  opening.observe(document.documentElement, { childList: true });
  globalThis.sitetoolsDialog = { question, middleOf, stop };
})();
