// Lets Python's system calls wait for the page. Emscripten's file system is synchronous, so a call that lacks
// an answer is abandoned, the interpreter is suspended by JSPI until the answer is there, and the call is repeated.

import type { FileRequest } from "../../sdk/tasks";
import type { Ask, FileReply } from "./protocol";
import { Turns } from "./turns";

export type Import = ((...args: unknown[]) => number) & { sig: string };

/** No system call returns this. It takes three bytes in `repeater`. */
const again: number = -(2 ** 20);

export class Syscalls {
  /** False while Python runs in a plain call from JavaScript. */
  canSuspend: () => boolean = () => false;
  turns: Turns = new Turns(() => !!this.#awaited);
  #ask: Ask;
  /** What the current call has been told so far. */
  #answers: Map<string, FileReply> = new Map();
  #awaited?: Promise<unknown>;
  #suspendable: boolean = false;

  constructor(ask: Ask) {
    this.#ask = ask;
  }

  /** Gives the page's answer, or throws to abandon the call. So ask first, and change things afterwards. */
  ask(op: FileRequest["op"], path: string, more?: () => Partial<FileRequest>): FileReply {
    const key = `${op} ${path}`;
    const answer = this.#answers.get(key);
    if (answer && !this.#awaited) return answer;
    if (!this.#suspendable || !this.canSuspend()) {
      return { error: { code: "failed", message: "Files cannot be reached from a JavaScript callback." } };
    }
    this.#awaited ??= this.#ask({ op, path, ...more?.() }).then((told) => this.#answers.set(key, told));
    throw this.#awaited;
  }

  /** Makes a WebAssembly function that stands in for one of Emscripten's imports. */
  wrap(call: (...args: unknown[]) => number, signature: string): unknown {
    const attempt = (...args: unknown[]): number => {
      this.#suspendable = true;
      let result = again;
      try {
        result = call(...args);
      } catch (thrown) {
        if (!this.#awaited) throw thrown;
      } finally {
        this.#suspendable = false;
      }
      // Emscripten swallows some exceptions, so the result alone does not tell.
      if (this.#awaited) return again;
      if (this.#answers.size > 0) this.#answers.clear();
      return result;
    };
    const { Suspending } = WebAssembly as unknown as { Suspending: new (wait: () => Promise<void>) => () => void };
    const wait = new Suspending(async () => {
      await this.#awaited;
      this.#awaited = undefined;
      this.turns.resume();
    });
    return new WebAssembly.Instance(repeater(signature), { m: { a: attempt, w: wait } }).exports.f;
  }
}

/**
 * Assembles `f(...args) { while ((result = m.a(...args)) == again) m.w(); return result }`. A suspending import
 * traps wherever suspension is impossible, as during start-up, so the choice to call it must be made in WebAssembly.
 */
function repeater(signature: string): WebAssembly.Module {
  const [i32, i64] = [0x7f, 0x7e];
  const params = [...signature.slice(1)].map((letter) => (letter === "j" ? i64 : i32));
  const result = params.length;
  const sized = (...bytes: number[]): number[] => [bytes.length, ...bytes];
  const name = (letter: string): number[] => sized(letter.charCodeAt(0));
  const body = [
    [1, 1, i32], // (local $result i32)
    [0x03, 0x40], // loop
    params.flatMap((_, index) => [0x20, index]), // local.get, for each argument
    [0x10, 0, 0x22, result], // call m.a, local.tee $result
    [0x41, 0x80, 0x80, 0x40, 0x46], // i32.const again, i32.eq
    [0x04, 0x40, 0x10, 1, 0x0c, 1, 0x0b], // if, call m.w, br to the loop, end
    [0x0b, 0x20, result, 0x0b], // end, local.get $result, end
  ].flat();
  const sections = [
    [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0], // header
    [1, ...sized(2, 0x60, ...sized(...params), 1, i32, 0x60, 0, 0)], // types
    [2, ...sized(2, ...name("m"), ...name("a"), 0, 0, ...name("m"), ...name("w"), 0, 1)], // imports
    [3, ...sized(1, 0)], // functions
    [7, ...sized(1, ...name("f"), 0, 2)], // exports
    [10, ...sized(1, ...sized(...body))], // code
  ];
  return new WebAssembly.Module(new Uint8Array(sections.flat()));
}
