// node:stream and its subpaths. The package is Node's own code, less the bridges to web streams.
import type * as Streams from "node:stream";
import { Buffer, bytesOf } from "./buffer";
import "./events";
import { keepNames } from "./names";
import { ReadableStream, TextDecoder } from "./web-globals";

type Options = Streams.DuplexOptions;
type Source = AsyncIterable<unknown>;

export const stream: typeof Streams = require("readable-stream/lib/stream.js");
const { Stream, Readable, Writable, Duplex, Transform, PassThrough } = stream;
keepNames({ Stream, Readable, Writable, Duplex, Transform, PassThrough });

function readableFrom(web: ReadableStream, options?: Options): Streams.Readable {
  return Readable.from(web as Source, { objectMode: false, ...options } as Streams.ReadableOptions);
}

function writableFrom(web: WritableStream, options?: Options): Streams.Writable {
  const writer = web.getWriter();
  const then = (work: Promise<void>, done: (error?: Error | null) => void): void => void work.then(() => done(), done);
  return new Writable({
    ...(options as Streams.WritableOptions),
    write: (chunk, _, done) => then(writer.write(chunk), done),
    final: (done) => then(writer.close(), done),
    destroy: (error, done) => (error ? then(writer.abort(error), () => done(error)) : done(null)),
  });
}

function readableTo(source: Streams.Readable): ReadableStream {
  const chunks = source[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller): Promise<void> {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(Buffer.isBuffer(value) && !source.readableObjectMode ? new Uint8Array(value) : value);
    },
    cancel: () => void source.destroy(),
  });
}

function writableTo(sink: Streams.Writable): WritableStream {
  const settled = (start: (done: (error?: Error | null) => void) => void): Promise<void> =>
    new Promise((resolve, reject) => start((error) => (error ? reject(error) : resolve())));
  return new WritableStream({
    start: (controller) => void sink.on("error", (error) => controller.error(error)),
    write: (chunk) => settled((done) => sink.write(chunk, done)),
    close: () => settled((done) => sink.end(done)),
    abort: (reason) => void sink.destroy(reason),
  });
}

Object.assign(Readable, { fromWeb: readableFrom, toWeb: readableTo });
Object.assign(Writable, { fromWeb: writableFrom, toWeb: writableTo });
Object.assign(Duplex, {
  fromWeb: ({ readable, writable }: ReadableWritablePair, options?: Options) =>
    Duplex.from({ readable: readableFrom(readable, options), writable: writableFrom(writable, options) } as never),
  toWeb: (both: Streams.Duplex) => ({ readable: readableTo(both), writable: writableTo(both) }),
});

const buffer = async (source: Source): Promise<Buffer<ArrayBuffer>> =>
  Buffer.concat(await Array.fromAsync(source, (chunk) => bytesOf(chunk)));
const text = async (source: Source): Promise<string> => new TextDecoder().decode(await buffer(source));

export const consumers: object = {
  buffer,
  text,
  json: async (source: Source) => JSON.parse(await text(source)),
  arrayBuffer: async (source: Source) => new Uint8Array(await buffer(source)).buffer,
  blob: async (source: Source) => new Blob([await buffer(source)]),
};
