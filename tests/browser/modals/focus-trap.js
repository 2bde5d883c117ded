import { createFocusTrap } from "focus-trap";

const drawer = document.querySelector(".drawer");
const trap = createFocusTrap(drawer, {
  onDeactivate: () => {
    drawer.hidden = true;
  },
});
document.getElementById("open").addEventListener("click", () => {
  drawer.hidden = false;
  trap.activate();
});
