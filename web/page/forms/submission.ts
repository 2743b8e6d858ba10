// One call of a form, from filling it to the page's answer.
import { failure, messageOf } from "../../platform/failure";
import { discover, type PageCall, type PageTool } from "../webmcp/discover";
import { contextsOf } from "../webmcp/shim";
import { markActive } from "./active";
import { redact, secretFields } from "./secrets";

type AgentSubmitEvent = SubmitEvent & { respondWith(response: unknown): void };

/** A download or a 204 ends a navigation without any event. */
const LEAVING_MS = 15_000;

/** Lets the task that is running end, with all of an event's listeners. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}

/** Settles if the page outlasts the navigation that has begun, or is shown again. */
function stillHere(view: EventTarget, navigation: Navigation | undefined): Promise<unknown> {
  return new Promise((resolve) => {
    for (const type of ["navigateerror", "navigatesuccess"])
      navigation?.addEventListener(type, resolve, { once: true });
    view.addEventListener("pageshow", resolve, { once: true });
    setTimeout(resolve, LEAVING_MS);
  });
}

export class Submission {
  readonly #form: HTMLFormElement;
  readonly #tool: PageTool;
  readonly #call: PageCall;
  readonly #waits: boolean;
  readonly #secrets: Set<string> = new Set();
  readonly #ended: AbortController = new AbortController();
  /** The browser has filled the form and holds the call open. */
  #activated: boolean = false;
  #reset: boolean = false;
  #submit: SubmitEvent | undefined;
  readonly #response: PromiseWithResolvers<unknown> = Promise.withResolvers();
  #responded: boolean = false;
  /** Once a navigation has begun, this settles if the page is still here after it. */
  #stays: Promise<unknown> | undefined;
  /** The field that the person was last in. */
  #focus: HTMLElement | undefined;

  constructor(form: HTMLFormElement, tool: PageTool, call: PageCall, waits: boolean) {
    this.#form = form;
    this.#tool = tool;
    this.#call = call;
    this.#waits = waits;
  }

