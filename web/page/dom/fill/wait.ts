// Gives a widget time to answer.
import { pause } from "../input/pause";

const GLANCE_MS = 25;

/** Gives what `look` finds, as soon as it finds something or the time is up. */
export async function until<Found>(look: () => Found, ms: number): Promise<Found> {
  const deadline = performance.now() + ms;
  await pause(0);
  for (;;) {
    const found = look();
    if (found || performance.now() >= deadline) return found;
    await new Promise((resolve) => setTimeout(resolve, GLANCE_MS));
  }
}
