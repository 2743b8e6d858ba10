// node:fs: memfs's, on the mirror. Each asynchronous call that takes a path is its synchronous twin, settled.
import { Volume } from "@jsonjoy.com/fs-node";
import { createFsFromVolume } from "memfs";
import type { Fs } from "../node";
import type { ChangingTree } from "./changes";
import { madeByNode, nodeError } from "./errors";
import { fetching, type Method, type Methods, prepareCopy } from "./fetching";
import { Refusal } from "./mirror";
import { keepInside, spelled } from "./paths";

interface Surroundings {
  /** Runs a callback in a later turn of the event loop, which waits for it. */
  defer(callback: () => void): void;
  print(data: string | Uint8Array): void;
}

const twoPaths: string[] = ["copyFile", "cp", "link", "rename", "symlink"];
const onePath: string[] = [
  ...["access", "appendFile", "chmod", "chown", "lchmod", "lchown", "lstat", "lutimes", "mkdir", "mkdtemp", "open"],
  ...["opendir", "readdir", "readFile", "readlink", "realpath", "rm", "rmdir", "stat", "statfs", "truncate", "unlink"],
  ...["utimes", "writeFile", "exists", "glob"],
];

export function createFs(tree: ChangingTree, surroundings: Surroundings): Fs {
  const volume = new Volume(tree);
  const methods = volume as unknown as Methods;
  Object.assign(methods, fetching(tree, { ...methods, statSync: volume.statSync.bind(volume) }));
  Object.assign(methods, withStandardStreams({ ...methods }, surroundings));
  const copy = methods.cp;
  for (const name of [...onePath, ...twoPaths]) {
    const sync = guarded(tree, name, methods[`${name}Sync`].bind(volume));
    methods[`${name}Sync`] = sync;
    methods[name] = withCallback((...values) => tree.mirror.settled(() => sync(...values)), surroundings);
  }
  // It is many steps, and its filter may be asynchronous, so it is not run again: what it needs is fetched first.
  methods.cp = withCallback(async (from, to, options) => {
    const prepare = guarded(tree, "cp", (from, to) => options?.filter || prepareCopy(tree, from, to));
    await tree.mirror.settled(() => prepare(from, to));
    await new Promise((resolve, reject) =>
      copy(spelled(from), spelled(to), options, (error: unknown) => (error ? reject(error) : resolve(undefined))),
    );
  }, surroundings);
  const { exists, openAsBlob } = methods;
  methods.exists = (path, callback) => exists(path, (_: unknown, found: boolean) => callback(found === true));
  methods.openAsBlob = async (path, options) =>
    (await volume.promises.readFile(path)) && openAsBlob(spelled(path), options);
  for (const name of ["realpath", "realpathSync"]) Object.assign(methods[name], { native: methods[name] });

  for (const name of ["ReadStream", "WriteStream"]) methods[name] = callable(methods[name], volume);

  // The getters of memfs fail on a copy of the module, such as graceful-fs makes, so only their values are kept.
  const fs = { ...createFsFromVolume(volume) } as unknown as Methods;
  const promisified = Symbol.for("nodejs.util.promisify.custom");
  Object.assign(fs.exists, { [promisified]: (path: string) => new Promise((resolve) => fs.exists(path, resolve)) });
  Object.assign(fs, { promises: promisesOf(volume) });
  delete fs.__vol;
  return fs as unknown as Fs;
}

/** Descriptor 0 is empty, and 1 and 2 are the output. */
function withStandardStreams(plain: Methods, { print, defer }: Surroundings): Methods {
  const isOutput = (file: unknown): boolean => [1, 2, "/dev/stdout", "/dev/stderr"].includes(file as number);
  const writing =
    (name: string): Method =>
    (file, data, ...rest) => {
      if (!isOutput(file)) return plain[name](file, data, ...rest);
      const [offset, length] = typeof data !== "string" && typeof rest[0] === "number" ? rest : [0];
      const part =
        typeof data === "string"
          ? data
          : data.subarray(offset, typeof length === "number" ? offset + length : undefined);
      print(part);
      if (name === "write") defer(() => rest.at(-1)(null, Buffer.byteLength(part), data));
      return name === "writeSync" ? Buffer.byteLength(part) : undefined;
    };
  return {
    ...Object.fromEntries(["write", "writeSync", "writeFileSync"].map((name) => [name, writing(name)])),
    readFileSync(file, options) {
      if (file !== 0 && file !== "/dev/stdin") return plain.readFileSync(file, options);
      return (typeof options === "string" ? options : options?.encoding) ? "" : Buffer.alloc(0);
    },
  };
}

/** Lets no miss be swallowed, and no refusal out but as Node's error. */
function guarded({ mirror, process }: ChangingTree, name: string, method: Method): Method {
  const paths = name === "glob" || name === "exists" ? 0 : twoPaths.includes(name) ? 2 : 1;
  return (...values) => {
    const misses = mirror.misses;
    try {
      const given = values.map((value, index) => (index < paths ? spelled(value) : value));
      if (name !== "symlink") for (const path of given.slice(0, paths)) keepInside(path, process.cwd());
      const result = method(...given);
      if (mirror.misses === misses) return result;
    } catch (thrown) {
      const error = thrown instanceof Refusal ? nodeError(thrown, name, values[0]) : thrown;
      if (mirror.misses === misses) throw Object.defineProperty(error, madeByNode, { value: true });
    }
    throw mirror.miss();
  };
}

function withCallback(method: Method, { defer }: Surroundings): Method {
  return (...values) => {
    const callback = values.pop();
    if (typeof callback !== "function")
      throw Object.assign(new TypeError('The "cb" argument must be of type function.'), {
        code: "ERR_INVALID_ARG_TYPE",
      });
    method(...values).then(
      (result: unknown) => defer(() => (result === undefined ? callback(null) : callback(null, result))),
      (error: unknown) => defer(() => callback(error)),
    );
  };
}

/** graceful-fs applies a stream's constructor to an object of its own, which memfs's classes do not allow. */
function callable(bound: Method, volume: Volume): Method {
  const base = Object.getPrototypeOf(bound);
  function Stream(this: unknown, path: unknown, given: unknown): unknown {
    const options = typeof given === "string" ? { encoding: given } : given;
    return this instanceof Stream
      ? base.call(this, volume, path ?? "", options)
      : Reflect.construct(Stream, [path, given]);
  }
  return Object.assign(Stream, { prototype: base.prototype });
}

function promisesOf(volume: Volume): object {
  const promises = { ...volume.promises } as unknown as Methods;
  delete promises.fs;
  for (const name of [...onePath, ...twoPaths].filter((name) => name in promises)) {
    const method = promises[name];
    // As in Node, the error gets the stack of whoever awaits it.
    promises[name] = async (...values) => {
      try {
        return await method(...values);
      } catch (thrown) {
        Error.captureStackTrace?.(Object(thrown));
        throw thrown;
      }
    };
  }
  promises.glob = async function* (pattern, options) {
    yield* await new Promise<unknown[]>((resolve, reject) =>
      (volume.glob as Method)(pattern, options, (error: unknown, found: unknown[]) =>
        error ? reject(error) : resolve(found),
      ),
    );
  };
  return promises;
}
