// node:zlib, on a port of zlib itself. There is no Brotli or Zstandard.
import type { Transform as Stream, TransformCallback } from "node:stream";
import * as pako from "pako";
import * as named from "unenv/node/internal/zlib/constants";
import type { EventLoop } from "../loop";
import { Buffer, bytesOf } from "./buffer";
import { checkFunction, coded } from "./errors";
import { lacking } from "./limits";
import { stream } from "./stream";

interface Options {
  level?: number;
  windowBits?: number;
  memLevel?: number;
  strategy?: pako.Z_Strategy;
  dictionary?: Uint8Array;
  finishFlush?: pako.Z_FlushMode;
  maxOutputLength?: number;
}

/** Whether each format packs, and how zlib is told of its header: through the window's size. */
const formats: Record<string, [packs: boolean, window: (bits: number) => number]> = {
  Deflate: [true, (bits) => bits],
  DeflateRaw: [true, (bits) => -bits],
  Gzip: [true, (bits) => bits + 16],
  Inflate: [false, (bits) => bits],
  InflateRaw: [false, (bits) => -bits],
  Gunzip: [false, (bits) => bits + 16],
  Unzip: [false, (bits) => bits + 32],
};
const statuses: Record<number, string> = { 2: "Z_NEED_DICT", [-3]: "Z_DATA_ERROR", [-5]: "Z_BUF_ERROR" };

function failure(errno: number, message: string): Error {
  return Object.assign(new Error(message), { errno, code: statuses[errno] ?? "Z_STREAM_ERROR" });
}

/** Gives a function from the next input to the output that it brings. */
function start(format: string, options: Options): (input: Uint8Array, flush: pako.Z_FlushMode) => Buffer {
  const { level = -1, windowBits = 15, memLevel = 8, strategy = 0, dictionary, maxOutputLength = Infinity } = options;
  const [packs, window] = formats[format];
  const state = new pako.ZStream();
  const bits = window(windowBits);
  const begun = packs
    ? pako.zlibDeflateInit2(state, level, 8, bits, memLevel, strategy)
    : pako.zlibInflateInit2(state, bits);
  if (begun !== pako.Z_OK) throw coded(RangeError, "ERR_OUT_OF_RANGE", "An option of zlib is out of range.");
  if (dictionary && packs) pako.zlibDeflateSetDictionary(state, dictionary);
  if (dictionary && format === "InflateRaw") pako.zlibInflateSetDictionary(state, dictionary);
  let ended = false;
  return (input, flush) => {
    const parts: Uint8Array[] = [];
    Object.assign(state, { input, next_in: 0, avail_in: input.length });
    for (;;) {
      // A gzip file may have several members.
      if (ended && (bits < 16 || packs || input[state.next_in] !== 0x1f)) return Buffer.concat(parts);
      if (ended) pako.zlibInflateReset(state);
      Object.assign(state, { output: new Uint8Array(16384), next_out: 0, avail_out: 16384 });
      const status = packs ? pako.zlibDeflate(state, flush) : pako.zlibInflate(state, pako.Z_NO_FLUSH);
      parts.push(state.output.subarray(0, state.next_out));
      if (state.total_out > maxOutputLength) {
        throw coded(RangeError, "ERR_BUFFER_TOO_LARGE", `Cannot create a Buffer larger than ${maxOutputLength} bytes`);
      }
      ended = status === pako.Z_STREAM_END;
      if (status === pako.Z_NEED_DICT) {
        if (!dictionary || pako.zlibInflateSetDictionary(state, dictionary))
          throw failure(status, "Missing dictionary");
      } else if (status < 0 && status !== pako.Z_BUF_ERROR) throw failure(status, state.msg);
      else if (!ended && state.avail_out > 0) {
        if (flush === pako.Z_FINISH) throw failure(pako.Z_BUF_ERROR, "unexpected end of file");
        return Buffer.concat(parts);
      }
    }
  };
}

function streamOf(format: string): new (options?: Options) => Stream {
  return class Zlib extends (stream.Transform as typeof Stream) {
    bytesWritten: number = 0;
    #next: ReturnType<typeof start>;
    #finish: pako.Z_FlushMode;
    /** A flush waits its turn among the writes, as an empty chunk. */
    #flushes: WeakMap<Buffer, pako.Z_FlushMode> = new WeakMap();

    constructor(options: Options = {}) {
      super(options as object);
      this.#next = start(format, options);
      this.#finish = options.finishFlush ?? pako.Z_FINISH;
    }

    flush(kind?: pako.Z_FlushMode | (() => void), done?: () => void): void {
      const mark = Buffer.alloc(0);
      this.#flushes.set(mark, typeof kind === "number" ? kind : pako.Z_FULL_FLUSH);
      this.write(mark, typeof kind === "function" ? kind : done);
    }

    close(done?: () => void): void {
      if (done) this.once("close", done);
      this.destroy();
    }

    override _transform(chunk: Buffer, _: string, done: TransformCallback): void {
      this.bytesWritten += chunk.length;
      this.#step(chunk, this.#flushes.get(chunk) ?? pako.Z_NO_FLUSH, done);
    }

    override _flush(done: TransformCallback): void {
      this.#step(Buffer.alloc(0), this.#finish, done);
    }

    #step(chunk: Buffer, flush: pako.Z_FlushMode, done: TransformCallback): void {
      const [error, output] = outcomeOf(() => this.#next(chunk, flush));
      done(error, output?.length ? output : undefined);
    }
  };
}

function outcomeOf(work: () => Buffer): [Error | null, Buffer?] {
  try {
    return [null, work()];
  } catch (error) {
    return [error as Error];
  }
}

export function createZlib(loop: EventLoop): object {
  const members = Object.keys(formats).map((format) => {
    const name = format[0].toLowerCase() + format.slice(1);
    const Kind = streamOf(format);
    const whole = (data: unknown, options: Options = {}): Buffer =>
      start(format, options)(bytesOf(data, undefined, "buffer"), options.finishFlush ?? pako.Z_FINISH);
    return {
      [format]: Kind,
      [`create${format}`]: (options?: Options) => new Kind(options),
      [`${name}Sync`]: whole,
      [name](data: unknown, ...rest: unknown[]): void {
        const callback = rest.pop();
        checkFunction("callback", callback);
        loop.timers.setImmediate(callback, ...outcomeOf(() => whole(data, rest[0] as Options)));
      },
    };
  });
  const others = ["Brotli", "Zstd"].flatMap((format) => [`${format}Compress`, `${format}Decompress`]);
  const absent = others.map(
    (Name) => `${Name} create${Name} ${Name.replace(/^./, (c) => c.toLowerCase()).replace(/.*/, "$& $&Sync")}`,
  );
  return Object.assign({ ...named, constants: { ...named } }, lacking("zlib", `crc32 ${absent.join(" ")}`), ...members);
}
