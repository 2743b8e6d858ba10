// Changes the dependencies in a package.json, and leaves the rest of its text as it is.
import { type Node, parseTree } from "jsonc-parser";

const keyOf = (property: Node): string => property.children?.[0].value;

/** Lists a package in one section, in order of name, or without a range takes it out. */
export function withRange(text: string, section: string, name: string, range: string | undefined): string {
  const root = parseTree(text.replace(/^\uFEFF/, " ")) as Node;
  const [first] = root.children ?? [];
  const [key, value] = first?.children ?? [];
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const outer = first ? text.slice(root.offset + 1, first.offset) : `${newline}  `;
  const inner = outer + (/\n([ \t]*)$/.exec(outer)?.[1] ?? "");
  const colon = first ? text.slice(key.offset + key.length, value.offset) : ": ";
  const added = JSON.stringify(name) + colon + JSON.stringify(range);
  const source = ({ offset, length }: Node): string => text.slice(offset, offset + length);
  const replace = ({ offset, length }: Node, by: string): string =>
    text.slice(0, offset) + by + text.slice(offset + length);

  const ranges = root.children?.findLast((property) => keyOf(property) === section)?.children?.[1];
  const properties = (ranges?.type === "object" && ranges.children) || [];
  if (!ranges || properties.length === 0) {
    if (range === undefined) return text;
    const whole = `{${inner}${added}${outer}}`;
    if (ranges) return replace(ranges, whole);
    const last = root.children?.at(-1);
    const property = outer + JSON.stringify(section) + colon + whole;
    return last ? replace(last, `${source(last)},${property}`) : replace(root, `{${property}${newline}}`);
  }

  const present = properties.findLastIndex((property) => keyOf(property) === name);
  if (present >= 0 && range !== undefined)
    return replace(properties[present].children?.[1] as Node, JSON.stringify(range));
  const end = (property: Node): number => property.offset + property.length;
  if (range === undefined) {
    if (present < 0) return text;
    if (properties.length === 1) return replace(ranges, "{}");
    const [before, own, after] = [properties[present - 1], properties[present], properties[present + 1]];
    return after
      ? text.slice(0, own.offset) + text.slice(after.offset)
      : text.slice(0, end(before)) + text.slice(end(own));
  }
  const separator = properties[1]
    ? text.slice(end(properties[0]), properties[1].offset)
    : `,${text.slice(ranges.offset + 1, properties[0].offset)}`;
  const next = properties.find((property) => keyOf(property).localeCompare(name, "en") > 0);
  const last = properties[properties.length - 1];
  return next ? replace(next, added + separator + source(next)) : replace(last, source(last) + separator + added);
}
