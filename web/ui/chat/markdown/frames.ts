/** Milliseconds of drawing in one frame. Layout comes on top, and the page must still answer keys. */
const BUDGET = 6;

/** Does a little of its work, and reports whether more is left. */
export type Step = () => boolean;

const waiting: Set<Step> = new Set();
let spent = 0;
let scheduled = false;

function work(): void {
  // The newest message is the one on screen.
  for (const step of [...waiting].reverse()) {
    while (spent < BUDGET && waiting.has(step)) {
      const start = performance.now();
      const more = step();
      if (!more) waiting.delete(step);
      // A full step can be quick to run, as with code, and still slow to lay out.
      spent += Math.max(performance.now() - start, more ? BUDGET : 0);
    }
  }
  if (scheduled) return;
  scheduled = true;
  requestAnimationFrame(() => {
    scheduled = false;
    spent = 0;
    if (waiting.size > 0) work();
  });
}

/** Calls `step` until it is done: at once while this frame has time left, and then in later frames. */
export function spread(step: Step): void {
  waiting.add(step);
  work();
}

export function withdraw(step: Step): void {
  waiting.delete(step);
}
