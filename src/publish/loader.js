// Under 'strict-dynamic' a script that a hash admits may not import(), but one that it adds may.
{
  const { src, nonce } = document.currentScript;
  // A <base> that follows the tag changes the host in `src`.
  const createScriptURL = () => location.origin + new URL("runtime.js", src).pathname;
  const rules = window.trustedTypes?.createPolicy("sitetools", { createScriptURL }) ?? {
    createScriptURL,
  };
  const script = Object.assign(document.createElement("script"), {
    src: rules.createScriptURL(""),
    nonce,
  });
  document.head.appendChild(script).remove();
}
