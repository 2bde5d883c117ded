import { Dialog, DialogContent, DialogTitle } from "@mui/material";
import { useState } from "react";
import { createRoot } from "react-dom/client";

function Page() {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" id="open" onClick={() => setOpen(true)}>
        Write
      </button>
      <Dialog open={isOpen} onClose={() => setOpen(false)}>
        <DialogTitle>Your note</DialogTitle>
        <DialogContent>
          <input id="draft" aria-label="Draft" />
        </DialogContent>
      </Dialog>
    </>
  );
}

createRoot(document.getElementById("root")).render(<Page />);
