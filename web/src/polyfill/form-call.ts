// polyfill-call.js: one call of a form tool, from filling to the result. It is fetched on the first
// such call.
import { attribute, formProperty } from "./controls.ts";
import { fill } from "./fill.ts";
import { fail, resultText } from "./platform.ts";
import type { Control, FormTool, Input, Run } from "./types.ts";

type Button = HTMLButtonElement | HTMLInputElement;

/** An `anyOf` or `enum` member in JSON text, with its whole array. */
const CHOICE_LIST = /"(anyOf|enum)":\[("(\\.|[^"\\])*"|[^"\]])*\]/g;

const { submit, requestSubmit } = HTMLFormElement.prototype;
const calls = new WeakMap<EventTarget, FormCall>();
const agentSubmits = new WeakMap<Event, FormCall>();

export function runner(tool: FormTool, nextTask: () => Promise<void>): Run {
  return (input, signal) =>
    new Promise((resolve, reject) =>
      new FormCall(tool, nextTask, resolve, reject).start(input, signal),
    );
}

function isSubmitButton(target: EventTarget, form: HTMLFormElement): target is Button {
  const isButton = target instanceof HTMLButtonElement || target instanceof HTMLInputElement;
  return (
    isButton &&
    target.form === form &&
    (target.type === "submit" || target.type === "image") &&
    !target.matches(":disabled")
  );
}

/** Drops an outline's lists of choices: a page may well reload them as it is filled in. */
function withoutChoices(outline = ""): string {
  return outline.replace(CHOICE_LIST, "");
}

class FormCall {
  /** What the page gave to `respondWith`. */
  response?: Promise<unknown>;
  private readonly form: HTMLFormElement;
  private readonly ended = new AbortController();
  private submitEvent?: Event;
  private resetEvent?: Event;
  private isAttemptingSubmit = false;
  private wasRemovedOnSubmit = false;

  constructor(
    private readonly tool: FormTool,
    private readonly nextTask: () => Promise<void>,
    private readonly resolve: (result: string | null) => void,
    private readonly reject: (error: Error) => void,
  ) {
    this.form = tool.form;
  }

  start(input: Input, signal: AbortSignal): void {
    const { form } = this;
    if (!formProperty(form, "isConnected")) fail("Unknown", "The form has left the page");
    const root = Node.prototype.getRootNode.call(form) as Document | ShadowRoot;
    const firstButton = () =>
      [...root.querySelectorAll("button,input")].find((node) => isSubmitButton(node, form));
    const submitsItself = attribute(form, "toolautosubmit") !== null;
    if (!submitsItself && !firstButton()) {
      fail(
        "Unknown",
        "No submit button was found, but a form without `toolautosubmit` must have one",
      );
    }
    fill(form, input);

    calls.get(form)?.giveWay();
    calls.set(form, this);
    signal.addEventListener(
      "abort",
      () => this.abandon("Tool execution cancelled by the caller"),
      this.ended,
    );
    this.watch(root === document ? window : root);
    // Look the button up again: filling may have enabled or replaced it.
    const button = firstButton();
    this.mark(form, "data-tool-form-active");
    if (button) this.mark(button, "data-tool-submit-active");
    if (submitsItself) {
      HTMLFormElement.prototype.requestSubmit.call(form, button);
      if (!this.submitEvent) this.abandon("The browser did not submit the form");
    } else {
      button?.focus();
    }
  }

  /** Leaves the form to a later call. A call that has been submitted still gets its answer. */
  private giveWay(): void {
    if (this.submitEvent) this.end();
    else this.abandon("Tool execution cancelled by a later call");
  }

  /** Sets an attribute for as long as the call lasts, in place of a pseudo-class. */
  private mark(element: Element, name: string): void {
    const toggle = (on: boolean) => Element.prototype.toggleAttribute.call(element, name, on);
    toggle(true);
    this.ended.signal.addEventListener("abort", () => toggle(false));
  }

