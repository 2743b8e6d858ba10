// Carries what a program prints to the page.
import { headChars, tailChars } from "../protocol";

/** Sends the start at once, so that it outlives an endless loop, and holds the end until it is asked for. */
export class Output {
  #send: (text: string) => void;
  #written: number = 0;
  #tail: string = "";

  constructor(send: (text: string) => void) {
    this.#send = send;
  }

  write(text: string): void {
    const head = text.slice(0, Math.max(0, headChars - this.#written));
    if (head) this.#send(head);
    this.#written += text.length;
    this.#tail += text.slice(head.length);
    if (this.#tail.length > 2 * tailChars) this.#tail = this.#tail.slice(-tailChars);
  }

  /** Gives what was held back, and starts anew for a kept launch's next call. */
  end(): string {
    const lost = this.#written - headChars - tailChars;
    const tail = lost > 0 ? `\n[${lost} characters are left out]\n${this.#tail.slice(-tailChars)}` : this.#tail;
    [this.#written, this.#tail] = [0, ""];
    return tail;
  }
}
