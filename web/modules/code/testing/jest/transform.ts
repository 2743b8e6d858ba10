// Gives the loader each file as the project's transformer would leave it.
import { basename, dirname, extname, join, parse } from "node:path";
import type { Rules, Source } from "../../runtime/loader/rules";
import type { Node } from "../../runtime/node";
import { defaultOf } from "./project-files";
import type { Settings, Syntax } from "./settings";

type Output = string | { code: string; map?: Source["map"] };

interface Own {
  createTransformer?(options: unknown): Own | Promise<Own>;
  process?(code: string, path: string, options: object): Output;
  processAsync?(code: string, path: string, options: object): Promise<Output>;
}

type Transform = (code: string, path: string) => Source | Promise<Source>;

const plain: Syntax = { modules: false, types: false, jsx: false };
/** Babel runs outside the test's environment, so these are taken before one is set up. */
const factoryGlobals: string[] = [
  ...Object.getOwnPropertyNames(globalThis),
  ..."arguments expect jest exports require module __filename __dirname".split(" "),
];
const moduleSyntax: RegExp = /^[ \t]*(import\s*[\w{*"']|export\s*[\w{*])|[;}]export\s*[{*]/m;

/** Says whether Jest runs a file as an ES module. */
export function esmTest(node: Node, { esmExtensions }: Settings): (path: string) => boolean {
  const isModuleFolder = (folder: string): boolean => {
    const manifest = join(folder, "package.json");
    if (node.fs.existsSync(manifest)) return JSON.parse(node.fs.readFileSync(manifest, "utf8")).type === "module";
    return folder !== "/" && isModuleFolder(dirname(folder));
  };
  return (path) =>
    esmExtensions !== undefined &&
    (esmExtensions.includes(extname(path)) || (path.endsWith(".js") && isModuleFolder(dirname(path))));
}

export async function transformRules(node: Node, settings: Settings): Promise<Pick<Rules, "inline" | "plugin">> {
  const isEsm = esmTest(node, settings);
  const compiled =
    (syntax: Syntax): Transform =>
    (code, path) =>
      limited(code, path, { ...syntax, modules: syntax.modules || isEsm(path) });
  const transforms: [RegExp, Transform][] = [];
  for (const entry of settings.transformers) {
    const transform =
      entry.kind === "loader"
        ? compiled(entry.syntax)
        : entry.kind === "own"
          ? await ownTransform(node, settings, entry.module, entry.options)
          : { style, asset }[entry.kind];
    transforms.push([new RegExp(entry.pattern), transform]);
  }
  const ignored = settings.ignored.map((pattern) => new RegExp(pattern));
  const transformOf = (path: string): Transform | undefined =>
    ignored.some((pattern) => pattern.test(path)) ? undefined : transforms.find(([pattern]) => pattern.test(path))?.[1];
  return {
    inline: (path) => transformOf(path) !== undefined || isEsm(path),
    plugin: {
      transform: (code, path) =>
        path.endsWith(".json") ? undefined : (transformOf(path) ?? compiled(plain))(code, path),
    },
  };
}

/** The loader compiles anything, so what the project's compiler would choke on is refused here. */
function limited(code: string, path: string, syntax: Syntax): Source {
  const typed = syntax.types && /\.[cm]?tsx?$/.test(path);
  const language = typed ? (path.endsWith("x") ? "tsx" : "ts") : syntax.jsx ? "jsx" : "js";
  if (syntax.modules || !moduleSyntax.test(code) || isScript(code))
    return { code, language, hoist: syntax.babel ? { factoryGlobals } : undefined };
  const message =
    `Cannot use import or export outside a module: Jest has no transform that makes CommonJS of ${path}. ` +
    "See transform, transformIgnorePatterns and the Babel config.";
  return { code: `throw new SyntaxError(${JSON.stringify(message)});`, language: "js" };
}

function isScript(code: string): boolean {
  try {
    new Function(code.replace(/^#!/, "//"));
    return true;
  } catch {
    return false;
  }
}

async function ownTransform(node: Node, settings: Settings, module: string, options: unknown): Promise<Transform> {
  const { rootDir } = settings;
  const exported = defaultOf(defaultOf(await node.loader({ preset: "tsx", root: rootDir }).import(module))) as Own;
  const own = exported.createTransformer ? await exported.createTransformer(options) : exported;
  const config = { rootDir, cwd: node.process.cwd(), globals: settings.globals, transform: [] };
  // Before Jest 27 the third argument was the config itself.
  const context = {
    ...config,
    config,
    configString: "",
    cacheFS: new Map(),
    instrument: false,
    transformerConfig: options,
  };
  const sourceOf = (output: Output): Source => {
    if (typeof output !== "string") return { code: output.code, map: output.map, language: "js" };
    if (settings.major < 28) return { code: output, language: "js" };
    throw new TypeError(`The transformer ${module} must return an object with a \`code\` key.`);
  };
  return (code, path) => {
    if (own.process) return sourceOf(own.process(code, path, context));
    if (own.processAsync) return own.processAsync(code, path, context).then(sourceOf);
    throw new TypeError(`The transformer ${module} has no \`process\` function.`);
  };
}

function style(_: string, path: string): Source {
  const names = 'new Proxy({}, { get: (_, key) => key === "__esModule" ? false : key })';
  return { code: `module.exports = ${path.includes(".module.") ? names : "{}"};`, language: "js" };
}

function asset(_: string, path: string): Source {
  const name = JSON.stringify(basename(path));
  if (!path.endsWith(".svg")) return { code: `module.exports = ${name};`, language: "js" };
  const title = parse(path).name.replace(/(?:^|[\W_]+)(\w?)/g, (_, letter: string) => letter.toUpperCase());
  const component = `function Svg${title}(props, ref) { return React.createElement("svg", { ...props, ref }, ${name}); }`;
  const exports = `{ __esModule: true, default: ${name}, ReactComponent: React.forwardRef(${component}) }`;
  return { code: `const React = require("react"); module.exports = ${exports};`, language: "js" };
}
