// node:readline, for input that is not a terminal.
import type { Readable, Writable } from "node:stream";
import { type Callable, coded } from "./errors";
import { EventEmitter } from "./events";
import { limits } from "./limits";
import { TextDecoder } from "./web-globals";

type Options = { input: Readable; output?: Writable; prompt?: string; signal?: AbortSignal };

class Interface extends EventEmitter {
  readonly terminal: boolean = false;
  input: Readable;
  output: Writable | undefined;
  line: string = "";
  closed: boolean = false;
  #prompt: string;
  #asked: Callable | undefined;
  #decoder: TextDecoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #afterReturn: boolean = false;
  #hear = (chunk: string | Uint8Array): void => this.write(chunk);
  #end = (): void => {
    if (this.line) this.emit("line", this.line);
    this.close();
  };

  constructor(first: Options | Readable, output?: Writable) {
    super();
    const options: Options = "input" in first ? first : { input: first, output };
    this.input = options.input;
    this.output = options.output;
    this.#prompt = options.prompt ?? "> ";
    this.input
      .on("data", this.#hear)
      .on("end", this.#end)
      .on("error", (error) => this.emit("error", error));
    options.signal?.addEventListener("abort", () => this.close());
    this.input.resume();
  }

  write(chunk: string | Uint8Array): void {
    const text = typeof chunk === "string" ? chunk : this.#decoder.decode(chunk, { stream: true });
    const lines = (this.#afterReturn ? text.replace(/^\n/, "") : text).split(/\r\n|\n|\r/);
    this.#afterReturn = text.endsWith("\r");
    lines[0] = this.line + lines[0];
    this.line = lines.pop() ?? "";
    for (const line of lines) {
      const asked = this.#asked;
      this.#asked = undefined;
      if (asked) asked(line);
      else this.emit("line", line);
    }
  }

  question(query: string, ...rest: unknown[]): unknown {
    if (this.closed) throw coded(Error, "ERR_USE_AFTER_CLOSE", "readline was closed");
    this.#asked = rest.at(-1) as Callable;
    return void this.output?.write(query);
  }

  setPrompt(prompt: string): void {
    this.#prompt = prompt;
  }

  getPrompt(): string {
    return this.#prompt;
  }

  prompt(): void {
    this.output?.write(this.#prompt);
  }

  pause(): this {
    this.input.pause();
    this.emit("pause");
    return this;
  }

  resume(): this {
    this.input.resume();
    this.emit("resume");
    return this;
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.input.off("data", this.#hear).off("end", this.#end);
    this.pause().emit("close");
  }

  [Symbol.asyncIterator](): AsyncIterator<string> {
    const events = EventEmitter.on(this, "line", { close: ["close"] });
    return (async function* (): AsyncGenerator<string> {
      for await (const [line] of events) yield line;
    })();
  }
}

class PromisingInterface extends Interface {
  override question(query: string): Promise<string> {
    return new Promise((resolve) => super.question(query, resolve));
  }
}

/** A function that writes a control sequence made from its numbers, and takes a callback after them. */
function control(sequence: (...numbers: number[]) => string): Callable {
  return (stream, ...rest) => {
    const done = rest.find((value) => typeof value === "function") as () => void;
    return (
      (stream as Writable | undefined)?.write(sequence(...rest.filter((value) => typeof value === "number")), done) ??
      true
    );
  };
}

const moved = (by: number, back: string, forth: string): string =>
  by ? `\x1b[${Math.abs(by)}${by < 0 ? back : forth}` : "";

export const promises: object = {
  Interface: PromisingInterface,
  createInterface: (first: Options | Readable, output?: Writable) => new PromisingInterface(first, output),
};

export const readline: object = {
  Interface,
  promises,
  createInterface: (first: Options | Readable, output?: Writable) => new Interface(first, output),
  clearLine: control((side) => `\x1b[${side < 0 ? 1 : side > 0 ? 0 : 2}K`),
  clearScreenDown: control(() => "\x1b[0J"),
  cursorTo: control((x, y) => (y === undefined ? `\x1b[${x + 1}G` : `\x1b[${y + 1};${x + 1}H`)),
  moveCursor: control((x, y) => moved(x, "D", "C") + moved(y, "A", "B")),
  emitKeypressEvents(input: Readable): void {
    input.on("data", () => {
      if (input.listenerCount("keypress") > 0) throw limits.met("key presses");
    });
  },
};
