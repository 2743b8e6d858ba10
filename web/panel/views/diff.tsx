import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Hunk } from "../../sdk/types.gen";
import { count, visible } from "../words";
import { LongText } from "./fields";

/** How many lines are drawn at first, and with each "Show more". */
export const DIFF_PAGE = 300;

const KINDS: Record<string, string> = { "+": "added", "-": "removed", "\\": "remark" };

/** Lines longer than this are cut, and get no mark. */
const LINE_LIMIT = 1000;

/** Pairs each removed line with the line that replaces it, where a run of them is replaced by as many. */
function counterparts(lines: string[]): Map<number, string> {
  const pairs = new Map<number, string>();
  const signs = lines.map((line) => line.charAt(0) || " ").join("");
  for (const { index, 0: run } of signs.matchAll(/-+\+*/g)) {
    const size = run.indexOf("+");
    if (size * 2 !== run.length) continue;
    for (let at = index; at < index + size; at++) pairs.set(at, lines[at + size] ?? "").set(at + size, lines[at] ?? "");
  }
  return pairs;
}

/** A line, with the words marked that lie between what it shares with its counterpart at both ends. */
function Line({ line, other }: { line: string; other: string | undefined }): JSX.Element | string {
  if (!other || line.length > LINE_LIMIT || other.length > LINE_LIMIT)
    return <LongText text={line.slice(1)} limit={LINE_LIMIT} />;
  const split = (text: string): string[] => text.slice(1).match(/[\p{L}\p{M}\p{N}_]+|./gsu) ?? [];
  const [words, others] = [split(line), split(other)];
  const shortest = Math.min(words.length, others.length);
  let [head, tail] = [0, 0];
  while (head < shortest && words[head] === others[head]) head++;
  while (head + tail < shortest && words.at(-1 - tail) === others.at(-1 - tail)) tail++;
  const part = (from: number, to?: number): string => visible(words.slice(from, to).join(""));
  const end = words.length - tail;
  return head + tail === 0 ? (
    part(0)
  ) : (
    <>
      {part(0, head)}
      <mark>{part(head, end)}</mark>
      {part(end)}
    </>
  );
}

function HunkRows({ hunk, limit, head }: { hunk: Hunk; limit: number; head: ComponentChildren }): JSX.Element {
  let [before, after] = [hunk.oldStart, hunk.newStart];
  const lines = hunk.lines.slice(0, limit);
  const pairs = counterparts(lines);
  return (
    <tbody>
      {head && (
        <tr class="hunk">
          <td colSpan={4}>{head}</td>
        </tr>
      )}
      {lines.map((line, index) => {
        const sign = line.charAt(0);
        return (
          <tr key={index} class={KINDS[sign]}>
            <td class="line-number">{(sign === " " || sign === "-") && before++}</td>
            <td class="line-number">{(sign === " " || sign === "+") && after++}</td>
            <td class="sign">{sign}</td>
            <td class="code">
              <Line line={line} other={pairs.get(index)} />
            </td>
          </tr>
        );
      })}
    </tbody>
  );
}

interface DiffProps {
  path: string;
  hunks: Hunk[];
  /** Draws a row above a hunk. */
  head?: (hunk: Hunk, index: number) => JSX.Element;
}

export function Diff({ path, hunks, head }: DiffProps): JSX.Element {
  const [limit, setLimit] = useState(DIFF_PAGE);
  let total = 0;
  const drawn = hunks.map((hunk, index) => {
    const room = limit - total;
    total += hunk.lines.length;
    return room > 0 && <HunkRows key={index} hunk={hunk} limit={room} head={head?.(hunk, index)} />;
  });
  return (
    <div class="diff">
      <table aria-label={`Diff of ${path}`}>{drawn}</table>
      {total > limit && (
        <button type="button" class="button quiet wide" onClick={() => setLimit(limit + DIFF_PAGE)}>
          Show more · {count(total - limit, "line")} left
        </button>
      )}
    </div>
  );
}
