// The keys that change the value of a radio, a select, a range or a number field.
import { isPrivate, matches } from "../../reach";
import { announce, setValue } from "./editing";
import { moveFocus } from "./focus";
import { type Stroke, types } from "./stroke";
import { inOneGroup } from "./tab-order";

const PAGE_OF_OPTIONS = 3;

/** Gives false if the key means nothing to this element. */
export function adjust(element: HTMLElement, stroke: Stroke): boolean {
  if (stroke.ctrlKey || stroke.metaKey || stroke.altKey) return false;
  if (element.localName === "select") return walkOptions(element as HTMLSelectElement, stroke);
  if (matches(element, "input[type=radio]")) return walkRadios(element as HTMLInputElement, stroke);
  if (matches(element, "input:is([type=range], [type=number])")) return step(element as HTMLInputElement, stroke);
  return false;
}

function walkRadios(radio: HTMLInputElement, { key }: Stroke): boolean {
  const by = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[key];
  if (!by) return false;
  const group = [...(radio.getRootNode() as Document).querySelectorAll<HTMLElement>("input:enabled")].filter(
    (other) => inOneGroup(radio, other) && other.checkVisibility() && !isPrivate(other),
  );
  const next = group.at((group.indexOf(radio) + by) % group.length);
  if (next && next !== radio) {
    moveFocus(next);
    next.click();
  }
  return true;
}

function walkOptions(select: HTMLSelectElement, stroke: Stroke): boolean {
  const options = [...select.options].filter(
    (option) => option.selected || !(option.matches(":disabled, [hidden]") || isPrivate(option)),
  );
  const at = options.findIndex(({ selected }) => selected);
  const by = {
    ...{ ArrowUp: -1, ArrowLeft: -1, PageUp: -PAGE_OF_OPTIONS, Home: -Infinity },
    ...{ ArrowDown: 1, ArrowRight: 1, PageDown: PAGE_OF_OPTIONS, End: Infinity },
  }[stroke.key];
  if (!by && !types(stroke)) return false;
  const starts = ({ label }: HTMLOptionElement): boolean => label.toLowerCase().startsWith(stroke.key.toLowerCase());
  const next = by
    ? options[Math.max(0, Math.min(options.length - 1, at + by))]
    : (options.slice(at + 1).find(starts) ?? options.find(starts));
  if (next && !next.selected) {
    if (select.multiple && stroke.shiftKey) next.selected = true;
    else select.selectedIndex = next.index;
    announce(select);
  }
  return true;
}

function step(field: HTMLInputElement, { key }: Stroke): boolean {
  const range = field.type === "range";
  const span = Number(field.max || 100) - Number(field.min || 0);
  const size = field.step === "any" ? (range ? span / 100 : 1) : Number(field.step) || 1;
  const page = Math.max(1, Math.round(span / 10 / size));
  const all = Math.ceil(span / size);
  const ofRange = { ArrowRight: 1, ArrowLeft: -1, PageUp: page, PageDown: -page, Home: -all, End: all };
  const by = { ArrowUp: 1, ArrowDown: -1, ...(range && ofRange) }[key];
  if (!by) return false;
  if (field.readOnly && !range) return true;
  const before = field.value;
  if (field.step === "any") setValue(field, String(Number(before) + by * size));
  else field.stepUp(by);
  if (field.value !== before) announce(field);
  return true;
}
