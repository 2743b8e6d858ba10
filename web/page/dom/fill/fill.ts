// Sets a control as a person would, by the kind of control that it is.
import type { Upload } from "../dom";
import { slide } from "../input/drag";
import { isTextField } from "../input/keys/editing";
import { isField, matches } from "../reach";
import type { Target } from "../refs";
import { Refusal } from "../refusal";
import { isChooser, pick } from "./combobox";
import { write } from "./editor";
import { unfit } from "./options";
import { typeSections } from "./sections";
import { choose } from "./select";
import { enter, leave, set } from "./text";
import { isSwitch, toggle } from "./toggle";
import { upload } from "./upload";

/** May give a sentence for the answer. */
export async function fill(target: Target, value: string, files: Upload[] = []): Promise<string | undefined> {
  const { role } = target;
  const element =
    (target.element.localName === "label" && (target.element as HTMLLabelElement).control) || target.element;
  if (files.length > 0 || matches(element, "input[type=file]")) return upload(element, files);
  // A select that cannot be searched is often a read-only input that opens a list.
  if (matches(element, isChooser(element) ? "[aria-readonly=true]:not(input)" : "[readonly], [aria-readonly=true]")) {
    throw new Refusal("conflict", "The field is read-only.", "Look for a control that changes it, such as a picker.");
  }
  if (isSwitch(element)) await toggle(element, value);
  else if (element.localName === "select") await choose(element as HTMLSelectElement, value);
  else if (role === "slider") return slide(element, value);
  else if (isChooser(element)) return pick(element, value);
  else if (isTextField(element)) {
    await enter(element, value);
    await leave(element);
  } else if (isField(element) && role !== "button") await set(element, value);
  else if (role === "spinbutton" || element.role === "spinbutton") await typeSections(element, value);
  else if (element.isContentEditable) await write(element, value);
  else throw unfit(`A ${role} of this kind takes no value.`, "Use page_click.");
}
