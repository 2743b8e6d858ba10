// Runs inside the sandbox: one WASI command, started afresh for each call.
/*! Includes browser_wasi_shim, by bjorn3 and its contributors. MIT or Apache-2.0 licence. */
import { ConsoleStdout, File, OpenFile, WASI } from "@bjorn3/browser_wasi_shim";
import type { Problem } from "../../platform/failure";
import { connect } from "../../platform/rpc";

export interface Command {
  args: string[];
  stdin: string;
}

export interface Outcome {
  exit?: number;
  stdout?: string;
  stderr?: string;
  /** Why the command could not start, or did not reach its end. */
  problem?: Problem;
}

export interface Runner {
  run(command: Command): Outcome;
}

const maxStdout: number = 8 << 20;
/** More is dropped: a log is no reason to fail. */
const maxStderr: number = 4 << 10;

export default function serve(port: MessagePort, bytes: ArrayBuffer): void {
  let module: WebAssembly.Module | undefined;
  connect(port, {
    run(command) {
      try {
        module ??= compile(bytes);
        return run(module, command);
      } catch (thrown) {
        const message = `It is not a WASI preview 1 command (${String(thrown).slice(0, 300)}).`;
        return { problem: { code: "failed", message, hint: "Check the URL, and build the plugin for wasip1." } };
      }
    },
  } satisfies Runner);
}

function compile(bytes: ArrayBuffer): WebAssembly.Module {
  const module = new WebAssembly.Module(bytes);
  const exported = WebAssembly.Module.exports(module).map(({ name }) => name);
  for (const name of ["_start", "memory"]) if (!exported.includes(name)) throw new Error(`it exports no ${name}`);
  return module;
}

function run(module: WebAssembly.Module, { args, stdin }: Command): Outcome {
  const stdout = new Capture(maxStdout);
  const stderr = new Capture(maxStderr);
  const streams = [
    new OpenFile(new File(new TextEncoder().encode(stdin), { readonly: true })),
    new ConsoleStdout((bytes) => {
      if (!stdout.add(bytes)) throw new RangeError("too much output");
    }),
    new ConsoleStdout((bytes) => stderr.add(bytes)),
  ];
  const wasi = new WASI(["plugin", ...args], [], streams, { debug: false });
  const instance = new WebAssembly.Instance(module, { wasi_snapshot_preview1: corrected(wasi) });
  try {
    return { exit: wasi.start(instance as never), stdout: stdout.text(), stderr: stderr.text() };
  } catch (thrown) {
    if (stdout.overflowed) {
      const message = `It wrote more than ${maxStdout >> 20} MiB.`;
      return { problem: { code: "too_large", message, hint: "Ask for less at once." } };
    }
    const message = `It crashed (${thrown}). ${stderr.text()}`.trim();
    return { problem: { code: "failed", message, hint: "Check the arguments; otherwise tell the user." } };
  }
}

/** The shim measures arguments in characters, not bytes, and does not count the event that ends a sleep. */
function corrected(wasi: WASI): WebAssembly.ModuleImports {
  const store = (at: number, value: number): void =>
    new DataView(wasi.inst.exports.memory.buffer).setUint32(at >>> 0, value, true);
  return {
    ...wasi.wasiImport,
    args_sizes_get(count: number, size: number): number {
      store(count, wasi.args.length);
      store(size, new TextEncoder().encode(`${wasi.args.join("\0")}\0`).length);
      return 0;
    },
    poll_oneoff(subscriptions: number, events: number, asked: number, count: number): unknown {
      const errno = wasi.wasiImport.poll_oneoff(subscriptions, events, asked);
      if (errno === 0) store(count, 1);
      return errno;
    },
  };
}

/** Keeps the first bytes of a stream, as text. */
class Capture {
  overflowed: boolean = false;
  #room: number;
  #text: string = "";
  #decoder: TextDecoder = new TextDecoder();

  constructor(limit: number) {
    this.#room = limit;
  }

  add(bytes: Uint8Array): boolean {
    const kept = bytes.subarray(0, this.#room);
    this.#room -= kept.length;
    this.#text += this.#decoder.decode(kept, { stream: true });
    this.overflowed ||= kept.length < bytes.length;
    return !this.overflowed;
  }

  text(): string {
    return this.#text + this.#decoder.decode();
  }
}
