// Sets a control as a person would, by the kind of control that it is.
import type { Upload } from "../dom";
import { slide } from "../input/drag";
import { isTextField } from "../input/keys/editing";
import { isField, matches } from "../reach";
import type { Target } from "../refs";
import { Refusal } from "../refusal";
import { enterAndWatch, hiddenChooserIn, isChooser, maySuggest, pick } from "./combobox";
import { write } from "./editor";
import { unfit } from "./options";
import { typeSections } from "./sections";
import { choose } from "./select";
import { enter, set } from "./text";
import { isSwitch, toggle } from "./toggle";
import { FILE_INPUT, upload } from "./upload";

type Filler = (element: HTMLInputElement & HTMLSelectElement, value: string) => Promise<unknown>;

/** May give a sentence for the answer. */
export async function fill(target: Target, value: string, files: Upload[] = []): Promise<unknown> {
  const element = controlOf(target);
  if (files.length > 0 || matches(element, FILE_INPUT)) return upload(element, files);
  // A select that cannot be searched is often a read-only input that opens a list.
  if (matches(element, isChooser(element) ? "[aria-readonly=true]:not(input)" : "[readonly], [aria-readonly=true]")) {
    throw new Refusal("conflict", "The field is read-only.", "Look for a control that changes it, such as a picker.");
  }
  const filler = fillerOf(target);
  if (filler) return filler(element as Parameters<Filler>[0], value);
  throw unfit(`A ${target.role} of this kind takes no value.`, "Use page_click, or give a file's path to upload it.");
}

/** Whether the value names files. Nothing marks a button or a drop zone for them, but that it takes no other value. */
export function takesFiles(target: Target, value: string): boolean {
  return matches(controlOf(target), FILE_INPUT) || (!fillerOf(target) && /[./]/.test(value));
}

function controlOf({ element }: Target): HTMLElement {
  return (element.localName === "label" && (element as HTMLLabelElement).control) || element;
}

function fillerOf(target: Target): Filler | undefined {
  const element = controlOf(target);
  if (isSwitch(element)) return toggle;
  if (element.localName === "select") return choose;
  if (target.role === "slider") return slide;
  if (isChooser(element)) return pick;
  if (isTextField(element)) return maySuggest(element) ? enterAndWatch : enter;
  if (isField(element)) return target.role === "button" ? undefined : set;
  if (element.role === "spinbutton") return typeSections;
  if (element.isContentEditable) return write;
  const chooser = hiddenChooserIn(element);
  return chooser && ((face, value) => pick(chooser, value, face));
}
