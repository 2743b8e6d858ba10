// Reads the TAP that tape prints, a line at a time.
import { failureIn } from "../failure";
import type { Failure } from "../runner";

export class TapReader {
  /** Whether the closing count has come. */
  closed: boolean = false;
  #failing: { title: string; lines: string[] } | undefined;

  constructor(readonly heard: (title: string, failure?: Failure) => void) {}

  /** False if the line is not TAP. */
  read(line: string): boolean {
    if (this.#failing && line.startsWith("  ")) {
      if (line === "  ...") this.flush();
      else if (line !== "  ---") this.#failing.lines.push(line.slice(4));
      return true;
    }
    this.flush();
    const [, not, title] = /^(not )?ok \d+ ?(.*)$/.exec(line) ?? [];
    if (title === undefined) {
      this.closed ||= /^1\.\.\d+$/.test(line);
      return /^(TAP version \d+$|1\.\.\d+$|# |$)/.test(line);
    }
    // tape counts a skipped assertion, and one that is still to do, among those that pass.
    if (not && !/ # TODO\b/.test(title)) this.#failing = { title, lines: [] };
    else this.heard(title);
    return true;
  }

  flush(): void {
    const failing = this.#failing;
    this.#failing = undefined;
    if (!failing) return;
    const stack = failing.lines.findIndex((line) => line.startsWith("stack:"));
    const details = failing.lines.slice(0, stack < 0 ? undefined : stack).filter((line) => !line.startsWith("at: "));
    const frames = failureIn(failing.lines.slice(Math.max(stack, 0)).join("\n")).stack;
    this.heard(failing.title, { message: [failing.title, ...details].join("\n"), stack: frames });
  }
}
