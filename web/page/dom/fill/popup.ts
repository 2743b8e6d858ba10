// The list that a combobox opens, and the options in it.
import { lineage } from "../input/hit";
import { pause } from "../input/pause";
import { hover } from "../input/pointer";
import { isDisabled } from "../outline";
import { isPrivate, matches } from "../reach";
import { named, namesOf, textsIn } from "./options";
import { until } from "./wait";

const LIST = "[role=listbox], [role=menu], [role=tree], [role=grid]";
const OPTION = "[role=option], [role=treeitem], [role^=menuitem]";
const REDRAW_MS = 150;
const SCROLLING_MS = 10_000;

export class Popup {
  /** The name of every option that was seen, for a refusal. */
  readonly seen: Set<string> = new Set();
  readonly #owner: HTMLElement;
  /** A list that was there before belongs to another control, unless this one names it. */
  readonly #others: Set<HTMLElement>;

  constructor(owner: HTMLElement) {
    this.#owner = owner;
    this.#others = new Set(this.#lists());
  }

  #lists(): HTMLElement[] {
    const roots = new Set([this.#owner.ownerDocument, this.#owner.getRootNode() as Document]);
    return [...roots].flatMap((root) => [...root.querySelectorAll<HTMLElement>(`${LIST}, ul`)]).filter(isList);
  }

  #boxes(): HTMLElement[] {
    const owner = this.#owner;
    if (owner.role === "listbox") return [owner];
    const ids = [owner, owner.parentElement?.closest("[role=combobox]")].flatMap((part) =>
      ["aria-controls", "aria-owns"].flatMap((name) => part?.getAttribute(name)?.split(/\s+/) ?? []),
    );
    const controlled = ids
      .flatMap((id) => (owner.getRootNode() as Document).getElementById(id) ?? [])
      .flatMap((list) => {
        // A virtual list may tell screen readers of a few options in a box of no size, and draw them beside it.
        const stand = list.checkVisibility() && !isDrawn(list) && list.querySelector(OPTION);
        return (stand && list.parentElement) || list;
      });
    const shown = controlled.filter((box) => isDrawn(box) && !box.contains(owner));
    return shown.length > 0 ? shown : this.#lists().filter((list) => !this.#others.has(list));
  }

  get open(): boolean {
    return this.#owner.ariaExpanded !== "false" && this.#boxes().length > 0;
  }

  get multiple(): boolean {
    return this.#boxes().some((box) => box.ariaMultiSelectable === "true");
  }

  /** Those that are drawn now and can be chosen. */
  options(): HTMLElement[] {
    return this.#boxes()
      .flatMap((box) => {
        const marked = [...box.querySelectorAll<HTMLElement>(OPTION)];
        if (marked.some(isDrawn)) return marked;
        return marked.length > 0 ? rowsIn(box) : [...box.querySelectorAll<HTMLElement>("li, [role=row]")];
      })
      .filter((option) => isDrawn(option) && !isPrivate(option) && !isDisabled(option));
  }

  shown(wanted: string): HTMLElement | undefined {
    return named(this.options(), wanted, (option) => {
      const names = namesOf(option);
      this.seen.add(names[0]);
      return names;
    });
  }

  /** Looks through the whole list, of which only a part may be drawn at a time. */
  async find(wanted: string): Promise<HTMLElement | undefined> {
    const deadline = performance.now() + SCROLLING_MS;
    let found = this.shown(wanted);
    const box = found ? undefined : this.#scroller();
    for (let top = 0; box && !found && performance.now() < deadline; top = box.scrollTop + box.clientHeight) {
      const [before, from] = [box.textContent, box.scrollTop];
      box.scrollTo({ top, behavior: "instant" });
      if (top > 0 && box.scrollTop <= from) break;
      // The browser's own event waits for a frame, and a tab in the background draws none.
      box.dispatchEvent(new Event("scroll"));
      await until(() => box.textContent !== before, REDRAW_MS);
      found = this.shown(wanted);
    }
    if (box && !found) {
      box.scrollTo({ top: 0, behavior: "instant" });
      box.dispatchEvent(new Event("scroll"));
      await pause();
    }
    return found;
  }

  /** The box that scrolls, if it has room for options that are not drawn. */
  #scroller(): HTMLElement | undefined {
    const options = this.options();
    if (options.length === 0) return;
    const box = (lineage(options[0]) as HTMLElement[]).find(
      (box) => box.scrollHeight > box.clientHeight + 1 && /auto|scroll|hidden/.test(getComputedStyle(box).overflowY),
    );
    if (!box || (box !== this.#owner && box.contains(this.#owner))) return;
    const drawn = options.reduce((sum, option) => sum + option.offsetHeight, 0);
    return drawn < box.scrollHeight - 2 * options[0].offsetHeight ? box : undefined;
  }

  async isSelected(option: HTMLElement): Promise<boolean> {
    const marked = option.closest("[aria-selected], [aria-checked]");
    if (marked || matches(option, OPTION)) return (marked?.ariaChecked ?? marked?.ariaSelected) === "true";
    // A row with no role has its state on the option that stands for it while it is under the pointer.
    await hover(option);
    await pause();
    const id = this.#owner.getAttribute("aria-activedescendant") ?? "";
    return (this.#owner.getRootNode() as Document).getElementById(id)?.ariaSelected === "true";
  }
}

/** One with no role is told from other lists by floating over the page, with rows that ask for a click. */
function isList(list: HTMLElement): boolean {
  if (!isDrawn(list)) return false;
  if (matches(list, LIST)) return true;
  const floats = (box: Element): boolean => /absolute|fixed/.test(getComputedStyle(box).position);
  const clickable = (part: Element | null): boolean => part !== null && getComputedStyle(part).cursor === "pointer";
  return lineage(list).slice(0, 3).some(floats) && ["li", "li > *"].some((row) => clickable(list.querySelector(row)));
}

function isDrawn(element: HTMLElement): boolean {
  // Not the size on screen, which is nothing at the start of an animation.
  return element.checkVisibility({ visibilityProperty: true }) && element.offsetWidth > 0 && element.offsetHeight > 0;
}

/** The rows of a list that has no roles: the boxes that hold one line of text. */
function rowsIn(box: HTMLElement): HTMLElement[] {
  return ([...box.children] as HTMLElement[]).flatMap((child) => {
    if (matches(child, LIST)) return [];
    const text = textsIn(child).join("").trim();
    if (!text) return [];
    const holdsText = [...child.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.nodeValue?.trim());
    const inner = holdsText ? [] : rowsIn(child);
    return inner.length > 0 && getComputedStyle(inner[0]).display !== "inline" ? inner : child;
  });
}
