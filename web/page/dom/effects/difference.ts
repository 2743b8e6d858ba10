// What differs between two outlines of a page, in few words.

const MAX_LINES = 60;
const MAX_CHARS = 4000;
const MAX_GONE = 5;
const MAX_QUOTED = 200;
const QUOTED = /"(?:[^"\\]|\\.)*"/g;
/** A line's role and name. */
const NAMED = /^(?:\w+ )?"(?:[^"\\]|\\.)*"|^\S+/;
/** The groups that give a meaning to what appears in them. */
const TELLING = /^(row|cell|alert|status|combobox)\b/;

interface Line {
  text: string;
  depth: number;
  parent: Line | undefined;
  ref: string | undefined;
}

function parse(outline: string): Line[] {
  const lines: Line[] = [];
  for (const row of outline.split("\n").filter(Boolean)) {
    const depth = row.length - row.trimStart().length;
    const text = row.trimStart().replace(/^- /, "");
    let parent = lines.at(-1);
    while (parent && parent.depth >= depth) parent = parent.parent;
    lines.push({ text, depth, parent, ref: /\bref=([\w-]+)/.exec(text.replace(QUOTED, ""))?.[1] });
  }
  return lines;
}

/** The lines for which `others` has no equal left. */
function without(lines: Line[], others: Line[]): Line[] {
  const left = Map.groupBy(others, ({ text }) => text);
  return lines.filter(({ text }) => !left.get(text)?.pop());
}

/** A line such as "list" says nothing without what it holds. */
function isBare({ text }: Line): boolean {
  return /^\w+$/.test(text);
}

/** A line whose long texts are cut, so that its state and ref are kept. */
export function brief(line: string, limit: number = MAX_QUOTED): string {
  return line.replace(QUOTED, (text) =>
    text.length > limit + 2 ? `${text.slice(0, limit).toWellFormed().replace(/\\+$/, "")}…"` : text,
  );
}

export interface Known {
  /** The refs whose lines the answer has given already, or need not give. */
  told: Set<string>;
  /** For each element that is still there, its ref before by its ref now. */
  earlier: Map<string, string>;
}

/** Lines of an answer. There are none if the outlines are alike. */
export interface Difference {
  present: string[];
  gone: string[];
}

export function difference(before: string, after: string, { told, earlier }: Known): Difference {
  const [was, now] = [parse(before), parse(after)];
  let [head, tail] = [0, 0];
  const most = Math.min(was.length, now.length);
  while (head < most && was[head].text === now[head].text) head++;
  while (head + tail < most && was.at(-1 - tail)?.text === now.at(-1 - tail)?.text) tail++;
  const [old, young] = [was.slice(head, was.length - tail), now.slice(head, now.length - tail)];
  const [added, removed] = [without(young, old), without(old, young)];

  const kept = new Set(earlier.values());
  const oldTexts = new Map(removed.map(({ ref, text }) => [ref, text]));
  const untold = added.filter(({ ref }) => !told.has(ref ?? ""));
  const changed = untold.filter(({ ref }) => earlier.has(ref ?? ""));
  const appeared = untold.filter((line) => !isBare(line) && !earlier.has(line.ref ?? ""));
  const gone = removed.filter((line) => !isBare(line) && !kept.has(line.ref ?? ""));
  const parts = [
    ...listed("Appeared:", inPlace(appeared, now, new Set(added.map(({ text }) => text)))),
    ...listed(
      "Changed:",
      changed.map(({ text, ref }) => `- ${withoutSameOptions(text, oldTexts.get(earlier.get(ref ?? "")))}`),
    ),
  ];
  const stayed = (lines: Line[], left: Line[]): Line[] => [...new Set(lines).difference(new Set(left))];
  const [first, second] = [stayed(old, removed), stayed(young, added)].map((lines) => lines.filter((l) => !isBare(l)));
  // Equal texts cannot be told apart, so next to other changes only the order of controls is sure.
  const sure = (lines: Line[]): string[] =>
    lines.filter(({ ref }) => ref || appeared.length + gone.length === 0).map(({ text }) => text);
  if (sure(first).join("\n") !== sure(second).join("\n")) {
    parts.push(...listed("In a new order:", inPlace(second, now, new Set())));
  }
  return { present: parts, gone: gone.length > 0 ? [`Gone: ${namesOf(gone)}.`] : [] };
}

function namesOf(lines: Line[]): string {
  const names = lines.slice(0, MAX_GONE).map(({ text }) => brief(NAMED.exec(text)?.[0] ?? "", 40));
  return names.join(", ") + (lines.length > MAX_GONE ? ` and ${lines.length - MAX_GONE} more` : "");
}

/** A select's options are repeated only if they are news. */
export function withoutSameOptions(line: string, earlier: string | undefined): string {
  const [options] = / options=(?:"(?:[^"\\]|\\.)*",?)+(?: and \d+ more)?/.exec(line) ?? [];
  return options && earlier?.includes(`${options} `) ? line.replace(options, "") : line;
}

/** Indents lines under the new groups that hold them. A row is given whole, so that its cells keep their columns. */
function inPlace(lines: Line[], all: Line[], fresh: Set<string>): string[] {
  const shown = new Set(lines);
  const isRow = (line: Line | undefined): boolean => /^row\b/.test(line?.text ?? "");
  for (const line of lines) {
    for (let group = line.parent; group && !shown.has(group); group = group.parent) {
      if (!TELLING.test(group.text) && !(isBare(group) && fresh.has(group.text))) break;
      shown.add(group);
    }
  }
  const indents: Map<Line | undefined, string> = new Map();
  const whole: Set<Line | undefined> = new Set();
  return all.flatMap((line) => {
    const indent = indents.get(line.parent) ?? "";
    const inRow = whole.has(line.parent);
    const show = inRow || shown.has(line);
    if (inRow || (show && isRow(line))) whole.add(line);
    indents.set(line, show ? `${indent}  ` : indent);
    return show ? [`${indent}- ${line.text}`] : [];
  });
}

function listed(title: string, lines: string[]): string[] {
  let room = MAX_CHARS;
  const fitting = lines
    .slice(0, MAX_LINES)
    .map((line) => brief(line))
    .filter(({ length }) => {
      room -= length;
      return room >= 0;
    });
  const rest = lines.length - fitting.length;
  return lines.length === 0 ? [] : [title, ...fitting, ...(rest > 0 ? [`And ${rest} more lines: use page_read.`] : [])];
}
