// Carries out an action, and says what came of it.
import type { Answer, Identity, Request } from "./dom";
import { fill } from "./fill/fill";
import { click } from "./input/pointer";
import { isDisabled, lineOf, quote } from "./outline";
import { isPrivate } from "./reach";
import type { Refs, Target } from "./refs";
import { Refusal } from "./refusal";
import { Snapshot } from "./snapshot";

const MAX_CONTEXT = 1000;

/** The target is found and operated in one task, so the page cannot change in between. */
export async function act({ action, ref, value = "" }: Request, refs: Refs): Promise<Answer> {
  const snapshot = new Snapshot(document);
  const targets = [...refs.assign(snapshot.controls()).values()];
  const target = targets.find((target) => target.ref === ref);
  if (!target) {
    throw new Refusal(
      "conflict",
      `Nothing was done: ${quote(ref ?? "")} is no ref of the page as it is now. Its element may have changed or gone.`,
      "Read the page again with page_read, and use a ref from that.",
    );
  }
  check(target);
  if (action === "describe") return { text: identify(target), elements: [identityOf(target)] };
  const writing = document.activeElement?.closest("tabkeel-agent")?.shadowRoot
    ?.activeElement as HTMLInputElement | null;
  const invalid: HTMLInputElement[] = [];
  const note = (event: Event): void => void invalid.push(event.target as HTMLInputElement);
  const root = target.element.getRootNode();
  root.addEventListener("invalid", note, true);
  if (action === "click") await click(target.element).finally(() => root.removeEventListener("invalid", note, true));
  if (action !== "click") await fill(target, value);
  // The rest of a message that the user is typing must not land in the page.
  if (writing?.value) writing.focus();
  if (action === "click") {
    const faults = targets.flatMap((field) => {
      const refused = invalid.find((element) => element === field.element);
      return refused ? [`\n${identify(field)} (ref=${field.ref}): ${quote(refused.validationMessage)}`] : [];
    });
    const outcome = faults.length > 0 ? " The form was NOT sent. Use page_fill on these first:" : "";
    return { text: `Clicked ${identify(target)}.${outcome}${faults.join("")}` };
  }

  // The page may reformat or reject the value, so the answer is what the field holds once it has redrawn.
  await new Promise((resolve) => setTimeout(resolve));
  const after = new Snapshot(document);
  const filled = [...refs.assign(after.controls()).values()].find(({ element }) => element === target.element);
  return { text: filled ? `Now: ${lineOf(filled, after)}` : "Filled. The page has changed; read it again." };
}

/** Words for a person, which tell the element from its like. */
function identify({ role, name, row, heading, copy }: Target): string {
  const place = row && row !== name ? ` in ${quote(row)}` : heading && ` under ${quote(heading)}`;
  const href = copy.getAttribute("href");
  return `${role} ${quote(name)}${href ? ` to ${quote(href)}` : ""}${place}`;
}

export function identityOf({ ref, role, name, row, heading }: Target): Identity {
  return { ref, role, name, context: (row && row !== name ? row : heading).slice(0, MAX_CONTEXT) };
}

/** Throws if the agent may not operate the target at all. */
function check({ element, secret }: Target): void {
  const reached = element.closest("label")?.control ?? element;
  if (secret || isPrivate(reached) || reached.matches("input:is([type=file], [type=password])")) {
    throw new Refusal("denied", "Only the user can use this field.", "Ask the user to fill it in on the page.");
  }
  if (isDisabled(element)) {
    throw new Refusal("conflict", "The element is disabled.", "Read the page again to see what it needs first.");
  }
}
