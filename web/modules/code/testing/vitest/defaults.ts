// What Vitest assumes where a config is silent, by its major version.
import { dirname, join } from "node:path";
import type { Node } from "../../runtime/node";
import type { Invocation } from "../runner";
import type { TestConfig } from "./config";

const SHIPPED_MAJOR = 5;
/** The last that keeps a mock's calls between tests and waits for an assertion that nobody awaited. */
const LENIENT_MAJOR = 4;

export function defaultsOf(major: number): TestConfig & { include: string[]; exclude: string[] } {
  const tools = "karma,rollup,webpack,vite,vitest,jest,ava,babel,nyc,cypress,tsup,build,eslint,prettier";
  const older = ["**/dist/**", "**/cypress/**", "**/.{idea,cache,output,temp}/**", `**/{${tools}}.config.*`];
  const faked = "setTimeout clearTimeout setImmediate clearImmediate setInterval clearInterval Date".split(" ");
  return {
    include: ["**/*.{test,spec}.?(c|m)[jt]s?(x)"],
    exclude: ["**/node_modules/**", "**/.git/**", ...(major < 4 ? older : [])],
    environment: "node",
    globals: false,
    testTimeout: 5000,
    hookTimeout: 10_000,
    maxConcurrency: 5,
    clearMocks: major >= 5,
    forceRerunTriggers: ["**/package.json", "**/{vitest,vite}.config.*"],
    reporters: ["default"],
    coverage: { exclude: [], reporter: ["text", "html", "clover", "json"] },
    fakeTimers: { loopLimit: 10_000, shouldClearNativeTimers: true, toFake: major < 3 ? (faked as []) : undefined },
    sequence: { hooks: major < 2 ? "parallel" : "stack", setupFiles: "parallel" },
    snapshotFormat: { printBasicPrototype: false, escapeString: major < 1 },
  };
}

/** The installed version, or else the declared one. */
export async function majorOf(node: Node, { root, inferred }: Invocation): Promise<number> {
  const read = async (path: string): Promise<Record<string, Record<string, string>> | undefined> => {
    const text = await node.fs.promises.readFile(path, "utf8").catch(() => undefined);
    return text ? JSON.parse(text.trim()) : undefined;
  };
  const folders = foldersUpFrom(root);
  const [installed, manifests] = await Promise.all(
    ["node_modules/vitest/package.json", "package.json"].map((name) =>
      Promise.all(folders.map((folder) => read(`${folder.replace(/\/$/, "")}/${name}`))),
    ),
  );
  const declared = manifests.map((manifest) => manifest?.devDependencies?.vitest ?? manifest?.dependencies?.vitest);
  const version = [...installed.map((manifest) => manifest?.version), ...declared].find(Boolean);
  if (!version && inferred) return LENIENT_MAJOR;
  return Number(/^[\^~=v\s]*(\d+)/.exec(String(version))?.[1] ?? SHIPPED_MAJOR);
}

/** Vite 8 imports React's JSX runtime unasked, where earlier ones call `React.createElement`. Vitest 4 brings it. */
export async function defaultJsxOf(node: Node, root: string, major: number): Promise<string | undefined> {
  const installed = (name: string, from: string): string | undefined => {
    const paths = foldersUpFrom(from).map((folder) => join(folder, "node_modules", name, "package.json"));
    const found = paths.find((path) => node.fs.existsSync(path));
    return found && String(node.fs.realpathSync(found));
  };
  const version = await node.settled(() => {
    const vitest = installed("vitest", root);
    const vite = installed("vite", vitest ? dirname(vitest) : root);
    return vite && JSON.parse(String(node.fs.readFileSync(vite, "utf8"))).version;
  });
  return (version ? Number.parseInt(version, 10) >= 8 : major >= 4) ? "react-jsx" : undefined;
}

export function foldersUpFrom(folder: string): string[] {
  return folder === "/" ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}
