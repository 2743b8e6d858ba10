// Pointer capture for one press. The browser grants it only while a real button is down, and may throw otherwise.
import { lineage } from "./hit";

type Methods = Pick<Element, "setPointerCapture" | "releasePointerCapture" | "hasPointerCapture">;

/** Stands in for the browser's three methods until `end`. A page does not see it from an extension's world. */
export class Capture {
  holder: Element | undefined;
  readonly #prototype: Methods;
  readonly #native: Methods;

  constructor(page: Document, pointerId: number) {
    this.#prototype = (page.defaultView ?? self).Element.prototype;
    const { setPointerCapture, releasePointerCapture, hasPointerCapture } = this.#prototype;
    this.#native = { setPointerCapture, releasePointerCapture, hasPointerCapture };
    const capture = this;
    Object.assign(this.#prototype, {
      setPointerCapture(this: Element, id: number): void {
        if (id === pointerId) capture.holder = this;
        else setPointerCapture.call(this, id);
      },
      releasePointerCapture(this: Element, id: number): void {
        if (id !== pointerId) releasePointerCapture.call(this, id);
        else if (capture.holder === this) capture.holder = undefined;
      },
      hasPointerCapture(this: Element, id: number): boolean {
        return id === pointerId ? capture.holder === this : hasPointerCapture.call(this, id);
      },
    });
  }

  end(): void {
    Object.assign(this.#prototype, this.#native);
  }
}

/** An extension's world cannot see a page capture the pointer. A handle that is moved freely nearly always does. */
export function gripOf(hit: Element, onto?: Element): Element | undefined {
  const free = !onto || lineage(hit).some((box) => getComputedStyle(box).touchAction === "none");
  return free && globalThis.chrome?.runtime?.id ? hit : undefined;
}
