import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { visible } from "../../ui/i18n/words";
import { LongText } from "../../ui/kit/fields";
import { changedWords, counterparts, LINE_LIMIT } from "../../ui/review/views/diff";
import type { Sides, Text } from "./sides";

/** How many rows are drawn at a time, as they come near the window. */
const BATCH = 100;
const ROW_HEIGHT = 20;

/** A line with its sign, and its number on the sides that have it. */
interface Line {
  signed: string;
  before?: number;
  after?: number;
  counterpart?: string;
}

type Row = (Line | undefined)[];

/** Numbers the lines. Side by side, each run of removed lines stands beside the lines that replace it. */
function arrange(lines: string[], before: number, after: number, split: boolean): Row[] {
  const pairs = counterparts(lines);
  const rows: Row[] = [];
  let unpaired = 0;
  lines.forEach((signed, index) => {
    const line: Line = { signed, counterpart: pairs.get(index) };
    if (signed[0] !== "+") line.before = before++;
    if (signed[0] !== "-") line.after = after++;
    if (!split) rows.push([line]);
    else if (signed[0] === "-") rows.push([line, undefined]);
    else if (signed[0] === "+") rows[unpaired] = [rows[unpaired++]?.[0], line];
    else unpaired = rows.push([line, line]);
  });
  return rows;
}

/** The characters always come from the line itself. The side lends its colours only if it has that very line. */
function paint({ signed, counterpart }: Line, side: Text | undefined, at: number): ComponentChildren {
  const text = signed.slice(1);
  if (text.length > LINE_LIMIT) return <LongText text={text} limit={LINE_LIMIT} />;
  const tokens = (side?.lines[at] === text && side.tokens[at]) || [[text.length, ""] as const];
  const within = (from: number, to: number): ComponentChildren => {
    let end = 0;
    return tokens.map(([length, classes]) => {
      end += length;
      const part = visible(text.slice(Math.max(from, end - length), Math.min(to, end)));
      return part && classes ? <span class={classes}>{part}</span> : part;
    });
  };
  const [from, to] = changedWords(signed, counterpart) ?? [0, 0];
  return [within(0, from), to > from && <mark>{within(from, to)}</mark>, within(to, text.length)];
}

function half(line: Line | undefined, numbers: (number | undefined)[], sides: Sides): JSX.Element {
  if (!line) return <div class="ide-line ide-line-none" />;
  const sign = line.signed.charAt(0);
  const Code = sign === "+" ? "ins" : sign === "-" ? "del" : "span";
  return (
    <div class="ide-line" data-sign={sign}>
      {numbers.map((number, index) => (
        <span key={index} class="ide-line-number">
          {number}
        </span>
      ))}
      <span class="ide-line-sign">{sign}</span>
      <Code class="ide-line-code">
        {line.after ? paint(line, sides.staged, line.after - 1) : paint(line, sides.base, (line.before ?? 0) - 1)}
      </Code>
    </div>
  );
}

/** Holds the room of `rows` rows, and draws them once they come near the window. */
export function Near({ rows, now, draw }: { rows: number; now: boolean; draw(): ComponentChildren }): JSX.Element {
  const [seen, setSeen] = useState(now);
  const room = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (now) setSeen(true);
    if (seen || !room.current) return;
    const watch = { root: room.current.closest(".scroller"), rootMargin: "800px" };
    const observer = new IntersectionObserver((all) => all.some((one) => one.isIntersecting) && setSeen(true), watch);
    observer.observe(room.current);
    return () => observer.disconnect();
  }, [seen, now]);
  return seen || now ? <div>{draw()}</div> : <div ref={room} style={{ height: `${rows * ROW_HEIGHT}px` }} />;
}

interface RowsProps {
  /** Each starts with " ", "-" or "+". */
  lines: string[];
  before: number;
  after: number;
  split: boolean;
  sides: Sides;
}

export function Rows({ lines, before, after, split, sides }: RowsProps): JSX.Element {
  return useMemo(() => {
    const rows = arrange(lines, before, after, split);
    const row = ([left, right]: Row, index: number): JSX.Element => (
      <div key={index} class="ide-diff-row">
        {half(left, split ? [left?.before] : [left?.before, left?.after], sides)}
        {split && half(right, [right?.after], sides)}
      </div>
    );
    const batches = Array.from({ length: Math.ceil(rows.length / BATCH) }, (_, n) =>
      rows.slice(n * BATCH, (n + 1) * BATCH),
    );
    return (
      <>
        {batches.map((batch, n) => (
          <Near key={n} rows={batch.length} now={n === 0} draw={() => batch.map(row)} />
        ))}
      </>
    );
  }, [lines, before, after, split, sides]);
}
