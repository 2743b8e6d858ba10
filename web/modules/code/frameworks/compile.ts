// Compiles one file with the project's own compiler, for a build or for a test.
import type { Plugin } from "../runtime/loader/rules";
import type { Node } from "../runtime/node";
import type { Compiled } from "./protocol";
import { compileStyles } from "./styles";
import { compileSvelte, compileSvelteModule } from "./svelte";
import { Toolchain } from "./toolchain";
import { compileVue } from "./vue";

/** Undefined for a file that is no component. A fault in the file is thrown as a CompileError. */
function compileComponent(tools: Toolchain, path: string, code: string): Promise<Compiled> | undefined {
  if (path.endsWith(".vue")) return compileVue(tools, path, code);
  if (path.endsWith(".svelte")) return compileSvelte(tools, path, code);
  if (/\.svelte(\.\w+)*\.[jt]s$/.test(path)) return compileSvelteModule(tools, path, code);
  return undefined;
}

/** Compiles a component, or else a stylesheet. */
export async function compile(tools: Toolchain, path: string, code: string): Promise<Compiled> {
  const language = path.slice(path.lastIndexOf(".") + 1).replace(/^html?$/, "css");
  return (
    compileComponent(tools, path, code) ?? { code: await compileStyles(tools, path, code, language), language: "css" }
  );
}

/** A loader's transform for Vue's and Svelte's files. Their styles are left out. `server` says that there is no DOM. */
export function componentTransform(node: Node, root: string, server: boolean): NonNullable<Plugin["transform"]> {
  const tools = new Toolchain(node, root, server ? "server" : "test");
  return (source, id) =>
    compileComponent(tools, id, source)?.then(({ code, language, mappings }) => ({
      code,
      language: language === "css" ? undefined : language,
      map: mappings ? { mappings } : null,
    }));
}
