// biome-ignore lint/style/useNodejsImportProtocol: this is the npm package, for browsers.
import { Buffer } from "buffer";
import { statusMatrix } from "isomorphic-git";

globalThis.Buffer = Buffer;

// isomorphic-git trusts only an index that it has refreshed itself. Keeping its
// writes in memory lets it skip hashing, and leaves the folder the same for both.
const written = new Map();

/** Node's file calls over a folder's handle. Each folder is listed once, and its handles are reused. */
function fileSystem(root) {
  const listings = new Map();
  const list = (path) => {
    if (!listings.has(path)) {
      const listing = find(path).then(async (folder) => new Map(await Array.fromAsync(folder.entries())));
      listings.set(path, listing);
    }
    return listings.get(path);
  };
  const clean = (path) => path.replace(/\/+\.?$/, "").replace(/^\/+/, "");
  const find = async (path) => {
    if (!path) return root;
    const cut = path.lastIndexOf("/");
    const handle = (await list(path.slice(0, Math.max(cut, 0)))).get(path.slice(cut + 1));
    if (!handle) throw Object.assign(new Error(`${path} does not exist`), { code: "ENOENT" });
    return handle;
  };
  const open = async (path) => {
    const handle = await find(clean(path));
    return handle.kind === "file" ? (written.get(path) ?? handle.getFile()) : undefined;
  };
  const stat = async (path) => {
    const file = await open(path);
    const time = file?.lastModified ?? 0;
    return {
      ...{ mode: file ? 0o100644 : 0o40000, size: file?.size ?? 0, mtimeMs: time, ctimeMs: time },
      ...{ dev: 0, ino: 0, uid: 0, gid: 0 },
      ...{ isFile: () => Boolean(file), isDirectory: () => !file, isSymbolicLink: () => false },
    };
  };
  const unused = async () => {
    throw new Error("A status does not need this call.");
  };
  return {
    stat,
    lstat: stat,
    readdir: async (path) => [...(await list(clean(path))).keys()],
    async readFile(path, options) {
      const file = await open(path);
      return (options?.encoding ?? options) === "utf8" ? file.text() : new Uint8Array(await file.arrayBuffer());
    },
    writeFile: async (path, data) => void written.set(path, new File([data], path)),
    ...{ mkdir: unused, rmdir: unused, unlink: unused, readlink: unused, symlink: unused },
  };
}

/** Rows of the status matrix (HEAD, disk, index) as git's letters. */
const letters = { 121: " M", 101: " D", "020": "??", 122: "M " };

/** The lines of `git status --short`. */
export async function status(root) {
  const rows = await statusMatrix({ fs: fileSystem(root), dir: "/" });
  return rows.flatMap(([path, ...row]) => (row.join("") === "111" ? [] : `${letters[row.join("")]} ${path}`));
}
