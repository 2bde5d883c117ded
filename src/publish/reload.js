// Under `sitetools dev` this follows runtime.js, and reloads the page when the site changes.
{
  const address = location.origin + new URL("changes", document.currentScript.src).pathname;
  let stream;
  let seen;
  // A browser allows few connections to one host, so only visible tabs keep one.
  const follow = () => {
    stream?.close();
    if (document.hidden) return;
    stream = new EventSource(address);
    stream.onmessage = ({ data }) => {
      seen ??= data;
      if (data !== seen) location.reload();
    };
  };
  document.addEventListener("visibilitychange", follow);
  follow();
}
