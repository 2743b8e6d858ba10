import type { Hunk } from "../../sdk/types.gen";

/** The lines `from` up to `to` of the base, and what replaces them. */
interface Edit {
  from: number;
  to: number;
  lines: string[];
}

/** One side of a conflict: its text, and the runtime's hunks from the base to it. */
export interface Side {
  text: string;
  hunks: Hunk[];
}

const [MINE, AGENTS] = ["<<<<<<< mine", ">>>>>>> agent"];

export function linesOf(text: string): string[] {
  return text ? text.replace(/\n$/, "").split("\n") : [];
}

function editsOf(hunks: Hunk[]): Edit[] {
  const edits: Edit[] = [];
  for (const hunk of hunks) {
    let at = hunk.oldLines === 0 ? hunk.oldStart : hunk.oldStart - 1;
    let edit: Edit | undefined;
    for (const line of hunk.lines) {
      if (line[0] === " ") {
        edit = undefined;
        at++;
        continue;
      }
      if (!edit) {
        edit = { from: at, to: at, lines: [] };
        edits.push(edit);
      }
      if (line[0] === "-") edit.to = ++at;
      else edit.lines.push(line.slice(1));
    }
  }
  return edits;
}

function applied(base: string[], edits: Edit[], from: number, to: number): string[] {
  const kept = (index: number): string[] => base.slice(edits[index - 1]?.to ?? from, edits[index]?.from ?? to);
  return [...edits.flatMap(({ lines }, index) => [...kept(index), ...lines]), ...kept(edits.length)];
}

/** Hunks that do not lead to their side's text are not relied on: the whole text counts as replaced. */
function checkedEdits(base: string[], { text, hunks }: Side): Edit[] {
  const [edits, lines] = [editsOf(hunks), linesOf(text)];
  const fits = applied(base, edits, 0, base.length).join("\n") === lines.join("\n");
  return fits ? edits : [{ from: 0, to: base.length, lines }];
}

/** The text to merge by hand: every edit of both sides, with markers where they meet and differ. */
export function withMarkers(baseText: string, disk: Side, staged: Side): string {
  const base = linesOf(baseText);
  const edits = [disk, staged].flatMap((side) => checkedEdits(base, side).map((edit) => ({ ...edit, side })));
  const groups: { from: number; to: number; edits: typeof edits }[] = [];
  for (const edit of edits.sort((a, b) => a.from - b.from)) {
    const last = groups.at(-1);
    if (last && edit.from <= last.to) {
      last.to = Math.max(last.to, edit.to);
      last.edits.push(edit);
    } else groups.push({ from: edit.from, to: edit.to, edits: [edit] });
  }
  const merged = groups.map(({ from, to, edits }) => {
    const by = (side: Side): Edit[] => edits.filter((edit) => edit.side === side);
    const [mine, agents] = [applied(base, by(disk), from, to), applied(base, by(staged), from, to)];
    if (by(disk).length === 0) return { from, to, lines: agents };
    if (by(staged).length === 0 || JSON.stringify(mine) === JSON.stringify(agents)) return { from, to, lines: mine };
    return { from, to, lines: [MINE, ...mine, "=======", ...agents, AGENTS] };
  });
  const ended = (ends(disk.text) === ends(baseText) ? staged : disk).text;
  return applied(base, merged, 0, base.length).join("\n") + (ends(ended) ? "\n" : "");
}

function ends(text: string): boolean {
  return text.endsWith("\n");
}

export function hasMarkers(text: string): boolean {
  return linesOf(text).some((line) => line === MINE || line === AGENTS);
}
