// Inputs and text areas.
import { aim } from "../input/aim";
import { lineage } from "../input/hit";
import { announce, edit, setValue } from "../input/keys/editing";
import { moveFocus } from "../input/keys/focus";
import { checkReceiver, focused, rest, takesKeys } from "../input/keys/receiver";
import { parseStroke, type Stroke, sendKey } from "../input/keys/stroke";
import { pause } from "../input/pause";
import { click } from "../input/pointer";
import { quote } from "../outline";
import { Refusal } from "../refusal";
import { unfit } from "./options";

/** How a keyboard that enters whole words announces them. Some widgets read their field only on a key's event. */
const WORDS: Stroke = { key: "Unidentified", code: "", keyCode: 0 };

export async function enter(field: HTMLInputElement, value: string): Promise<void> {
  await type(field, value);
  await leave(field);
}

/** Some widgets let their field be edited only once a pointer has pressed it. */
export async function type(field: HTMLInputElement, value: string): Promise<void> {
  check(field, value);
  await click(field);
  await pause();
  await replace(field, value);
}

/** Types over all that the field holds. */
export async function replace(field: HTMLInputElement, value: string): Promise<void> {
  check(field, value);
  moveFocus(field);
  await pause();
  if (focused() !== field) {
    throw new Refusal("failed", "The field did not keep the focus, so nothing was typed.", "Read the page again.");
  }
  checkReceiver(field);
  if (!value && !field.value) return;
  sendKey(field, "keydown", WORDS);
  field.select();
  if (value) edit(field, "insertText", field.localName === "input" ? value.replace(/\r?\n/g, " ") : value);
  else edit(field, "deleteContentBackward");
  await pause();
  sendKey(field, "keyup", WORDS);
}

/** A date, a time or a colour, whose parts cannot be typed into by a script. */
export async function set(field: HTMLInputElement, value: string): Promise<void> {
  check(field, value);
  await aim(field);
  moveFocus(field);
  setValue(field, value);
  announce(field);
  await leave(field);
}

/** Leaving is when an app clamps, formats and validates. A key with no ref still goes to the field. */
export async function leave(field: HTMLElement): Promise<void> {
  await pause();
  if (focused() !== field) return;
  // A calendar that opened with the focus closes, and takes what was typed, on the Tab by which a person leaves.
  if (field.localName === "input") sendKey(field, "keydown", parseStroke("Tab"));
  await pause();
  if (focused() === field) moveFocus(otherHalf(field));
  rest(field);
  await pause();
}

/** The end of a range, drawn in one box with its start. The range is dropped if the focus leaves half of it. */
function otherHalf(field: HTMLElement): HTMLElement | undefined {
  const halves = lineage(field)
    .slice(1, 3)
    .find((box) => box.querySelectorAll("input").length === 2 && isFramed(box))
    ?.querySelectorAll("input");
  return halves?.[0] === field && takesKeys(halves[1]) ? halves[1] : undefined;
}

function isFramed(box: Element): boolean {
  const { borderBottomWidth, boxShadow } = getComputedStyle(box);
  return (borderBottomWidth !== "0px" || boxShadow !== "none") && !box.querySelector("label");
}

function check(field: HTMLInputElement, value: string): void {
  if (field.maxLength >= 0 && value.length > field.maxLength) {
    throw unfit(`The field takes at most ${field.maxLength} characters.`, "Give a shorter value.");
  }
  // The browser blanks a date or number that it cannot parse, which would lose what the field holds.
  const trial = field.cloneNode() as HTMLInputElement;
  trial.value = value;
  if (value.trim() && !trial.value) {
    throw unfit(
      `${quote(value)} is not a value for a field of type ${field.type}.`,
      "Write it as in 1234.5, 2030-01-31, 13:45, 2030-01-31T13:45, 2030-01 or 2030-W05.",
    );
  }
  if (field.type === "color" && !CSS.supports("color", value)) {
    throw unfit(`${quote(value)} is not a colour.`, "Write it as in #336699.");
  }
}
