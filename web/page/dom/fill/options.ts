// Finds a choice by the name that a person reads on it.
import { quote } from "../outline";
import { watchPasswords } from "../passwords";
import { isPrivate, matches } from "../reach";
import { Refusal } from "../refusal";
import { oneLine } from "../snapshot";

const LISTED_NAMES = 300;

export function unfit(message: string, hint: string): Refusal {
  return new Refusal("invalid_arguments", message, hint);
}

export function noOption(wanted: string, names: Iterable<string>): Refusal {
  const listed = listOf(names);
  return unfit(
    `There is no option ${quote(wanted)} to choose.`,
    listed ? `Give one of: ${listed}.` : "It offers none.",
  );
}

export function listOf(names: Iterable<string>): string {
  const all = [...new Set(names)].filter(Boolean);
  const more = all.length > LISTED_NAMES ? [`and ${all.length - LISTED_NAMES} more`] : [];
  return [...all.slice(0, LISTED_NAMES).map((name) => quote(name)), ...more].join(", ");
}

/** A control that takes several values is given one on each line. */
export function linesOf(value: string): string[] {
  return value.split(/\r?\n/).filter((line) => line.trim());
}

/** The texts that are drawn in an element, without what is private. */
export function textsIn(node: Node): string[] {
  if (node.nodeType === Node.TEXT_NODE) return [watchPasswords().hideIn((node as Text).data)];
  if (node.nodeType !== Node.ELEMENT_NODE) return [];
  const element = node as HTMLElement;
  const { display } = getComputedStyle(element);
  if (display === "none" || isPrivate(element) || matches(element, "[aria-hidden=true], style, textarea")) return [];
  const assigned = element.localName === "slot" ? (element as HTMLSlotElement).assignedNodes() : [];
  const texts = [...(assigned.length > 0 ? assigned : (element.shadowRoot ?? element).childNodes)].flatMap(textsIn);
  return /^(inline|contents)$/.test(display) ? texts : ["\n", ...texts, "\n"];
}

/** What an element may be called, the fullest first: an option may have a description below its name. */
export function namesOf(element: HTMLElement): string[] {
  const labels = [...((element as HTMLInputElement).labels ?? [])];
  const scope = element.getRootNode() as Document;
  const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const [own, ...others] = [element, ...labels, ...ids.flatMap((id) => scope.getElementById(id) ?? [])].map((part) =>
    textsIn(part).join(""),
  );
  const firstLine = linesOf(own)[0];
  return [own, element.ariaLabel, ...others, firstLine, element.title].map(oneLine).filter(Boolean);
}

/** The first with exactly this name, or else with this name in another case, or else known by it in another way. */
export function named<Option>(
  options: Option[],
  wanted: string,
  names: (option: Option) => string[],
): Option | undefined {
  const known = options.map(names);
  const name = oneLine(wanted);
  const alike = (other: string = ""): boolean => oneLine(other).toLowerCase() === name.toLowerCase();
  const tests: ((all: string[]) => boolean)[] = [
    ([first]) => first === name,
    (all) => all.includes(name),
    ([first]) => alike(first),
    (all) => all.some(alike),
  ];
  return options[tests.map((test) => known.findIndex(test)).find((index) => index >= 0) ?? -1];
}
