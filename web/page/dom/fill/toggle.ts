// Checkboxes, switches, radios and groups of radios.
import { inOneGroup } from "../input/keys/tab-order";
import { pause } from "../input/pause";
import { click } from "../input/pointer";
import { isDisabled, isToggle } from "../outline";
import { isPrivate, matches } from "../reach";
import { named, namesOf, noOption, unfit } from "./options";

const RADIO = "input[type=radio], [role=radio], [role=menuitemradio]";
const GROUP = "[role=radiogroup], fieldset";

export function isSwitch(element: HTMLElement): boolean {
  return isToggle(element) || matches(element, "[aria-checked], [aria-pressed], [role=radiogroup]");
}

export async function toggle(element: HTMLElement, value: string): Promise<void> {
  const wanted = value.trim().toLowerCase();
  const group = matches(element, GROUP);
  const radio = matches(element, RADIO);
  if (group || (wanted !== "true" && wanted !== "false")) {
    if (!group && !radio) throw unfit("This control is on or off.", 'Give "true" or "false".');
    return toggle(radioNamed(element, value), "true");
  }
  if (stateOf(element) === wanted) return;
  if (radio && wanted === "false") throw unfit("A radio cannot be turned off.", "Choose another of its group.");
  const mixed = stateOf(element) === "mixed";
  await operate(element);
  if (mixed && stateOf(element) !== wanted) await operate(element);
}

function stateOf(element: HTMLElement): string | null {
  if (isToggle(element)) return element.indeterminate ? "mixed" : String(element.checked);
  return element.ariaChecked ?? element.ariaPressed;
}

async function operate(element: HTMLElement): Promise<void> {
  await click(element);
  await pause();
}

function radioNamed(element: HTMLElement, wanted: string): HTMLElement {
  const byName = matches(element, "input[name]");
  const scope = byName ? (element.getRootNode() as Document) : element.closest(GROUP);
  const radios = [...(scope?.querySelectorAll<HTMLElement>(RADIO) ?? [element])].filter(
    (radio) => (!byName || inOneGroup(element, radio)) && !isPrivate(radio) && !isDisabled(radio) && isOffered(radio),
  );
  const radio = named(radios, wanted, (radio) => [...namesOf(radio), radio.getAttribute("value") ?? ""]);
  if (radio) return radio;
  throw noOption(
    wanted,
    radios.map((radio) => namesOf(radio)[0]),
  );
}

function isOffered(radio: HTMLElement): boolean {
  const parts = [radio, ...((radio as HTMLInputElement).labels ?? [])];
  return parts.some((part) => part.checkVisibility() && !part.closest("[aria-hidden=true]"));
}
