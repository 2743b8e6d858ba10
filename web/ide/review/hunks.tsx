import { type ComponentChildren, Fragment, type JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Hunk } from "../../sdk/types.gen";
import { plural, t } from "../../ui/i18n/language";
import { Icon } from "../../ui/kit/icon";
import { arrange, DiffRow, digits, type Row, type Sides, type Stretch } from "../../ui/review/views/diff-lines";
import { Verdict } from "../../ui/review/views/verdict";
import type { Workspace } from "../workspace";
import { type Place, subjectOf } from "./reviewing";
import { useSides } from "./sides";

/** How many hunks are drawn at a time, as they come near the window. */
const BATCH = 10;
/** The same for the rows of one hunk. */
const ROW_BATCH = 100;
const ROW_HEIGHT = 20;

function batches<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, n) => items.slice(n * size, (n + 1) * size));
}

/** Holds the room of `rows` rows, and draws them once they come near the window. */
function Near({ rows, now, draw }: { rows: number; now: boolean; draw(): ComponentChildren }): JSX.Element {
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

function Rows({ lines, oldStart, newStart, split, sides }: Stretch & { split: boolean; sides: Sides }): JSX.Element {
  return useMemo(() => {
    const rows = arrange({ lines, oldStart, newStart }, split);
    const draw = (row: Row, index: number): JSX.Element => (
      <div key={index} class="ide-diff-row">
        <DiffRow row={row} sides={sides} />
      </div>
    );
    return (
      <>
        {batches(rows, ROW_BATCH).map((batch, n) => (
          <Near key={n} rows={batch.length} now={n === 0} draw={() => batch.map(draw)} />
        ))}
      </>
    );
  }, [lines, oldStart, newStart, split, sides]);
}

interface GapProps {
  above?: Hunk;
  below?: Hunk;
  /** The lines of the staged file, once they are read. */
  all?: string[];
  sides: Sides;
  split: boolean;
  unfolded: boolean;
}

/** The unchanged lines between two hunks, or between a hunk and an end of the file. */
function Gap({ above, below, all, sides, split, unfolded }: GapProps): JSX.Element | null {
  const [opened, setOpened] = useState(false);
  const before = above ? above.oldStart + above.oldLines : 1;
  const after = above ? Math.max(1, above.newStart + above.newLines) : 1;
  const size = (below ? below.newStart : (all?.length ?? 0) + 1) - after;
  const open = opened || unfolded;
  const lines = useMemo(
    () => open && all?.slice(after - 1, after - 1 + size).map((line) => ` ${line}`),
    [open, all, after, size],
  );
  if (size <= 0) return null;
  if (lines) return <Rows oldStart={before} newStart={after} {...{ lines, split, sides }} />;
  const unfold = ({ currentTarget }: MouseEvent): void => {
    // The button goes away, and the keys must go on working.
    (currentTarget as Element).closest<HTMLElement>(".scroller")?.focus();
    setOpened(true);
  };
  return (
    <button type="button" class="ide-gap" disabled={!all} onClick={unfold}>
      <Icon name="dots" />
      {plural(size, "Show {n} unchanged line", "Show {n} unchanged lines")}
    </button>
  );
}

/** The runtime's hunks, which are what a verdict acts on, with the rest of the file folded between them. */
export function Hunks({
  workspace,
  place,
  split,
}: {
  workspace: Workspace;
  place: Place;
  split: boolean;
}): JSX.Element {
  const { reviewing, store } = workspace;
  const { change } = place;
  const hunks = change.hunks ?? [];
  const [sides, all] = useSides(workspace, change);
  const unfolded = reviewing.unfolded.value;
  const list = useRef<HTMLDivElement>(null);
  const pointed = useRef<number | undefined>(undefined);
  useLayoutEffect(() => {
    const hunk = list.current?.querySelector("[aria-current=true]");
    const room = list.current?.closest(".scroller")?.clientHeight ?? 0;
    // Scrolling under the mouse would put another hunk's button beneath it.
    if (pointed.current !== place.hunk) hunk?.scrollIntoView({ block: hunk.clientHeight > room ? "start" : "nearest" });
    pointed.current = undefined;
  }, [place.hunk, change.revision, split, unfolded]);
  const section = ({ lines, oldStart, newStart }: Hunk, n: number): JSX.Element => {
    const point = (): void => {
      if (n === place.hunk) return;
      pointed.current = n;
      reviewing.go(place.index, n);
    };
    return (
      <Fragment key={n}>
        <Gap key={newStart} above={hunks[n - 1]} below={hunks[n]} {...{ all, sides, split, unfolded }} />
        <div class="ide-hunk" aria-current={n === place.hunk} onPointerDown={point} onFocusIn={point}>
          {hunks.length > 1 && (
            <div class="ide-hunk-head">
              <span>{t("Hunk {n} of {total}", { n: n + 1, total: hunks.length })}</span>
              <Verdict review={store.review} subject={subjectOf(change, n)} />
            </div>
          )}
          <Rows {...{ lines, oldStart, newStart, split, sides }} />
        </div>
      </Fragment>
    );
  };
  const last = hunks.at(-1);
  return (
    <div class="ide-hunks" ref={list} style={{ "--digits": digits(hunks, all?.length) }}>
      {batches(hunks, BATCH).map((batch, n) => {
        const rows = batch.reduce((sum, { lines }) => sum + lines.length + 3, 0);
        const now = Math.abs(n - Math.floor(place.hunk / BATCH)) <= 1;
        return (
          <Near key={n} rows={rows} now={now} draw={() => batch.map((hunk, at) => section(hunk, n * BATCH + at))} />
        );
      })}
      <Gap key={change.revision} above={last} {...{ all, sides, split, unfolded }} />
    </div>
  );
}
