// Clicks and hovers with the events that a person would cause, which is what frameworks listen to.
import { Refusal } from "../refusal";
import { type Aim, aim } from "./aim";
import { cancel, down, moveTo, under, up } from "./mouse";
import { pause } from "./pause";

const ATTEMPTS = 3;

export interface ClickOptions {
  button?: string;
  count?: number;
}

/** Brings the pointer onto an element. Its arrival may itself move the element, or put something over it. */
export async function approach(element: Element): Promise<Aim & { hit: Element }> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const point = await aim(element);
    await moveTo(point);
    await pause();
    const hit = under();
    if (hit && point.accepts(hit)) return { ...point, hit };
  }
  throw new Refusal("conflict", "Nothing was done: the element keeps moving away.", "Read the page again.");
}

export async function click(element: Element, { button, count }: ClickOptions = {}): Promise<string | undefined> {
  const { hit, nested, accepts } = await approach(element);
  await pressAndRelease(hit, button === "right", 1);
  if (count === 2) {
    await pause();
    const again = under();
    // The first click may have put something else there, which nobody asked to have clicked.
    if (!again || !accepts(again)) return "It changed at the first click, so there was no second.";
    await pressAndRelease(again, button === "right", 2);
  }
  if (hit.localName === "select" && count !== 2)
    return "The browser's own list opens only for the user: use page_fill.";
  return nested ? "The click landed on a control inside it." : undefined;
}

async function pressAndRelease(hit: Element, right: boolean, count: number): Promise<void> {
  try {
    await down(hit, right, count);
    await pause();
    await up();
  } finally {
    await cancel();
  }
}

/** The pointer stays until its next action. Nothing is pressed or focused. */
export async function hover(element: Element): Promise<undefined> {
  const point = await aim(element);
  // A hand never arrives in one step, and some menus wait for a second.
  await moveTo({ x: point.x - 0.5, y: point.y });
  await pause();
  await moveTo(point);
}
