// Sets a slider, and judges by the value that the slider itself gives.
import { quote } from "../outline";
import { matches } from "../reach";
import { Refusal } from "../refusal";
import { aim } from "./aim";
import { gripOf } from "./capture";
import { press } from "./keyboard";
import { moveFocus } from "./keys/focus";
import { down, moveTo, up } from "./mouse";
import { frame, pause } from "./pause";
import { approach } from "./pointer";

/** Past this many steps, dragging is quicker. */
const MAX_KEYS = 25;
const MAX_MOVES = 10;
const PROBE = 24;

export async function slide(element: Element, value: string | number): Promise<string | undefined> {
  const range = matches(element, "input[type=range]") ? (element as HTMLInputElement) : undefined;
  const [least, most] = range ? [range.min || "0", range.max || "100"] : [element.ariaValueMin, element.ariaValueMax];
  const wanted = String(value).trim() === "" ? Number.NaN : Number(value);
  if (!Number.isFinite(wanted) || wanted < Number(least ?? wanted) || wanted > Number(most ?? wanted)) {
    const bounds = least && most ? ` from ${Number(least)} to ${Number(most)}` : "";
    throw new Refusal(
      "invalid_arguments",
      `${quote(String(value))} is no value of this slider.`,
      `Give a number${bounds}.`,
    );
  }
  await aim(element);
  const now = (): number => Number.parseFloat(range ? range.value : (element.ariaValueNow ?? ""));
  if (Number.isNaN(now()))
    throw new Refusal("failed", "The slider does not say its value.", "Use page_drag or page_press.");
  if (now() === wanted) return;
  moveFocus(element as HTMLElement);
  if (range) await assign(range, wanted);
  else if (!(await step(element, wanted, now))) {
    await pull(element, wanted, now);
    await step(element, wanted, now);
  }
  return now() === wanted ? undefined : `The slider stopped at ${now()}, not at ${wanted}.`;
}

async function assign(range: HTMLInputElement, wanted: number): Promise<void> {
  // React watches the element's own setter, and ignores an event for a value that came through it.
  Reflect.set(Object.getPrototypeOf(range), "value", String(wanted), range);
  range.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  range.dispatchEvent(new Event("change", { bubbles: true }));
  await pause();
}

/** Says whether the arrow keys came as near as the slider's steps allow. */
async function step(slider: Element, wanted: number, now: () => number): Promise<boolean> {
  const keys = slider.ariaOrientation === "vertical" ? ["ArrowDown", "ArrowUp"] : ["ArrowLeft", "ArrowRight"];
  for (let count = 0; count <= MAX_KEYS && now() !== wanted; count++) {
    const before = now();
    await press(keys[Number(wanted > before)], slider as HTMLElement);
    await pause();
    const [size, left] = [Math.abs(now() - before), Math.abs(wanted - now())];
    if (size === 0 || left / size > MAX_KEYS) return false;
    if (left <= size / 2) return true;
    // A slider that is drawn right to left has its keys the other way round.
    if (Math.sign(now() - before) !== Math.sign(wanted - before)) keys.reverse();
  }
  return now() === wanted;
}

/** Nothing says where the track is, so each move is worked out from what the ones before it did. */
async function pull(slider: Element, wanted: number, now: () => number): Promise<void> {
  const start = await approach(slider);
  const vertical = slider.ariaOrientation === "vertical";
  const grip = gripOf(start.hit);
  await down(start.hit);
  await frame();
  let last = { offset: 0, value: now() };
  let offset = Math.sign(wanted - last.value) * PROBE;
  let slope = 0;
  for (let move = 0; move < MAX_MOVES && now() !== wanted && Number.isFinite(offset); move++) {
    await moveTo(vertical ? { x: start.x, y: start.y - offset } : { x: start.x + offset, y: start.y }, grip);
    await frame();
    const value = now();
    // Over a short way, the slider's steps hide its slope.
    if (value !== last.value && Math.abs(offset - last.offset) >= PROBE)
      slope = (value - last.value) / (offset - last.offset);
    if (slope !== 0) last = { offset, value };
    offset = slope === 0 ? offset * -2 : offset + (wanted - value) / slope;
  }
  await up(grip);
  await frame();
}
