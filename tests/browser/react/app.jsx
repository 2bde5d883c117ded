// A small app that renders the whole document, routes on the client and controls its forms.
import { useEffect, useState } from "react";

function Search({ go }) {
  const [query, setQuery] = useState("");
  const submit = (event) => {
    event.preventDefault();
    go(`/found?${query}`);
  };
  return (
    <form onSubmit={submit}>
      <input
        type="search"
        name="q"
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
    </form>
  );
}

function Signup() {
  const [draft, setDraft] = useState({ name: "", code: "", plan: "free", agreed: false });
  const [sent, setSent] = useState();
  const bind = (key, accept = (text) => text) => ({
    name: key,
    value: draft[key],
    onChange: ({ target }) => setDraft({ ...draft, [key]: accept(target.value) }),
  });
  const submit = (event) => {
    event.preventDefault();
    setSent(draft);
  };
  if (sent) return <p id="sent">{JSON.stringify(sent)}</p>;
  return (
    <form id="signup" onSubmit={submit}>
      <input {...bind("name")} />
      <input {...bind("code", (text) => text.replace(/\D/g, ""))} />
      <select {...bind("plan")}>
        <option>free</option>
        <option>paid</option>
      </select>
      <input
        type="checkbox"
        name="agreed"
        checked={draft.agreed}
        onChange={({ target }) => setDraft({ ...draft, agreed: target.checked })}
      />
      <button type="submit" disabled={!draft.name || !draft.agreed}>
        Join
      </button>
    </form>
  );
}

export function App({ start }) {
  const [path, setPath] = useState(start);
  useEffect(() => {
    window.hydrated = true;
  }, []);
  const go = (to) => {
    history.pushState(null, "", to);
    setPath(to);
  };
  return (
    <html lang="en">
      <head>
        <meta charSet="utf-8" />
        <title>App</title>
        <script src="/app.js" defer />
      </head>
      <body>
        <Search go={go} />
        <button type="button" id="join" onClick={() => go("/join")}>
          Sign up
        </button>
        <main>
          <h1>{`At ${path}`}</h1>
          {path === "/join" && <Signup />}
        </main>
      </body>
    </html>
  );
}
