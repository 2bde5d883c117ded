// Under `sitetools dev` this follows runtime.js on a site that knows only its own address. The
// server puts ours into pages and data. This does the same for addresses that scripts hold.
{
  const hosts = ["SITE_HOSTS"];

  /** The same address on this origin, if it names the site. */
  const here = (address) => {
    if (!URL.canParse(address, document.baseURI)) return undefined;
    const { protocol, host, pathname, search, hash } = new URL(address, document.baseURI);
    const isSite = /^https?:$/.test(protocol) && hosts.includes(host);
    return isSite ? location.origin + pathname + search + hash : undefined;
  };

  const correct = (element, attribute) => {
    const address = element?.hasAttribute(attribute) && here(element.getAttribute(attribute));
    if (address) element.setAttribute(attribute, address);
  };
  const correctLink = (event) => {
    const link = event.composedPath().find((node) => node.matches?.("a[href], area[href]"));
    correct(link, "href");
  };
  const correctForm = ({ target, submitter }) => {
    correct(target, "action");
    correct(submitter, "formaction");
  };
  addEventListener("click", correctLink, true);
  addEventListener("submit", correctForm, true);

  window.navigation?.addEventListener?.("navigate", (event) => {
    const address = here(event.destination.url);
    // Leave a post alone, since its fields would be lost.
    if (!address || !event.cancelable || event.formData) return;
    event.preventDefault();
    // Do not reload a page whose script insists on the site's own host: that would never end.
    const insists = address === location.href && !navigator.userActivation.hasBeenActive;
    if (!insists) location.assign(address);
  });

  const sitesFetch = window.fetch;
  window.fetch = (input, ...rest) => {
    if (!(input instanceof Request)) return sitesFetch(here(input) ?? input, ...rest);
    // Leave any other method alone, since its body could be copied only as a stream.
    const address = input.method === "GET" && here(input.url);
    return sitesFetch(address ? new Request(address, input) : input, ...rest);
  };
  const sitesOpen = XMLHttpRequest.prototype.open;
  XMLHttpRequest.prototype.open = function (method, address, ...rest) {
    return sitesOpen.call(this, method, here(address) ?? address, ...rest);
  };
}
