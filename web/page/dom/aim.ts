// Finds what an action is aimed at, checks that the agent may operate it, and describes it.

import { withoutSecrets } from "./address";
import type { Answer, Field, Identity, Request } from "./dom";
import { addressOf, commitOfClick, commitOfKey, linkAround } from "./effects/commits";
import type { Commit } from "./effects/news";
import { takesFiles } from "./fill/fill";
import { checkReceiver, receiver } from "./input/keys/receiver";
import type { Look } from "./look";
import { isDisabled, quote } from "./outline";
import { isPrivate, matches } from "./reach";
import type { Target } from "./refs";
import { Refusal } from "./refusal";

const MAX_CONTEXT = 1000;
const OFFSET = /^\s*([+-]?\d+(?:\.\d+)?)\s*,\s*([+-]?\d+(?:\.\d+)?)\s*$/;

export interface Aim {
  /** In the request's order: a form's fields, or what is dragged and then where to. */
  targets: Target[];
  /** The first target's element, or else where a key goes. */
  focus: HTMLElement;
  commits: Commit | undefined;
}

export function offsetOf(to: string): { dx: number; dy: number } | undefined {
  const [, dx, dy] = OFFSET.exec(to) ?? [];
  return dx ? { dx: Number(dx), dy: Number(dy) } : undefined;
}

function refsOf({ action, ref, to = "", fields = [] }: Request): string[] {
  if (action === "fill") return fields.length > 0 ? fields.map(({ ref }) => ref) : [""];
  if (action === "press" || action === "scroll") return ref ? [ref] : [];
  return action === "drag" && !offsetOf(to) ? [ref ?? "", to] : [ref ?? ""];
}

export function aim(request: Request, look: Look): Aim {
  const { action, key = "", button, text } = request;
  const byRef = new Map(look.targets.map((target) => [target.ref, target]));
  const targets = refsOf(request).map((ref) => byRef.get(ref) ?? stale(ref));
  for (const target of targets) check(target, action);
  const focus = targets[0]?.element ?? receiver();
  if (action === "press" && targets.length === 0) {
    checkReceiver(focus);
    const target = look.targetOf(focus);
    if (target) targets.push(target);
  }
  const clicks = action === "click" && button !== "right" && !text;
  const commits = action === "press" ? commitOfKey(key, focus) : clicks ? commitOfClick(focus) : undefined;
  return { targets, focus, commits };
}

export function stale(ref: string): never {
  throw new Refusal(
    "conflict",
    `Nothing was done: ${quote(ref)} is no ref of the page as it is now. Its element may have changed or gone, or be covered by a dialog.`,
    "Read the page again with page_read, and use a ref from that.",
  );
}

function reached(element: HTMLElement): HTMLElement {
  return (Element.prototype.closest.call(element, "label") as HTMLLabelElement | null)?.control ?? element;
}

function opensChooser(element: HTMLElement): boolean {
  return matches(reached(element), "input[type=file]");
}

/** Throws if the agent may not do this to the target. */
export function check({ element, secret, role, name }: Target, action: Request["action"]): void {
  if (secret || isPrivate(reached(element)) || matches(reached(element), "input[type=password]")) {
    throw new Refusal("denied", "Only the user can use this field.", "Ask the user to fill it in on the page.");
  }
  if (action === "click" && opensChooser(element)) {
    throw new Refusal("invalid_arguments", "This opens a file chooser.", "Give page_fill its ref and a file's path.");
  }
  if (isDisabled(element) && action !== "hover" && action !== "scroll") {
    const message = `Nothing was done: the ${role} ${quote(name)} is disabled.`;
    throw new Refusal("conflict", message, "Read the page again to see what it needs first.");
  }
}

export function describe({ targets, commits }: Aim, fields: Field[] = []): Answer {
  const elements = targets.map((target, index) => ({
    ...identityOf(target),
    file: takesFiles(target, fields[index]?.value ?? "") || undefined,
  }));
  return { text: targets.map(identify).join(", ") || "the page", elements, commits };
}

/** Words for a person, which tell the element from its like. */
function identify({ role, name, row, heading, copy }: Target): string {
  const place = row && row !== name ? ` in ${quote(row)}` : heading && ` under ${quote(heading)}`;
  const href = copy.getAttribute("href");
  return `${role} ${quote(name)}${href ? ` to ${quote(href)}` : ""}${place}`;
}

export function identityOf({ ref, role, name, row, heading, element }: Target): Identity {
  const link = linkAround(element);
  const url = link && addressOf(link);
  return {
    ref,
    role,
    name,
    context: (row && row !== name ? row : heading).slice(0, MAX_CONTEXT),
    href: url
      ? (/^https?:/.test(url.protocol) ? withoutSecrets(url) : url.protocol + url.pathname).slice(0, MAX_CONTEXT)
      : undefined,
  };
}
