// Selects that a page draws itself: opens one, searches it, and clicks the option of that name.
import { lineage } from "../input/hit";
import { press } from "../input/keyboard";
import { isTextField } from "../input/keys/editing";
import { moveFocus } from "../input/keys/focus";
import { focused, receiver, rest, takesKeys } from "../input/keys/receiver";
import { pause } from "../input/pause";
import { click, hover } from "../input/pointer";
import { quote } from "../outline";
import { matches } from "../reach";
import { Refusal } from "../refusal";
import { linesOf, listOf, namesOf, noOption, textsIn, unfit } from "./options";
import { Popup } from "./popup";
import { leave, replace, type } from "./text";
import { until } from "./wait";

const OPENING_MS = 600;
/** Suggestions may come from a server, after a pause in the typing. */
const SUGGESTING_MS = 1500;
/** How long a widget commonly waits for another key before it suggests, and a little more. */
const TYPING_PAUSE_MS = 400;
const CLOSING_MS = 400;
/** Between the levels of a cascader, as in "Europe / Norway". */
const LEVELS = /\s[/>›]\s/;

export function isChooser(element: HTMLElement): boolean {
  if (element.isContentEditable) return false;
  if (isTextField(element)) {
    // What opens a calendar takes typed text, and what asks for a click and takes none may open a list.
    if (element.readOnly ? getComputedStyle(element).cursor === "pointer" : element.ariaHasPopup === "dialog") {
      return element.readOnly;
    }
    if (element.parentElement?.closest("[role=combobox]")) return true;
  }
  return matches(
    element,
    "[role=combobox], [role=listbox], [aria-haspopup=listbox], input:is([aria-autocomplete=list], [aria-autocomplete=both])",
  );
}

/** A select may keep its role on an input that only screen readers meet, inside the box that a person clicks. */
export function hiddenChooserIn(box: HTMLElement): HTMLElement | undefined {
  const [input, ...others] = box.querySelectorAll<HTMLElement>("input:not([type=hidden]), select, textarea");
  if (!input || others.length > 0 || !isChooser(input) || !takesKeys(input)) return;
  if (matches(input, ":disabled, [aria-disabled=true]")) return;
  const tiny = [input, input.parentElement].some((part) => part && part.offsetWidth <= 1);
  return tiny || !input.checkVisibility({ opacityProperty: true }) ? input : undefined;
}

/** `face` is what is clicked to open it, if that is not the control itself. */
export async function pick(control: HTMLElement, value: string, face?: HTMLElement): Promise<string | undefined> {
  const inner = control.role === "combobox" ? control.querySelector("input") : null;
  const owner = inner?.checkVisibility() && isTextField(inner) ? inner : control;
  const values = owner.localName === "textarea" ? [value] : linesOf(value);
  if (!value.trim() && isSearchable(owner)) {
    await replace(owner, "");
    await leave(owner);
    return;
  }
  const popup = new Popup(owner);
  const before = (owner as HTMLInputElement).value;
  let remark: string | undefined;
  try {
    for (const wanted of values.length > 0 || owner.role === "listbox" ? values : [""]) {
      const tags = tagsBeside(owner, wanted);
      await open(owner, popup, face);
      const field = [owner, focused()].find(isSearchable);
      const option = await seek(wanted, popup, field);
      if (option) await take(option, wanted, popup);
      else if (field !== owner) throw lack(wanted, popup);
      else if (popup.open && popup.options().length > 0) {
        if (values.length > 1) throw lack(wanted, popup);
        remark = offer(wanted, popup);
      } else if ((await leaveTyped(field, wanted, before, tags, popup)) === "kept" && values.length > 1) {
        throw new Refusal(
          "failed",
          `${quote(wanted)} is only typed, since the field offers no such option and did not add it.`,
          "Give one value at a time, and press Enter after each.",
        );
      }
    }
    if (!remark) await dropOthers(values, popup);
    return remark;
  } finally {
    if (!remark) await close(owner, popup);
  }
}

/** A page that turns the browser's suggestions off may have its own, with no role to say so. */
export function maySuggest(element: HTMLElement): boolean {
  return matches(element, "input[autocomplete=off]:is(:not([type]), [type=text], [type=search]):not([role])");
}

export async function enterAndWatch(field: HTMLInputElement, value: string): Promise<string | undefined> {
  const popup = new Popup(field);
  await type(field, value);
  if (value && (await until(() => popup.options().length > 0, TYPING_PAUSE_MS))) {
    const option = popup.shown(value);
    if (!option) return offer(value, popup);
    await click(option);
  }
  await leave(field);
}

function isSearchable(element: HTMLElement): element is HTMLInputElement {
  return isTextField(element) && !element.readOnly;
}

