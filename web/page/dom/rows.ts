// The row that tells a control from its like, and whether a row is still the one that it was.
import { oneLine, spacedText } from "./plain";
import { isField } from "./reach";
import { type Control, VALUED } from "./snapshot";

export const ROW = "tr, li, article, dialog, [role=row], [role=listitem], [role=dialog], [role=alertdialog]";
/** What comes and goes as a row is used. */
const PASSING = "output, [role=alert], [role=status], [role=tooltip], [role=listbox], [role=menu], [aria-live]";
const LETTER = /\p{L}/u;

export interface Row {
  /** Its texts in order, without messages and the values of fields. */
  parts: string[];
  /** Those that belong to no button. */
  prose: string[];
  /** How many of these come before its first field, or -1 if it has none. */
  lead: number;
  values: string;
  /** Whether it is the whole page, whose figures say nothing of one field. */
  page: boolean;
}

interface Place {
  box: Element;
  height: number;
  inRow: boolean;
  namesakes: number;
}

export class Rows {
  readonly textOf: (node: Element) => string = remembered(spacedText);
  readonly read: (box: Element) => Row = remembered((box) => this.#read(box));
  #places: Map<Control, Place> = new Map();
  #controls: Map<Element, Control>;
  #frames: Map<Element, Control> = new Map();
  readonly #originals: Map<Element, Element>;

  /**
   * A control's row is the one that the markup gives. For a control with namesakes it is at least
   * the largest box that holds none of them, and grows until it has text that belongs to no control.
   */
  constructor(controls: Map<Element, Control>, originals: Map<Element, Element>) {
    this.#controls = controls;
    this.#originals = originals;
    for (const control of controls.values()) if (!control.box) this.#frames.set(control.frame, control);
    const hasProse: (node: Node) => boolean = remembered((node: Node) =>
      node.nodeType === Node.TEXT_NODE
        ? oneLine(node.nodeValue) !== ""
        : !this.#frames.has(node as Element) && [...node.childNodes].some(hasProse),
    );
    for (const group of Map.groupBy(controls.values(), ({ role, name }) => `${role} ${name}`).values()) {
      const namesakes = group.length;
      const held: Map<Element, number> = new Map();
      for (const { copy } of namesakes > 1 ? group : []) {
        for (let box = copy.parentElement; box; box = box.parentElement) held.set(box, (held.get(box) ?? 0) + 1);
      }
      for (const control of group) {
        const row = control.copy.closest(ROW);
        let box: Element = control.copy;
        while (box.parentElement && (held.get(box.parentElement) === 1 || !(box === row || hasProse(box)))) {
          box = box.parentElement;
        }
        // A dialog's rows are told apart within it.
        if (row?.contains(box) && (namesakes === 1 || held.get(row) === 1 || !row.matches("dialog, [role$=dialog]"))) {
          box = row;
        }
        let height = 0;
        for (let part: Element | null = control.copy; part && part !== box; part = part.parentElement) height++;
        const inRow = !control.box && (namesakes > 1 || row !== null);
        this.#places.set(control, { box, height, inRow, namesakes });
      }
    }
  }

  placeOf(control: Control): Place {
    return this.#places.get(control) as Place;
  }

  #read(box: Element): Row {
    const row: Row = {
      parts: [],
      prose: [],
      lead: -1,
      values: "",
      page: this.#originals.get(box)?.localName === "body",
    };
    const visit = (copy: Element, inButton: boolean): void => {
      const control = this.#frames.get(copy) ?? this.#controls.get(copy);
      if (control && !control.box && VALUED.test(control.role)) {
        if (row.lead < 0) row.lead = row.prose.length;
        if (isField(control.element) && !control.secret) row.values += `${control.element.value}\n`;
        return;
      }
      if (copy !== box && copy.matches(PASSING) && !copy.contains(box) && !copy.querySelector("button, a, input"))
        return;
      const button = inButton || control?.role === "button";
      for (let child = copy.firstChild; child; child = child.nextSibling) {
        const text = oneLine(child.nodeValue);
        if (text) row.parts.push(text);
        if (text && !button) row.prose.push(text);
        if (child.nodeType === Node.ELEMENT_NODE) visit(child as Element, button);
      }
    };
    visit(box, false);
    return row;
  }
}

const compared: WeakMap<Row, WeakMap<Row, boolean[]>> = new WeakMap();

/** `alone` says that the control has no namesake that it could have become. */
export function isSameRow(before: Row, now: Row, alone: boolean): boolean {
  // A thousand controls may share one large row.
  if (!compared.has(before)) compared.set(before, new WeakMap());
  const known = compared.get(before) as WeakMap<Row, boolean[]>;
  if (!known.has(now)) known.set(now, [compare(before, now, false), compare(before, now, true)]);
  return (known.get(now) as boolean[])[Number(alone)];
}

function compare(before: Row, now: Row, alone: boolean): boolean {
  // Buttons come and go with the pointer.
  if (before.lead < 0 || now.lead < 0) return isEqual(before.prose, now.prose) && nests(before.parts, now.parts);
  // Typing brings messages, and changes the counts and totals that follow a field.
  const lead = before.prose.slice(0, before.lead);
  if (!isEqual(lead, now.prose.slice(0, now.lead))) return before.lead * now.lead > 0 && nests(before.parts, now.parts);
  const worded = ({ parts }: Row): string[] => parts.filter((part) => LETTER.test(part));
  if (!lead.some((part) => LETTER.test(part))) {
    return before.page ? nests(worded(before), worded(now)) : nests(before.parts, now.parts);
  }
  return alone || nests(worded(before), worded(now));
}

function isEqual(one: string[], other: string[]): boolean {
  return one.length === other.length && nests(one, other);
}

/** Whether one list is the other with some parts added. */
function nests(one: string[], other: string[]): boolean {
  const [short, long] = one.length < other.length ? [one, other] : [other, one];
  let found = 0;
  for (const part of long) if (part === short[found]) found++;
  return found === short.length;
}

function remembered<Key extends Node, Value>(compute: (node: Key) => Value): (node: Key) => Value {
  const known: Map<Key, Value> = new Map();
  return (node) => {
    if (!known.has(node)) known.set(node, compute(node));
    return known.get(node) as Value;
  };
}
