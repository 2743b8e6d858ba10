import type { ComponentChildren, JSX, RefObject } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";

const ROW: number = 24;
/** Rows drawn beyond each edge, so that fast scrolling shows no gap. */
const SPARE: number = 12;

/** Where a tree was scrolled to, and the row it last scrolled to. It outlives the view. */
export interface Place {
  top: number;
  shown?: string;
}

/** What makes an element a row of the tree. */
export interface Slot {
  id: string;
  "aria-selected": boolean;
  style: { top: string };
}

interface Props {
  label: string;
  box: RefObject<HTMLDivElement | null>;
  place: Place;
  count: number;
  /** The index of the selected row, or -1. */
  selected: number;
  /** Names the selected row. It is scrolled to when this changes, not when other rows push it about. */
  selectedKey: string | undefined;
  select(index: number): void;
  /** Gets the keys that do not just move up or down, and reports whether it used one. */
  onKey(event: KeyboardEvent): boolean;
  onContextMenu?(event: MouseEvent): void;
  row(index: number, slot: Slot): ComponentChildren;
}

/** An ARIA tree that draws only the rows in view. The focus stays on the tree, since rows come and go. */
export function VirtualTree(props: Props): JSX.Element {
  const { label, box, place, count, selected, selectedKey, select, onKey, row, onContextMenu } = props;
  const id = useId();
  const [top, setTop] = useState(Math.floor(place.top / ROW));
  const [page, setPage] = useState(40);

  useLayoutEffect(() => {
    const element = box.current as HTMLElement;
    element.scrollTop = place.top;
    const observer = new ResizeObserver(() => setPage(Math.ceil(element.clientHeight / ROW)));
    observer.observe(element);
    return () => observer.disconnect();
  }, [place]);

  const scrollTo = (index: number): void => {
    const element = box.current as HTMLElement;
    element.scrollTop = Math.min(index * ROW, Math.max(element.scrollTop, (index + 1) * ROW - element.clientHeight));
  };
  useLayoutEffect(() => {
    if (selected < 0 || place.shown === selectedKey) return;
    place.shown = selectedKey;
    scrollTo(selected);
  });

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target !== box.current) return;
    const leap = Math.max(page - 2, 1);
    const steps: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: leap, PageUp: -leap };
    const step = { ...steps, Home: -count, End: count }[event.key];
    if (step && !event.altKey && !event.ctrlKey && !event.metaKey) {
      const index = Math.min(Math.max(selected + step, 0), count - 1);
      select(index);
      scrollTo(index);
    } else if (!onKey(event)) return;
    event.preventDefault();
  };

  const first = Math.max(Math.min(top, count - page) - SPARE, 0);
  const end = Math.min(top + page + SPARE, count);
  const indexes = Array.from({ length: end - first }, (_, offset) => first + offset);
  // A screen reader, and a name being typed, need the selected row even when it is scrolled away.
  if (selected >= end) indexes.push(selected);
  else if (selected >= 0 && selected < first) indexes.unshift(selected);

  return (
    <div
      ref={box}
      class="ide-tree scroller"
      role="tree"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={selected >= 0 ? `${id}-${selected}` : undefined}
      onKeyDown={onKeyDown}
      onContextMenu={onContextMenu}
      onFocus={({ currentTarget }) => selectedKey === undefined && currentTarget.matches(":focus-visible") && select(0)}
      onScroll={({ currentTarget }) => {
        place.top = currentTarget.scrollTop;
        setTop(Math.floor(place.top / ROW));
      }}
    >
      <div role="none" style={{ height: `${(count + 1) * ROW}px` }}>
        {indexes.map((index) =>
          row(index, { id: `${id}-${index}`, "aria-selected": index === selected, style: { top: `${index * ROW}px` } }),
        )}
      </div>
    </div>
  );
}
