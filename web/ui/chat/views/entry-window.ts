import { useLayoutEffect, useReducer, useRef } from "preact/hooks";

/** How many entries are drawn at first, how many a step adds, and how many are ever drawn at once. */
const [OPENING, STEP, MOST] = [50, 25, 150];
/** Pixels from an end of the drawn entries at which the next step is taken. */
const NEAR = 600;

export interface EntryWindow {
  scroller: { current: HTMLDivElement | null };
  first: number;
  end: number;
  /** Whether the newest text is kept in view. */
  following: boolean;
  earlier(): void;
  follow(on: boolean): void;
  onScroll(): void;
}

/** Which of `total` entries are drawn. The browser's scroll anchoring holds the text still as they change. */
export function useEntryWindow(total: number): EntryWindow {
  const scroller = useRef<HTMLDivElement>(null);
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const view = useRef({ first: Math.max(0, total - OPENING), following: true, top: 0 }).current;
  if (view.following && total - view.first > MOST) {
    view.first = total - view.first > MOST + STEP ? total - OPENING : total - MOST;
  }
  const end = Math.min(total, view.first + MOST);

  const pin = (): void => {
    if (view.following && scroller.current) scroller.current.scrollTop = scroller.current.scrollHeight;
  };
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    const observer = new ResizeObserver(pin);
    observer.observe(element);
    observer.observe(element.firstElementChild);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    // Pinning forces a layout, which would make the panel's first drawing a long task.
    if (total > 0) pin();
  }, [view.following, view.first]);

  const follow = (on: boolean): void => {
    if (on === view.following) return;
    view.following = on;
    redraw();
  };
  const earlier = (): void => {
    // Nothing is anchored at the very top.
    if (scroller.current) scroller.current.scrollTop ||= 1;
    view.following = false;
    view.first = Math.max(0, view.first - STEP);
    redraw();
  };
  const onScroll = (): void => {
    const { scrollTop, scrollHeight, clientHeight } = scroller.current as HTMLElement;
    const [below, up] = [scrollHeight - scrollTop - clientHeight, scrollTop < view.top];
    view.top = scrollTop;
    if (below < 24 && end === total) follow(true);
    else if (up && scrollTop < NEAR && view.first > 0) earlier();
    else if (up) follow(false);
    else if (below < NEAR && end < total) {
      view.first += Math.min(STEP, total - end);
      redraw();
    }
  };
  return { scroller, first: view.first, end, following: view.following, earlier, follow, onScroll };
}