  private watch(root: EventTarget): void {
    const { form } = this;
    const on = (type: string, listener: (event: Event) => void) =>
      root.addEventListener(type, listener, { capture: true, signal: this.ended.signal });

    on("submit", claimForCall);
    on("click", (event) => {
      if (event.composedPath().some((target) => isSubmitButton(target, form))) this.noteAttempt();
    });
    // End the call only during a submit: `checkValidity` fires this event too.
    on("invalid", ({ target }) => {
      if (this.isAttemptingSubmit && (target as Control).form === form) this.reportInvalid();
    });
    on("reset", async (event) => {
      if (event.target !== form || !event.isTrusted) return;
      this.resetEvent = event;
      await this.nextTask();
      this.endIfReset();
    });
    this.tool.onRedefined = async (before, after) => {
      if (withoutChoices(before) === withoutChoices(after)) return;
      // Let `claim` go first, in case it was a submit that changed the form.
      await this.nextTask();
      if (!this.wasRemovedOnSubmit)
        this.abandon("Tool execution cancelled, since tool definition was updated");
    };
  }

  private endIfReset(): void {
    if (this.resetEvent && !this.resetEvent.defaultPrevented)
      this.abandon("Tool execution cancelled by a form reset");
  }

  /** Notes an attempt to submit, which ends in `submit` or `invalid` events within this task. */
  async noteAttempt(): Promise<void> {
    this.isAttemptingSubmit = true;
    await this.nextTask();
    this.isAttemptingSubmit = false;
  }

  private reportInvalid(): void {
    const controls = [...formProperty(this.form, "elements")] as Control[];
    const invalid = controls.filter((control) => control.willValidate && !control.validity.valid);
    const reasons = invalid.map((control) => `${control.name}: ${control.validationMessage}`);
    this.abandon(`Form validation failed: ${reasons.join(" ")}`);
  }

  /** Takes the first real submit as the answer to this call. */
  async claim(event: Event): Promise<void> {
    if (this.submitEvent) return;
    this.submitEvent = event;
    this.isAttemptingSubmit = false;
    agentSubmits.set(event, this);

    // Wait for the last listener: only then is it known what the page did.
    await this.nextTask();
    this.endIfReset();
    if (!event.defaultPrevented) return this.finish(null);
    if (!this.response)
      return this.abandon("The site called preventDefault() on 'submit' without respondWith()");
    this.wasRemovedOnSubmit = !formProperty(this.form, "isConnected");
    try {
      this.finish(resultText(await this.response));
    } catch {
      this.abandon("respondWith promise was rejected");
    }
  }

  /** Ends the call on `form.submit()`, which navigates without an event. */
  noteDirectSubmit(): void {
    if (!this.response) this.finish(null);
  }

  private finish(result: string | null): void {
    this.resolve(result);
    this.end();
  }

  private abandon(reason: string): void {
    this.reject(new Error(reason));
    this.end();
  }

  private end(): void {
    if (this.ended.signal.aborted) return;
    this.ended.abort();
    calls.delete(this.form);
    this.tool.onRedefined = undefined;
  }
}

/** Gives a real submit that is being dispatched to the call that waits on its form, if any. */
function claimForCall(event: Event): void {
  const isRealSubmit = event.isTrusted && event.eventPhase !== Event.NONE;
  if (isRealSubmit && event.target) calls.get(event.target)?.claim(event);
}

function isAgentInvoked(event: Event): boolean {
  // Claim here too: a listener of the page's may run before ours.
  claimForCall(event);
  return agentSubmits.has(event);
}

/** Copies `members` to `target`, getters as getters. */
function define(target: object, members: object): void {
  Object.defineProperties(target, Object.getOwnPropertyDescriptors(members));
}

define(SubmitEvent.prototype, {
  get agentInvoked(): boolean {
    return isAgentInvoked(this as unknown as Event);
  },

  respondWith(response: unknown): void {
    const event = this as unknown as Event;
    claimForCall(event);
    const call = agentSubmits.get(event);
    if (!call) fail("InvalidState", "No agent invoked this submit");
    if (event.eventPhase === Event.NONE || !event.defaultPrevented) {
      fail(
        "InvalidState",
        "Call respondWith() while the event is dispatched, after preventDefault()",
      );
    }
    call.response = Promise.resolve(response);
    // Keep a rejection out of the console: the call reports it.
    call.response.catch(() => {});
  },
});

define(HTMLFormElement.prototype, {
  submit(this: HTMLFormElement): void {
    submit.call(this);
    calls.get(this)?.noteDirectSubmit();
  },

  requestSubmit(this: HTMLFormElement, submitter?: HTMLElement | null): void {
    calls.get(this)?.noteAttempt();
    requestSubmit.call(this, submitter);
  },
});
