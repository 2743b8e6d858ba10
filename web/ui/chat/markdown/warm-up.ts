// The first use of a Markdown construct compiles its patterns, that of a font waits for the system, and that of a
// number format loads its locale. Within the frames of a first reply, they would add up to long tasks.

import { brief } from "../../i18n/words";
import { newLexer, renderBlocks } from "./safe-markdown";

const SAMPLES = ["a", "# a", "*a*", "**b** [c](d)", "`a`", "- a\n1. b", "```\na\n```", "a|b\n-|-\nc|d"];
let warm = false;

const nextTask = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

/** Does each of them once, in a task of its own. The samples are laid out in `place`, and never painted. */
export async function warmUp(place: Element): Promise<void> {
  if (warm) return;
  warm = true;
  await nextTask();
  brief(1000);
  for (const sample of SAMPLES) {
    await nextTask();
    const tokens = newLexer().lex(sample);
    await nextTask();
    const sheet = Object.assign(document.createElement("div"), { className: "markdown" });
    sheet.style.position = "fixed";
    sheet.append(...renderBlocks(tokens));
    await nextTask();
    place.appendChild(sheet).getBoundingClientRect();
    sheet.remove();
  }
}
