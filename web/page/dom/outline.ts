// The page as a tree of roles and names.
import { getRole } from "dom-accessibility-api";
import { isField } from "./reach";
import type { Target } from "./refs";
import { isEditor, oneLine, type Snapshot } from "./snapshot";

const GROUPS =
  /^(alert|alertdialog|article|banner|complementary|contentinfo|dialog|form|grid|group|list|listitem|main|menu|menubar|navigation|radiogroup|row|search|status|table|tablist|tabpanel|toolbar|tree)$/;
const LISTED_OPTIONS = 30;

export function quote(text: string, limit: number = 120): string {
  return JSON.stringify(text.length > limit ? `${text.slice(0, limit).toWellFormed()}…` : text);
}

/** The options of a select that are neither hidden nor private. */
export function optionsOf({ copy }: Target, snapshot: Snapshot): HTMLOptionElement[] {
  return Array.from(copy.querySelectorAll("option"), (option) => snapshot.originals.get(option) as HTMLOptionElement);
}

export function isToggle(element: Element): element is HTMLInputElement {
  return element.matches("input:is([type=checkbox], [type=radio])");
}

export function isDisabled(element: Element): boolean {
  return element.matches(":disabled") || element.closest("[aria-disabled=true]") !== null;
}

/** One line with a control's role, name, state and ref. */
export function lineOf(target: Target, snapshot: Snapshot): string {
  const { element, copy, role, name, ref } = target;
  const parts = [role, name && quote(name)];
  if (target.secret) return [...parts, "(secret: only the user can fill it)"].filter(Boolean).join(" ");
  if (isToggle(element)) parts.push(element.checked ? "checked" : "unchecked");
  else if (copy.localName === "select") {
    const options = optionsOf(target, snapshot);
    const labels = (some: HTMLOptionElement[]): string => some.map(({ label }) => quote(label)).join(",");
    parts.push(`value=${labels(options.filter(({ selected }) => selected)) || '""'}`);
    parts.push(`options=${labels(options.slice(0, LISTED_OPTIONS))}`);
    if (options.length > LISTED_OPTIONS) parts.push(`and ${options.length - LISTED_OPTIONS} more`);
  } else if (isField(element) && role !== "button") {
    if (!/^text/.test(element.type)) parts.push(`type=${element.type}`);
    parts.push(element.value && `value=${quote(element.value, 10_000)}`);
  } else if (isEditor(element)) parts.push(`value=${quote(oneLine(copy.textContent), 10_000)}`);
  for (const state of ["checked", "selected", "expanded", "pressed", "invalid", "valuenow"]) {
    const value = element.getAttribute(`aria-${state}`);
    if (value) parts.push(`${state}=${oneLine(value)}`);
  }
  if (element.matches(":required")) parts.push("required");
  if (element.hasAttribute("readonly")) parts.push("readonly");
  if (isDisabled(element)) parts.push("disabled");
  return [...parts, `ref=${ref}`].filter(Boolean).join(" ");
}

export function outline(snapshot: Snapshot, targets: Map<Element, Target>): string {
  const lines: string[] = [];
  let text = "";
  const flush = (indent: string): void => {
    if (oneLine(text)) lines.push(`${indent}- ${quote(oneLine(text), 200)}`);
    text = "";
  };
  // `said` holds inside an element whose line has already given its text.
  const visit = (node: Node, indent: string, said: boolean): void => {
    if (node.nodeType === Node.TEXT_NODE) {
      if (!said) text += (node as Text).data;
      return;
    }
    const copy = node as HTMLElement;
    const target = targets.get(copy);
    const role = getRole(copy) ?? "";
    const named = role === "heading" || (role === "img" && !said);
    const line = target
      ? lineOf(target, snapshot)
      : (named || GROUPS.test(role)) && `${role} ${quote(groupName(snapshot, copy, named))}`.replace(/ ""$/, "");
    if (line) {
      flush(indent);
      lines.push(`${indent}- ${line}`);
    }
    const inner = line ? `${indent}  ` : indent;
    const whole = target && (copy.localName === "select" || isEditor(target.element) || isWholeName(target));
    const gap = copy.matches("span, b, i, em, strong, code") ? "" : " ";
    text += gap;
    for (const child of copy.childNodes) visit(child, inner, said || named || Boolean(whole));
    text += gap;
    if (line) flush(inner);
  };
  visit(snapshot.root, "", false);
  flush("");
  return lines.join("\n");
}

/** A row's name would repeat all of its cells. */
function groupName(snapshot: Snapshot, copy: Element, fromContent: boolean): string {
  return fromContent || copy.matches("[aria-label], [aria-labelledby]") ? snapshot.nameOf(copy) : "";
}

/** Whether a control's line shows all of its text. */
export function isWholeName({ copy, name }: Target): boolean {
  const bare = (text: string): string => text.replace(/\s/g, "");
  return name.length <= 120 && bare(name).includes(bare(copy.textContent));
}
