// Refs name an element together with what it meant when it was read. Frameworks reuse
// elements for other rows and routes, so being the same element is not enough.
import { type Control, oneLine, spacedText } from "./snapshot";

const ROW = "tr, li, article, dialog, [role=row], [role=listitem], [role=dialog], [role=alertdialog]";

const PER_LETTER = 90_000;

export interface Target extends Control {
  ref: string;
  /** The text of its row, which tells it from its like. */
  row: string;
}

interface Issued {
  ref: string;
  meaning: string[];
}

export class Refs {
  /** Each document counts on from a place of its own, so that a ref of another load or tab finds nothing. */
  #count: number = crypto.getRandomValues(new Uint32Array(1))[0] % (26 * PER_LETTER);
  #issued: WeakMap<Element, Issued> = new WeakMap();

  /** An element keeps its ref for as long as it keeps its meaning. */
  assign(controls: Map<Element, Control>): Map<Element, Target> {
    const targets: Map<Element, Target> = new Map();
    const rows = rowsOf(controls);
    for (const [copy, control] of controls) {
      const { element, role, name, heading } = control;
      const row = rows.get(control) ?? "";
      const meaning = [
        location.href,
        element.ownerDocument.URL,
        role,
        name,
        copy.getAttribute("href") ?? "",
        heading,
        row,
      ];
      let issued = this.#issued.get(element);
      if (!issued?.meaning.every((part, index) => part === meaning[index])) {
        issued = { ref: spell(++this.#count), meaning };
        this.#issued.set(element, issued);
      }
      targets.set(copy, { ...control, ref: issued.ref, row });
    }
    return targets;
  }
}

/** A letter and five digits. The letter joins the "=" before it in one token, and the digits take two. */
function spell(count: number): string {
  return String.fromCharCode(97 + (Math.floor(count / PER_LETTER) % 26)) + (10_000 + (count % PER_LETTER));
}

/**
 * A control's row is the one that the markup gives. For a control with namesakes it is at least
 * the largest box that holds none of them, and grows until it has text that belongs to no control.
 */
function rowsOf(controls: Map<Element, Control>): Map<Control, string> {
  const rows: Map<Control, string> = new Map();
  const textOf = remembered(spacedText);
  const hasProse: (node: Node) => boolean = remembered((node) =>
    node.nodeType === Node.TEXT_NODE
      ? oneLine(node.nodeValue) !== ""
      : !controls.has(node as Element) && [...node.childNodes].some(hasProse),
  );
  for (const namesakes of Map.groupBy(controls.values(), ({ role, name }) => `${role} ${name}`).values()) {
    const held: Map<Element, number> = new Map();
    for (const { copy } of namesakes.length > 1 ? namesakes : []) {
      for (let box = copy.parentElement; box; box = box.parentElement) held.set(box, (held.get(box) ?? 0) + 1);
    }
    for (const control of namesakes) {
      let row = control.copy.closest(ROW);
      if (namesakes.length > 1) {
        let box: Element = control.copy;
        while (box.parentElement && (held.get(box.parentElement) === 1 || !(box === row || hasProse(box)))) {
          box = box.parentElement;
        }
        if (!row?.contains(box)) row = box;
      }
      if (row) rows.set(control, textOf(row));
    }
  }
  return rows;
}

function remembered<Value>(compute: (node: Node) => Value): (node: Node) => Value {
  const known: Map<Node, Value> = new Map();
  return (node) => {
    if (!known.has(node)) known.set(node, compute(node));
    return known.get(node) as Value;
  };
}
