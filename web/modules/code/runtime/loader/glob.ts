// Vite's `import.meta.glob`.
import picomatch from "picomatch/posix.js";
import type { Disk } from "./disk";
import type { Namespace } from "./namespaces";
import { folderOf, isRelative, join } from "./paths";
import type { Rules } from "./rules";

interface Options {
  eager?: boolean;
  import?: string;
  query?: string | Record<string, string>;
  /** The older way to write a query and its default export. */
  as?: string;
  base?: string;
  exhaustive?: boolean;
}

export interface Globbed {
  /** The call's arguments, as JSON. */
  call: string;
  eager?: boolean;
  /** The one export that is wanted. */
  name?: string;
  files: { key: string; specifier: string }[];
}

export function globbed(call: unknown[], importer: string, disk: Disk, rules: Rules): Globbed {
  const [given, { eager, query, as, base, exhaustive, ...options } = {}] = call as [
    string | string[] | undefined,
    Options?,
  ];
  const root = rules.root ?? "/";
  const from = base?.startsWith("/") ? join(root, `.${base}`) : join(folderOf(importer), base ?? ".");
  const absolute = (pattern: string): string => {
    if (isRelative(pattern)) return join(from, pattern);
    if (pattern.startsWith("/")) return join(root, `.${pattern}`);
    return pattern.startsWith("**")
      ? `/${pattern}`
      : join(root, [rules.alias?.(pattern, importer) ?? pattern].flat()[0]);
  };
  const patterns = [given ?? []].flat();
  const wanted = patterns.filter((pattern) => !pattern.startsWith("!")).map(absolute);
  const ignore = patterns.flatMap((pattern) => (pattern.startsWith("!") ? absolute(pattern.slice(1)) : []));
  const under = (path: string, depth: number): string[] => {
    const kind = disk.kindOf(path);
    if (kind !== "folder") return kind ? [path] : [];
    const entries = depth > 0 ? disk.paths(path) : [];
    return entries.flatMap((entry) =>
      exhaustive || !/\/(node_modules|\.[^/]*)$/.test(entry) ? under(entry, depth - 1) : [],
    );
  };
  const paths = wanted.flatMap((pattern) => {
    const { base, glob } = picomatch.scan(pattern);
    const matches = picomatch(pattern, { ignore, dot: exhaustive });
    return under(base || "/", glob.includes("**") ? 64 : glob.split("/").length).filter((path) => matches(path));
  });
  const relative = base || patterns.every((pattern) => /^[.!]/.test(pattern));
  const search = typeof query === "object" ? String(new URLSearchParams(query)) : (query ?? as);
  const files = [...new Set(paths)]
    .filter((path) => path !== importer)
    .sort()
    .map((path) => ({
      key: relative ? between(from, path) : between(root, path).replace(/^\.\//, "/"),
      specifier: path + (search?.replace(/^\??/, "?") ?? ""),
    }));
  return { call: JSON.stringify(call), eager, name: options.import ?? (as && "default"), files };
}

/** The function that a module calls. `load` gives what it has imported already, or a promise for the rest. */
export function globFunction(
  all: Globbed[],
  loaded: (specifier: string) => Namespace,
  load: (specifier: string) => Promise<Namespace>,
) {
  return (...call: unknown[]): Record<string, unknown> => {
    const found = all.find((glob) => glob.call === JSON.stringify(call));
    if (!found) throw new SyntaxError("import.meta.glob takes only literals.");
    const pick = (namespace: Namespace): unknown =>
      found.name && found.name !== "*" ? namespace[found.name] : namespace;
    return Object.fromEntries(
      found.files.map(({ key, specifier }) => [
        key,
        found.eager ? pick(loaded(specifier)) : () => load(specifier).then(pick),
      ]),
    );
  };
}

function between(folder: string, path: string): string {
  const [from, to] = [folder, path].map((whole) => whole.split("/").filter(Boolean));
  while (from.length > 0 && from[0] === to[0]) {
    from.shift();
    to.shift();
  }
  return (from.length > 0 ? "../".repeat(from.length) : "./") + to.join("/");
}
