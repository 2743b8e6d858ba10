// node:fs/promises on the files that the call was lent. The rules are applied on the other side.
import { Buffer } from "buffer/";
import paths from "path-browserify";
import type { FileAnswer, FileRequest } from "../../../sdk/tasks";
import type { FileReply } from "../protocol";

type Info = NonNullable<FileAnswer["info"]>;
type Name = string | URL;
interface Options {
  encoding?: string | null;
  flag?: string;
  recursive?: boolean;
  force?: boolean;
  withFileTypes?: boolean;
}

/** Each code of Node with its number and words. */
const faults = {
  ENOENT: [-2, "no such file or directory"],
  EIO: [-5, "i/o error"],
  EACCES: [-13, "permission denied"],
  EEXIST: [-17, "file already exists"],
  ENOTDIR: [-20, "not a directory"],
  EISDIR: [-21, "illegal operation on a directory"],
  EINVAL: [-22, "invalid argument"],
  EFBIG: [-27, "file too large"],
  ENOTEMPTY: [-39, "directory not empty"],
} as const;
type Code = keyof typeof faults;

const codes: Record<string, Code> = {
  not_found: "ENOENT",
  denied: "EACCES",
  needs_approval: "EACCES",
  conflict: "EEXIST",
  too_large: "EFBIG",
  invalid_arguments: "EINVAL",
};

export const constants = { F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4, COPYFILE_EXCL: 1 } as const;

export function createFiles(send: (request: FileRequest) => Promise<FileReply>): object {
  const ask = async (syscall: string, op: FileRequest["op"], name: Name, more?: object): Promise<FileAnswer> => {
    const { answer, error } = await send({ op, path: lentPath(name), ...more });
    if (!error) return answer ?? {};
    const code = codeOf(error.code, error.message);
    // Node's words would hide which rule or limit it was.
    throw fault(code, syscall, name, ["EACCES", "EINVAL", "EFBIG", "EIO"].includes(code) ? error.message : "");
  };
  const info = async (syscall: string, name: Name): Promise<Info> => (await ask(syscall, "stat", name)).info as Info;
  const read = async (name: Name): Promise<Buffer> =>
    Buffer.from((await ask("open", "read", name)).data ?? "", "base64");
  const list = async (name: Name): Promise<Info[]> => (await ask("scandir", "list", name)).entries ?? [];
  const needParent = async (syscall: string, name: Name): Promise<void> => {
    const parent = await unlessMissing(info(syscall, paths.dirname(lentPath(name))));
    if (!parent?.folder) throw fault(parent ? "ENOTDIR" : "ENOENT", syscall, name);
  };
  const write = async (name: Name, data: unknown, { encoding, flag = "w" }: Options): Promise<void> => {
    let bytes = bytesOf(data, encoding);
    await needParent("open", name);
    if (flag.includes("x") && (await unlessMissing(info("open", name)))) throw fault("EEXIST", "open", name);
    if (!/^[wa]/.test(flag)) throw fault("EINVAL", "open", name, `The sandbox lacks the flag ${flag}; use w or a.`);
    if (flag.startsWith("a")) bytes = Buffer.concat([(await unlessMissing(read(name))) ?? Buffer.alloc(0), bytes]);
    await ask("open", flag.startsWith("a") ? "extend" : "write", name, { data: bytes.toString("base64") });
  };
  const stat = async (name: Name): Promise<object> => {
    const { folder, size = 0, time = 0 } = await info("stat", name);
    return Object.assign(new Kind(folder), { size, mtimeMs: time, mtime: new Date(time) });
  };
  const remove = async (name: Name, { recursive, force }: Options = {}): Promise<void> => {
    const found = await (force ? unlessMissing(info("rm", name)) : info("rm", name));
    if (found?.folder && !recursive) throw fault("EISDIR", "rm", name);
    if (found) await ask("rm", "remove", name);
  };
  const copy = async (from: Name, to: Name, { recursive }: Options = {}): Promise<void> => {
    if (!(await info("cp", from)).folder) {
      await ask("cp", "write", to, { data: (await ask("cp", "read", from)).data });
      return;
    }
    if (!recursive) throw fault("EISDIR", "cp", from);
    if (paths.join(lentPath(to), "/").startsWith(paths.join(lentPath(from), "/"))) throw fault("EINVAL", "cp", to);
    await ask("cp", "mkdir", to);
    for (const { name } of await list(from)) await copy(child(from, name), child(to, name), { recursive });
  };

  const operations = {
    async readFile(name: Name, options?: Options | string): Promise<Buffer | string> {
      const [bytes, { encoding }] = [await read(name), optionsOf(options)];
      return encoding ? bytes.toString(encoding) : bytes;
    },
    writeFile: (name: Name, data: unknown, options?: Options | string) => write(name, data, optionsOf(options)),
    appendFile: (name: Name, data: unknown, options?: Options | string) =>
      write(name, data, { flag: "a", ...optionsOf(options) }),
    async readdir(name: Name, options?: Options | string): Promise<unknown[]> {
      const { recursive, withFileTypes } = optionsOf(options);
      const found: unknown[] = [];
      const folders = [""];
      for (const folder of folders) {
        const parentPath = folder ? child(name, folder) : name;
        for (const entry of await list(parentPath)) {
          const path = paths.join(folder, entry.name);
          found.push(withFileTypes ? Object.assign(new Kind(entry.folder), { name: entry.name, parentPath }) : path);
          if (recursive && entry.folder) folders.push(path);
        }
      }
      return found;
    },
    stat,
    lstat: stat,
    access: async (name: Name) => void (await info("access", name)),
    realpath: async (name: Name) => (await info("realpath", name)) && lentPath(name),
    async mkdir(name: Name, options?: Options): Promise<void> {
      const found = await unlessMissing(info("mkdir", name));
      if (found && !(found.folder && options?.recursive)) throw fault("EEXIST", "mkdir", name);
      if (!options?.recursive) await needParent("mkdir", name);
      if (!found) await ask("mkdir", "mkdir", name);
    },
    async mkdtemp(prefix: string): Promise<string> {
      const name = prefix + crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
      await ask("mkdtemp", "mkdir", name);
      return name;
    },
    rm: remove,
    unlink: (name: Name) => remove(name),
    async rmdir(name: Name, options?: Options): Promise<void> {
      if ((await list(name)).length > 0 && !options?.recursive) throw fault("ENOTEMPTY", "rmdir", name);
      await ask("rmdir", "remove", name);
    },
    async rename(from: Name, to: Name): Promise<void> {
      const [source, target] = [await info("rename", from), await unlessMissing(info("rename", to))];
      if (lentPath(from) === lentPath(to)) return;
      // Two spellings may be one file, which replacing would lose.
      const fold = (name: Name): string => lentPath(name).normalize().toLowerCase();
      if (target && !target.folder && !source.folder && fold(from) !== fold(to)) {
        await copy(from, to);
        await ask("rename", "remove", from);
        return;
      }
      await needParent("rename", to);
      await ask("rename", "move", from, { to: lentPath(to) });
    },
    copyFile: async (from: Name, to: Name, mode: number = 0) =>
      write(to, await read(from), { flag: mode & constants.COPYFILE_EXCL ? "wx" : "w" }),
    cp: copy,
  };
  return { ...inTurns(operations), constants };
}

