// Chooses the compiler that judges a project.
import { basename, dirname, join } from "node:path";
import type TypeScript from "typescript6";
import type { Node } from "../runtime/node";

export interface Compiler {
  ts: typeof TypeScript;
  /** The folder of its lib.*.d.ts. */
  libraries: string;
  read(path: string): string | undefined;
  /** Gives a project's options as this compiler must have them. */
  adapt(options: TypeScript.CompilerOptions): TypeScript.CompilerOptions;
}

const shippedLibraries: string = "/node_modules/.tabkeel/typescript";

/** The last version that is written in JavaScript. Later ones are native programs, with the same rules. */
const lastMajor: number = 6;

const installed: Map<string, Compiler> = new Map();

export async function compilerFor(node: Node, folder: string): Promise<Compiler> {
  const { home, version } = await node.settled(() => versionFor(node, folder));
  const major = Number(version?.match(/\d+/));
  if (!home || major > lastMajor) return shipped(node, major > 0 && major < lastMajor);
  const key = `${home}@${version}`;
  const compiler = installed.get(key) ?? (await load(node, join(home, "lib")));
  installed.set(key, compiler);
  return compiler;
}

/** The version that is installed, with its folder, or else the range that a manifest asks for. */
function versionFor({ fs }: Node, folder: string): { home?: string; version?: string } {
  const manifest = (at: string): Record<string, Record<string, string> & string> => {
    try {
      return Object(JSON.parse(new TextDecoder().decode(fs.readFileSync(join(at, "package.json")))));
    } catch {
      return {};
    }
  };
  let asked: string | undefined;
  for (let at = folder; ; at = dirname(at)) {
    const home = join(at, "node_modules/typescript");
    const { version } = manifest(home);
    if (version) return { home: fs.realpathSync(home), version };
    const { dependencies, devDependencies } = manifest(at);
    asked ??= devDependencies?.typescript ?? dependencies?.typescript;
    if (at === "/") return { version: asked };
  }
}

/** It is one script that needs only Node's modules. The loader would go through its megabytes four times to learn that. */
async function load(node: Node, libraries: string): Promise<Compiler> {
  const path = join(libraries, "typescript.js");
  const module = { exports: {} };
  const run = new Function(
    "module",
    "exports",
    "require",
    "__filename",
    "__dirname",
    await node.fs.promises.readFile(path, "utf8"),
  );
  run(module, module.exports, node.builtin, path, libraries);
  const ts = module.exports as typeof TypeScript;
  return { ts, libraries, read: ts.sys.readFile, adapt: (options) => options };
}

async function shipped(node: Node, forOlder: boolean): Promise<Compiler> {
  const { ts, libraries } = await node.shipped<typeof import("./shipped")>("typescript.js");
  // Version 6 changed these defaults.
  const defaults = forOlder ? { strict: false, types: ["*"], noUncheckedSideEffectImports: false } : {};
  return {
    ts,
    libraries: shippedLibraries,
    read: (path) => (dirname(path) === shippedLibraries ? libraries[basename(path)] : ts.sys.readFile(path)),
    // A deprecation is an error of the options, which would keep the code from being checked.
    adapt: (options) => ({ ...defaults, ...options, ignoreDeprecations: "6.0" }),
  };
}
