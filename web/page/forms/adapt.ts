// Makes a declarative form's tool safe to hand to a model. The browser or the polyfill
// derives the schema, fills the fields and submits.
import { failure } from "../../platform/failure";
import type { PageTool } from "../webmcp/discover";
import { isPrivate, secretFields, withoutFields } from "./secrets";
import { Submission } from "./submission";

/** How long a filled form waits for a person. */
const WAIT_MS = 30 * 60_000;

export type Report = (callId: string, update: object) => void;

export function adaptForm(tool: PageTool, report: Report): PageTool | undefined {
  // Only a window of another origin hides its prototype.
  const form = Object.getPrototypeOf(tool.window) ? findForm(tool.window.document, tool) : undefined;
  if (!form) return tool;
  if (isPrivate(form)) return undefined;
  const secrets = secretFields(form);
  const names = secrets.map((field) => field.name.trim());
  // A password that the browser has filled in is still the person's to send.
  const theirs = secrets.filter((field) => field.type !== "hidden" && !field.matches(":disabled"));
  const waits = theirs.length > 0 || !form.hasAttribute("toolautosubmit");
  const note =
    theirs.length > 0
      ? "The user fills in its confidential fields and submits it; never ask for those. The call waits until then."
      : "The call fills the form, and waits until the user submits it.";
  return {
    ...tool,
    description: waits ? `${tool.description} (${note})` : tool.description,
    inputSchema: withoutFields(tool.inputSchema, names),
    timeout: waits ? WAIT_MS : tool.timeout,
    async execute(args, call) {
      const refused = Object.keys(args).find((name) => names.includes(name.trim()));
      if (refused !== undefined) {
        const hint = "Call it again without that argument, and do not ask the user for its value.";
        throw failure("invalid_arguments", `Only the user can fill in ${refused}. The form was left as it is.`, hint);
      }
      if (form.hasAttribute("data-tabkeel-active")) {
        throw failure("conflict", "Another call is using this form.", "Wait until that call has ended.");
      }
      const onWait = (): void =>
        report(call.callId, { waiting: "submit", message: "Waiting for you to submit the form" });
      return new Submission(form, tool, call, waits).run(args, onWait);
    },
  };
}

/** A page's forms, looked up once for all the tools of one listing. */
const listed: WeakMap<Document, HTMLFormElement[]> = new WeakMap();

function findForm(page: Document, { name, description }: PageTool): HTMLFormElement | undefined {
  if (!listed.has(page)) {
    listed.set(page, toolForms(page));
    queueMicrotask(() => listed.delete(page));
  }
  const forms = listed.get(page)?.filter((form) => form.getAttribute("toolname") === name) ?? [];
  // Of forms that share a name, the description tells which one was registered.
  return forms.find((form) => form.getAttribute("tooldescription") === description) ?? forms[0];
}

function toolForms(root: Document | ShadowRoot): HTMLFormElement[] {
  const inner = [...root.querySelectorAll("*")].flatMap(({ shadowRoot }) => (shadowRoot ? toolForms(shadowRoot) : []));
  return [...root.querySelectorAll<HTMLFormElement>("form[toolname][tooldescription]"), ...inner];
}
