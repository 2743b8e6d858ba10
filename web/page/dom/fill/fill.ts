// Sets a field as a person would.
import { click } from "../input/pointer";
import { isToggle, optionsOf, quote } from "../outline";
import { isField } from "../reach";
import type { Target } from "../refs";
import { Refusal } from "../refusal";
import { isEditor, oneLine, type Snapshot } from "../snapshot";

export function fill(target: Target, value: string, snapshot: Snapshot): void {
  const { element, role } = target;
  if (element.matches("[readonly], [aria-readonly=true]")) {
    throw new Refusal("conflict", "The field is read-only.", "Look for a control that changes it, such as a picker.");
  }
  if (isToggle(element) || element.hasAttribute("aria-checked")) toggle(target, value);
  else if (element.localName === "select") choose(element as HTMLSelectElement, optionsOf(target, snapshot), value);
  else if (isField(element) && role !== "button") type(element, value);
  else if (isEditor(element)) edit(element, value);
  else throw unfit(`A ${role} of this kind takes no value.`, "Use page_click, then read the page again.");
}

function unfit(message: string, hint: string): Refusal {
  return new Refusal("invalid_arguments", message, hint);
}

function toggle(target: Target, value: string): void {
  const { element, role } = target;
  const wanted = value.trim().toLowerCase();
  if (wanted !== "true" && wanted !== "false") throw unfit(`A ${role} is on or off.`, 'Give "true" or "false".');
  if (wanted === (isToggle(element) ? String(element.checked) : element.ariaChecked)) return;
  if (role === "radio" && wanted === "false")
    throw unfit("A radio cannot be turned off.", "Choose another of its group.");
  click(element);
}

function choose(select: HTMLSelectElement, options: HTMLOptionElement[], value: string): void {
  const open = options.filter((option) => !option.matches(":disabled"));
  const chosen = (select.multiple ? value.split(/\r?\n/).filter(Boolean) : [value]).map((wanted) => {
    const option =
      open.find(({ label }) => label === wanted) ??
      open.find((option) => option.value === wanted) ??
      open.find(({ label }) => oneLine(label).toLowerCase() === oneLine(wanted).toLowerCase());
    if (option) return option;
    const labels = open.slice(0, 300).map(({ label }) => quote(label));
    throw unfit(`There is no option ${quote(wanted)} to choose.`, `Give one of: ${labels.join(", ")}.`);
  });
  select.focus();
  for (const option of select.multiple ? open : chosen) option.selected = chosen.includes(option);
  announce(select);
}

function type(field: HTMLInputElement, value: string): void {
  if (field.maxLength >= 0 && value.length > field.maxLength) {
    throw unfit(`The field takes at most ${field.maxLength} characters.`, "Give a shorter value.");
  }
  // The browser blanks a date or number that it cannot parse, which would lose what the field holds.
  const trial = field.cloneNode() as HTMLInputElement;
  trial.value = value;
  if (value && !trial.value) {
    throw unfit(
      `${quote(value)} is not a value for a field of type ${field.type}.`,
      "Write it as in 1234.5, 2030-01-31, 13:45, 2030-01-31T13:45, 2030-01 or 2030-W05.",
    );
  }
  field.focus();
  // React watches the element's own setter, and ignores an event for a value that came through it.
  Reflect.set(Object.getPrototypeOf(field), "value", value, field);
  announce(field);
}

function announce(field: HTMLElement): void {
  field.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true, inputType: "insertReplacementText" }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

function edit(editor: HTMLElement, value: string): void {
  if (editor.querySelector("[data-tabkeel-private]")) {
    throw new Refusal("denied", "Filling this editor would replace private content.", "Ask the user to edit it.");
  }
  const page = editor.ownerDocument;
  editor.focus();
  // The command goes to whatever has the focus.
  if ((editor.getRootNode() as Document).activeElement === editor) {
    page.getSelection()?.selectAllChildren(editor);
    // Unlike setting the text, this is an edit that editors notice and the user can undo.
    if (page.execCommand(value ? "insertText" : "delete", false, value)) return;
  }
  throw new Refusal("failed", "The editor did not take the text.", "Click it, then try again.");
}
