// A form that React controls and a script sends, with MUI's fields and toast.
import { Button, Snackbar, TextField } from "@mui/material";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const EMPTY = { email: "", text: "" };

function Feedback() {
  const [draft, setDraft] = useState(EMPTY);
  const [errors, setErrors] = useState({});
  const [toast, setToast] = useState();
  const [isBusy, setBusy] = useState(false);
  const [number, setNumber] = useState();

  async function submit(event) {
    event.preventDefault();
    setBusy(true);
    fetch("/collect", { method: "POST", body: "submitted" });
    try {
      const response = await fetch("/api/feedback", {
        method: "POST",
        body: JSON.stringify(draft),
      });
      const answer = await response.json();
      setErrors(answer.errors ?? {});
      if (!response.ok) return;
      setDraft(EMPTY);
      setToast("We have your feedback.");
      if (draft.text.startsWith("Route")) {
        history.pushState(null, "", `/feedback/${answer.number}`);
        setNumber(answer.number);
      }
    } catch {
      setToast("That failed. Please try again.");
    } finally {
      setBusy(false);
    }
  }

  const field = (name, label) => (
    <TextField
      name={name}
      label={label}
      value={draft[name]}
      onChange={({ target }) => setDraft({ ...draft, [name]: target.value })}
      error={name in errors}
      helperText={errors[name] ?? "As you like"}
    />
  );
  if (number) return <main>Feedback number {number} is with us</main>;
  return (
    <main>
      <form id="feedback" onSubmit={submit}>
        {field("email", "Email")}
        {field("text", "Text")}
        <Button type="submit" disabled={isBusy || !draft.text}>
          Send
        </Button>
      </form>
      <Snackbar open={!!toast} message={toast} />
    </main>
  );
}

createRoot(document.getElementById("root")).render(<Feedback />);