  async run(args: Record<string, unknown>, onWait: () => void): Promise<unknown> {
    const form = this.#form;
    const { signal } = this.#call;
    const unmark = markActive(form, this.#tool.window, this.#waits);
    const autosubmit = this.#waits ? form.getAttribute("toolautosubmit") : null;
    if (autosubmit !== null) form.removeAttribute("toolautosubmit");
    this.#listen(onWait);
    const aborted = new Promise<never>((_, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason), { signal: this.#ended.signal });
    });
    const answering = this.#answer(args);
    try {
      const answer = await Promise.race([answering, this.#responseOnLeaving(), aborted]);
      return redact(answer, this.#readSecrets());
    } catch (thrown) {
      const { name, code, hint } = Object(thrown);
      throw redact({ name, code, hint, message: Object(thrown).message ?? messageOf(thrown) }, this.#readSecrets());
    } finally {
      this.#ended.abort();
      if (signal.aborted && !this.#submit) await this.#withdraw();
      const release = (): void => {
        if (autosubmit !== null) form.setAttribute("toolautosubmit", autosubmit);
        unmark();
      };
      // Chromium's renderer can crash if the attribute changes while the page is leaving.
      if (this.#stays) void Promise.allSettled([answering, this.#stays]).then(release);
      else release();
    }
  }

  /** A page that navigates may be gone before the browser ends the call, so its response is taken at once. */
  async #responseOnLeaving(): Promise<unknown> {
    const view = this.#tool.window;
    const { navigation } = view as { navigation?: Navigation };
    const leaving = Promise.withResolvers<void>();
    const onNavigate = (): void => {
      this.#stays = stillHere(view, navigation);
      leaving.resolve();
    };
    navigation?.addEventListener("navigate", onNavigate, { signal: this.#ended.signal });
    await leaving.promise;
    return this.#response.promise;
  }

  #listen(onWait: () => void): void {
    const form = this.#form;
    const view = this.#tool.window;
    const options = { capture: true, signal: this.#ended.signal };
    const onActivated = (event: Event): void => {
      if (Reflect.get(event, "toolName") !== this.#tool.name) return;
      this.#activated = true;
      if (!this.#waits) return;
      // Both dialects focus the submit button, but the person has something else to do first.
      (this.#focus ?? secretFields(form).find((field) => !field.value))?.focus();
      onWait();
    };
    // The polyfill tells the window, and Chromium the modelContext.
    view.addEventListener("toolactivated", onActivated, options);
    for (const context of contextsOf(view)) context.addEventListener?.("toolactivated", onActivated, options);
    const root = form.getRootNode();
    const top: EventTarget = root === view.document ? view : root;
    top.addEventListener("submit", (event) => this.#onSubmit(event as AgentSubmitEvent), options);
    const onReset = (): void => {
      this.#reset = true;
    };
    form.addEventListener("reset", onReset, options);
    // The person may move to another field while the call is being renewed.
    const onFocus = ({ target }: Event): void => {
      if (!(target as Element).matches("button, [type=submit], [type=image]")) this.#focus = target as HTMLElement;
      // A renewal takes the focus a task before it says so, and a key pressed meanwhile would be lost.
      else if (this.#waits && !this.#activated) this.#focus?.focus();
    };
    form.addEventListener("focusin", onFocus, options);
  }

  #onSubmit(event: AgentSubmitEvent): void {
    if (event.target !== this.#form || !event.isTrusted) return;
    this.#submit = event;
    this.#readSecrets();
    // After a person's click the polyfill ends the call before the page's listener runs, and so loses its response.
    const respondWith = event.respondWith;
    event.respondWith = (response): void => {
      respondWith.call(event, response);
      this.#responded = true;
      this.#response.resolve(response);
    };
  }

  async #answer(args: Record<string, unknown>): Promise<unknown> {
    for (let fields = args; ; fields = {}) {
      const tool = await this.#registered();
      this.#activated = this.#reset = false;
      const [outcome] = await Promise.allSettled([tool.execute(fields, this.#call)]);
      await nextTask();
      if (this.#responded) return this.#response.promise;
      if (this.#submit?.defaultPrevented) {
        return {
          submitted: true,
          note: "The page took the form and gave no answer. Check its effect; do not repeat it.",
        };
      }
      if (this.#submit) return { submitted: true };
      if (outcome.status === "fulfilled") return outcome.value;
      if (this.#reset || !this.#form.isConnected) {
        throw failure("denied", "The form was reset or closed, and not submitted.", "Ask the user what they want.");
      }
      if (!this.#waits || !this.#activated) throw this.#explain(outcome.reason);
      // Both dialects give up when a person misses a required field, or an edit enables another. The wait goes on.
    }
  }

  /** The form's tool as it is now: a change of the form registers it anew, a task later. */
  async #registered(): Promise<PageTool> {
    const { name, window: view } = this.#tool;
    if (!this.#waits) return this.#tool;
    for (let tries = 0; tries < 10; tries++) {
      await nextTask();
      const tool = (await discover()).tools.find((other) => other.name === name && other.window === view);
      this.#call.signal.throwIfAborted();
      if (this.#form.hasAttribute("toolautosubmit")) break;
      if (tool) return tool;
    }
    throw failure("conflict", "The page changed the form, which was not submitted.", "Look at the page again.");
  }

  #explain(thrown: unknown): unknown {
    const message = messageOf(thrown);
    if (!/validation failed|invalid value/i.test(message)) return thrown;
    return failure(
      "invalid_arguments",
      message,
      "The form was not submitted. Correct the arguments and call it again.",
    );
  }

  /** The polyfill ignores an abort, and would call the next submit the agent's. It drops a call whose form changes. */
  async #withdraw(): Promise<void> {
    const description = this.#form.getAttribute("tooldescription");
    if (description === null || CSS.supports("selector(:tool-form-active)")) return;
    this.#form.removeAttribute("tooldescription");
    await Promise.resolve(); // Its MutationObserver runs here.
    this.#form.setAttribute("tooldescription", description);
  }

  #readSecrets(): Set<string> {
    for (const field of secretFields(this.#form)) {
      if (!field.matches(":is([type=checkbox], [type=radio]):not(:checked)")) this.#secrets.add(field.value);
    }
    return this.#secrets;
  }
}
