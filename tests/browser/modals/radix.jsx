import * as Dialog from "@radix-ui/react-dialog";
import { createRoot } from "react-dom/client";

createRoot(document.getElementById("root")).render(
  <Dialog.Root>
    <Dialog.Trigger id="open">Write</Dialog.Trigger>
    <Dialog.Portal>
      <Dialog.Overlay className="cover" />
      <Dialog.Content className="drawer" aria-describedby={undefined}>
        <Dialog.Title>Your note</Dialog.Title>
        <input id="draft" aria-label="Draft" />
      </Dialog.Content>
    </Dialog.Portal>
  </Dialog.Root>,
);