/** Runs one operation at a time: the page takes one request at a time, and appends must not overlap. */
function inTurns(operations: Record<string, (...values: never[]) => Promise<unknown>>): object {
  let last: Promise<void> | undefined;
  const entries = Object.entries(operations).map(([name, operation]) => [
    name,
    async (...values: never[]): Promise<unknown> => {
      const [earlier, { promise, resolve }] = [last, Promise.withResolvers<void>()];
      last = promise;
      await earlier;
      try {
        return await operation(...values);
      } finally {
        resolve();
      }
    },
  ]);
  return Object.fromEntries(entries);
}

/** What Node's Stats and Dirent have in common. */
class Kind {
  #folder: boolean;

  constructor(folder: boolean) {
    this.#folder = folder;
  }

  isFile(): boolean {
    return !this.#folder;
  }

  isDirectory(): boolean {
    return this.#folder;
  }

  isSymbolicLink(): boolean {
    return false;
  }
}

/** node:path turns "assets://a" into "assets:/a" or "/assets:/a", which mean the same. */
function lentPath(name: Name): string {
  const path = name instanceof URL && name.protocol === "file:" ? decodeURIComponent(name.pathname) : name;
  if (typeof path !== "string") throw badType("The path must be a string or a file: URL.");
  const [prefix = "", store] = /^\/?(assets|agent):\/*/.exec(path) ?? [];
  // A path that climbs out keeps its "..", and is refused.
  const inside = paths.normalize(path.slice(prefix.length).replace(/^\/+/, "")).replace(/^\.\/?$|\/$/, "");
  return store ? `${store}://${inside}` : `/${inside}`;
}

function child(folder: Name, name: string): string {
  return folder instanceof URL ? paths.join(lentPath(folder), name) : paths.join(folder, name);
}

function optionsOf(options?: Options | string): Options {
  return typeof options === "string" ? { encoding: options } : (options ?? {});
}

function bytesOf(data: unknown, encoding?: string | null): Buffer {
  if (typeof data === "string") return Buffer.from(data, encoding ?? "utf8");
  if (ArrayBuffer.isView(data)) return Buffer.from(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
  throw badType("The data must be a string, a Buffer or a typed array.");
}

async function unlessMissing<Value>(work: Promise<Value>): Promise<Value | undefined> {
  try {
    return await work;
  } catch (thrown) {
    if ((thrown as { code?: Code }).code !== "ENOENT") throw thrown;
    return undefined;
  }
}

function codeOf(code: string, message: string): Code {
  if (code === "invalid_arguments" && /: is a directory/i.test(message)) return "EISDIR";
  if (code === "invalid_arguments" && /: not a directory/i.test(message)) return "ENOTDIR";
  return codes[code] ?? "EIO";
}

function fault(code: Code, syscall: string, name: Name, detail: string = ""): Error {
  const [errno, words] = faults[code];
  const message = `${code}: ${words}, ${syscall} '${name}'${detail && ` (${detail})`}`;
  return Object.assign(new Error(message), { errno, code, syscall, path: String(name) });
}

function badType(message: string): Error {
  return Object.assign(new TypeError(message), { code: "ERR_INVALID_ARG_TYPE" });
}
