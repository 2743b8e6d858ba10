// Words for what a page says without text: pictures, ticks and gauges. Turndown would drop them as blank.
import { oneLine } from "../dom/snapshot";
import { all, VERBATIM, verbatim } from "./nodes";
import { CELL } from "./tables";

const PICTURE = "img, svg, [role=img]";
const ICON = "i[aria-label], span[aria-label], i[title], span[title]";
const BOX = "input[type=checkbox], input[type=radio], [role=checkbox], [role=radio], [role=switch]";

export function writeDrawn(root: Element): void {
  const document = root.ownerDocument;
  for (const box of all(root, BOX)) {
    const state = box.getAttribute("aria-checked") ?? `${box.hasAttribute("checked")}`;
    const tick = verbatim(document, state === "true" ? "[x]" : state === "mixed" ? "[-]" : "[ ]");
    box.before(tick, " ");
    if (box.localName === "input") box.remove();
  }
  for (const gauge of all(root, "progress[value], meter[value]")) {
    gauge.replaceWith(` (${gauge.getAttribute("value")} of ${gauge.getAttribute("max") ?? 1}) `);
  }
  for (const picture of all(root, `${PICTURE}, ${ICON}`)) {
    // One that was part of another is gone with it.
    if (!picture.parentNode) continue;
    const drawing = picture.matches("img, svg");
    if (!picture.matches(PICTURE) && (oneLine(picture.textContent) || picture.querySelector("img[alt]"))) continue;
    const name = nameOf(picture);
    if (name !== undefined) {
      picture.before(name ? `(image: ${name})` : "(image)");
      for (const inner of all(picture, "img, svg")) inner.remove();
    }
    if (!drawing) continue;
    // A chart's labels are text, and its parts may be controls.
    const parts = all(picture, `text, a, ${VERBATIM}`).filter(
      (part) => !part.parentElement?.closest("svg text, svg a"),
    );
    for (const part of parts) picture.before(" ", part, " ");
    picture.remove();
  }
}

/** Nothing for a decoration, and "" for a picture without a name that is all that a cell holds. */
function nameOf(picture: Element): string | undefined {
  const title = Array.from(picture.children).find((child) => child.localName === "title");
  const names = ["aria-label", "alt", "title"].map((name) => picture.getAttribute(name));
  const name = [...names, title?.textContent ?? ""].map(oneLine).find(Boolean);
  if (name) return picture.localName === "svg" && picture.getAttribute("aria-hidden") === "true" ? undefined : name;
  const cell = picture.closest(CELL);
  if (picture.getAttribute("alt") === "" || !cell || (picture.nextElementSibling ?? picture.previousElementSibling))
    return undefined;
  if (oneLine(cell.textContent)) return undefined;
  // The file's name is all that tells a tick from a cross.
  return /^(?!data:)(?:[^?#]*\/)?([^/?#]{1,40})(?:[?#]|$)/.exec(picture.getAttribute("src") ?? "")?.[1] ?? "";
}
