// How a project's modules are found and compiled.
import { componentTransform } from "../../frameworks/compile";
import type { Awaitable, Loader, Plugin, Rules } from "../../runtime/loader/rules";
import type { Node } from "../../runtime/node";
import type { RunRequest } from "../runner";
import { type Pattern, type Settings, toRegExp } from "./settings";
import { isStylesheet, loadStyles } from "./styles";

export async function rulesOf(node: Node, request: RunRequest<Settings>, loader: () => Loader): Promise<Rules> {
  const { settings } = request;
  const { root, conditions, jsxInject } = settings;
  const own = await ownPlugins(node, request, loader);
  const components = settings.components && componentTransform(node, root, settings.environment.name === "node");
  const asked = conditions.map((name) => (name === "development|production" ? "development" : name));
  return {
    preset: "vite",
    root,
    ...Object.fromEntries(Object.entries(settings.resolve).filter(([, value]) => value !== undefined)),
    ...(asked.length > 0 && { conditions: ["node", "development", ...asked] }),
    compilerOptions: settings.compilerOptions,
    defaultJsx: settings.defaultJsx,
    alias: aliasOf(settings),
    inline(path) {
      const matches = (pattern: Pattern): boolean =>
        typeof pattern === "string" ? path.includes(`/node_modules/${pattern}`) : toRegExp(pattern).test(path);
      if (settings.inline.some(matches)) return true;
      return settings.external.some(matches) ? false : undefined;
    },
    hoist: { objects: ["vi", "vitest"], from: ["vitest"], calls: ["mock", "unmock"], values: ["hoisted"] },
    plugin: {
      resolve: own.resolve,
      load: (id) =>
        after(own.load?.(id), (source) => source ?? (isStylesheet(id) ? loadStyles(node, settings, id) : undefined)),
      transform: (code, id) =>
        after(own.transform?.(code, id), (source) => {
          const text = source?.code ?? code;
          if (jsxInject && /\.[jt]sx$/.test(id)) return { ...source, code: `${jsxInject};${text}` };
          return (components ? components(text, id) : undefined) ?? source;
        }),
    },
  };
}

/** Waits only where it must, since `require` cannot. */
function after<T>(value: Awaitable<T>, next: (value: T) => Awaitable<T>): Awaitable<T> {
  return value instanceof Promise ? value.then(next) : next(value);
}

async function ownPlugins(node: Node, request: RunRequest<Settings>, loader: () => Loader): Promise<Plugin> {
  const { plugged, major } = request.settings;
  if (!plugged) return {};
  const [{ Projects }, { startPlugins }] = await Promise.all([import("./projects"), import("./plugins")]);
  const { own, config } = await new Projects(node, request, major).load(plugged.origin);
  return startPlugins(own, config, loader);
}

/** The first alias that fits is the only one used. A string fits the whole specifier, or its first folders. */
function aliasOf({ aliases }: Settings): Rules["alias"] {
  const compiled = aliases.map(({ find, replacement }) => ({
    find: typeof find === "string" ? find : toRegExp(find),
    replacement,
  }));
  return (specifier) => {
    const alias = compiled.find(({ find }) =>
      typeof find === "string"
        ? specifier === find || specifier.startsWith(find.endsWith("/") ? find : `${find}/`)
        : specifier.search(find) >= 0,
    );
    return alias && specifier.replace(alias.find, alias.replacement).replace(/^\/+/, "/");
  };
}
