// WebMCP for browsers that lack it. Runs as a classic script or a module, and installs at once.
import { context, globals } from "./context.ts";
import { watchForms } from "./discovery.ts";
import { fail } from "./platform.ts";

// Stand back for the older API on `navigator` too: an agent that brings it would not see tools
// registered here.
if (!("modelContext" in document || "modelContext" in navigator)) {
  Object.assign(window, globals);
  Object.assign(document, { modelContext: context });
  // Until a form tool runs, every submit is a person's. form-call.ts replaces these two.
  Object.assign(SubmitEvent.prototype, {
    agentInvoked: false,
    respondWith: () => fail("InvalidState", "No agent invoked this submit"),
  });
  watchForms();
}
