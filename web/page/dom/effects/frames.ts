// A background tab draws no frames, and a list or a dialog that waits for one to open would never do so.
import { INPUT_EVENTS, nextTask, type View } from "./news";
import { standIn } from "./stand-in";

/** An animation asks for frames without end. */
const FRAMES_PER_INPUT = 30;

/** Runs the callbacks that the page asks for after an input, each in a task of its own. */
export function lendFrames(view: View, signal: AbortSignal): void {
  const waiting: Set<unknown> = new Set();
  let left = 0;
  const refill = (): void => {
    left = FRAMES_PER_INPUT;
  };
  for (const type of INPUT_EVENTS) view.addEventListener(type, refill, { capture: true, signal });
  standIn(view, "requestAnimationFrame", signal, (request, [callback]) => {
    const id = request() as number;
    if (left-- <= 0) return id;
    waiting.add(id);
    void nextTask().then(() => {
      if (!waiting.delete(id) || !document.hidden || signal.aborted) return;
      view.cancelAnimationFrame(id);
      (callback as FrameRequestCallback)(view.performance.now());
    });
    return id;
  });
  standIn(view, "cancelAnimationFrame", signal, (cancel, [id]) => {
    waiting.delete(id);
    return cancel();
  });
}
