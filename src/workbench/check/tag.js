// Tells what the page has of our script tag, and what becomes of the tag's requests. tag.rs judges.
(async () => {
  const OURS = /\/_sitetools\/(runtime|loader)\.js/;
  const PATIENCE_MS = 5000;
  const isOurs = (text) => OURS.test(text ?? "");

  /** Where the tag's address stands in a page that did not load it. */
  function place() {
    const elements = [...document.querySelectorAll("*")];
    const isHeld = (element) =>
      element.localName === "script" &&
      [...element.attributes].some((attribute) => isOurs(attribute.value));
    const isFrameWithTag = (element) =>
      element.localName === "iframe" && isOurs(element.contentDocument?.documentElement.outerHTML);
    if (elements.some(isHeld)) return "held";
    if (elements.some(isFrameWithTag)) return "frame";
    // biome-ignore lint/performance/useDomNodeTextContent: a script's text is not shown.
    if (isOurs(document.body?.innerText)) return "text";
    if (isOurs(document.documentElement.outerHTML)) return "markup";
    return null;
  }

  const ask = (url, mode) =>
    fetch(url, { mode, credentials: "omit", signal: AbortSignal.timeout(PATIENCE_MS) });

  async function reply(address) {
    try {
      const response = await ask(new URL("tools.json", address), "cors");
      const manifest = await response.json().catch(() => null);
      if (!manifest?.tools) return { other: response.status };
      return { tools: { is_early: manifest.polyfill === "early" } };
    } catch (error) {
      if (error.name === "TimeoutError") return "silent";
      // A server that withholds its CORS headers still answers a request that needs none.
      return ask(address, "no-cors").then(
        () => "refused",
        () => "unreachable",
      );
    }
  }

  /** What the enforced policies have blocked under `folder` since the page began. */
  function violations(folder) {
    const observer = new ReportingObserver(() => {}, { types: ["csp-violation"], buffered: true });
    observer.observe();
    const reports = observer.takeRecords().map(({ body }) => body);
    observer.disconnect();
    return reports
      .filter((body) => body.disposition === "enforce" && body.blockedURL.startsWith(folder))
      .map((body) => ({ directive: body.effectiveDirective, policy: body.originalPolicy }));
  }

  const requests = performance.getEntriesByType("resource").map((entry) => entry.name);
  const hasAsked = (address) =>
    requests.some((request) => request.startsWith(new URL("tools.json", address).href));
  const scripts = [...document.scripts].filter((script) => isOurs(script.src));
  // Of several tags, judge the one that has run: the others then do nothing.
  const script = scripts.find((script) => hasAsked(script.src)) ?? scripts[0];
  // Look among the requests too: a tag manager may have removed the tag that it added.
  const address = script?.src ?? requests.find(isOurs);
  if (!address) return { place: place() };

  const folder = new URL(".", address).href;
  const tag = {
    address,
    folder,
    page_origin: location.origin,
    has_asked: hasAsked(address),
    others: scripts.map(({ src }) => src).filter((other) => !other.startsWith(folder)),
    type: script?.type ?? "",
    is_async: script?.async ?? true,
    is_anonymous: script ? script.crossOrigin === "anonymous" : true,
    reply: await reply(address),
    violations: violations(folder),
  };
  return { tag };
})();