async function open(owner: HTMLElement, popup: Popup, face: HTMLElement = owner): Promise<void> {
  if (popup.open) return;
  await click(face);
  const listed = (): boolean => popup.open && popup.options().length > 0;
  // A field that suggests opens only once it has text.
  if (isSearchable(owner)) await until(() => listed() || owner.ariaExpanded !== "true", OPENING_MS);
  else if (!(await until(listed, OPENING_MS))) {
    if (!popup.open) await press("ArrowDown", owner);
    await until(listed, SUGGESTING_MS);
  }
}

async function seek(wanted: string, popup: Popup, field?: HTMLInputElement): Promise<HTMLElement | undefined> {
  const shown = popup.shown(wanted);
  if (shown) return shown;
  const [first, ...deeper] = wanted.split(LEVELS);
  if (deeper.length > 0 && popup.shown(first)) return descend(popup.shown(first), deeper, popup);
  if (field) {
    await replace(field, wanted);
    await until(() => popup.shown(wanted), SUGGESTING_MS);
  }
  return popup.find(wanted);
}

async function descend(
  from: HTMLElement | undefined,
  levels: string[],
  popup: Popup,
): Promise<HTMLElement | undefined> {
  if (!from || levels.length === 0) return from;
  // A level that opens under the pointer may close again on a click.
  await hover(from);
  await pause();
  if (from.ariaExpanded !== "true") await click(from);
  return descend(await until(() => popup.shown(levels[0]), SUGGESTING_MS), levels.slice(1), popup);
}

/** In a list that takes several, a click on a chosen option takes it out. Elsewhere "selected" may mean highlighted. */
async function take(option: HTMLElement, wanted: string, popup: Popup): Promise<void> {
  const selected = await popup.isSelected(option);
  if (selected && popup.multiple) return;
  // The list may have been redrawn, with its elements reused for other rows.
  await click(popup.shown(wanted) ?? option);
  await pause();
  const again = selected ? popup.shown(wanted) : undefined;
  if (again && popup.open && !(await popup.isSelected(again))) await click(again);
}

/** The value replaces what was chosen before. */
async function dropOthers(values: string[], popup: Popup): Promise<void> {
  if (!popup.open) return;
  const chosen = values.flatMap((wanted) => popup.shown(wanted) ?? []);
  // Not every list says that it takes several, but no other has a second option selected beside the chosen one.
  if (!popup.multiple && !(chosen[0] && (await popup.isSelected(chosen[0])))) return;
  const kept = new Set(chosen.map((option) => namesOf(option)[0]));
  for (const name of popup.options().map((option) => namesOf(option)[0])) {
    const option = kept.has(name) || !popup.open ? undefined : popup.shown(name);
    if (option && (await popup.isSelected(option))) await click(option);
  }
}

/** Text that names no option may be all that a search box wants, or become a tag. `tags` is how many there were. */
async function leaveTyped(
  field: HTMLInputElement,
  wanted: string,
  before: string,
  tags: number,
  popup: Popup,
): Promise<"kept" | "tag"> {
  await leave(field);
  if (!(await until(() => field.value !== wanted && ["", before].includes(field.value), CLOSING_MS))) return "kept";
  if (!popup.open && tagsBeside(field, wanted) > tags) return "tag";
  // A field that takes only its options drops other text when it is left.
  throw noOption(wanted, popup.seen);
}

function tagsBeside(field: HTMLElement, name: string): number {
  const box = lineage(field).slice(0, 3).at(-1) ?? field;
  return textsIn(box).filter((text) => text.trim() === name.trim()).length;
}

function offer(wanted: string, popup: Popup): string {
  const offered = listOf(popup.options().map((option) => namesOf(option)[0]));
  return `No option is named ${quote(wanted)}, so it is only typed, and none is chosen. Offered: ${offered}.`;
}

function lack(wanted: string, popup: Popup): Refusal {
  if (popup.open && popup.options().some((option) => option.hasAttribute("aria-expanded"))) {
    const { message, hint } = noOption(wanted, popup.seen);
    return unfit(message, `${hint} Name a deeper one by its levels, as in "A / B / C".`);
  }
  if (popup.open || popup.seen.size > 0) return noOption(wanted, popup.seen);
  return new Refusal("failed", "It was clicked, and no list of options opened.", "Use page_click to operate it.");
}

/** An open list would cover the next field. Escape is the last resort, since it may also close a dialog around it. */
async function close(owner: HTMLElement, popup: Popup): Promise<void> {
  if (owner.role === "listbox") return;
  await pause();
  if (focused() === owner) {
    moveFocus(undefined);
    rest(owner);
  }
  if ((await until(() => !popup.open, CLOSING_MS)) || !takesKeys(receiver())) return;
  await press("Escape");
  await until(() => !popup.open, CLOSING_MS);
}
