import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Hunk } from "../../../sdk/types.gen";
import { plural, t } from "../../i18n/language";
import { visible } from "../../i18n/words";
import { LongText } from "../../kit/fields";

/** How many lines are drawn at first, and with each "Show more". */
export const DIFF_PAGE = 300;

const KINDS: Record<string, string> = { "+": "added", "-": "removed", "\\": "remark" };

/** Lines longer than this are cut, and get no mark. */
export const LINE_LIMIT = 1000;

/** Pairs each removed line with the line that replaces it, where a run of them is replaced by as many. */
export function counterparts(lines: string[]): Map<number, string> {
  const pairs = new Map<number, string>();
  const signs = lines.map((line) => line.charAt(0) || " ").join("");
  for (const { index, 0: run } of signs.matchAll(/-+\+*/g)) {
    const size = run.indexOf("+");
    if (size * 2 !== run.length) continue;
    for (let at = index; at < index + size; at++) pairs.set(at, lines[at + size] ?? "").set(at + size, lines[at] ?? "");
  }
  return pairs;
}

/** Where in a line's text the words lie that are between what it shares with its counterpart at both ends. */
export function changedWords(line: string, other: string | undefined): [from: number, to: number] | undefined {
  if (!other || line.length > LINE_LIMIT || other.length > LINE_LIMIT) return undefined;
  const split = (text: string): string[] => text.slice(1).match(/[\p{L}\p{M}\p{N}_]+|./gsu) ?? [];
  const [words, others] = [split(line), split(other)];
  const shortest = Math.min(words.length, others.length);
  let [head, tail] = [0, 0];
  while (head < shortest && words[head] === others[head]) head++;
  while (head + tail < shortest && words.at(-1 - tail) === others.at(-1 - tail)) tail++;
  const offset = (word: number): number => words.slice(0, word).join("").length;
  return head + tail === 0 ? undefined : [offset(head), offset(words.length - tail)];
}

function Line({ line, other }: { line: string; other: string | undefined }): JSX.Element {
  const [text, changed] = [line.slice(1), changedWords(line, other)];
  if (!changed) return <LongText text={text} limit={LINE_LIMIT} />;
  return (
    <>
      {visible(text.slice(0, changed[0]))}
      <mark>{visible(text.slice(...changed))}</mark>
      {visible(text.slice(changed[1]))}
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
      <table aria-label={t("Diff of {path}", { path })}>{drawn}</table>
      {total > limit && (
        <button type="button" class="button quiet wide" onClick={() => setLimit(limit + DIFF_PAGE)}>
          {plural(total - limit, "Show more · {n} line left", "Show more · {n} lines left")}
        </button>
      )}
    </div>
  );
}
