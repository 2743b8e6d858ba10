// Compiles components, and modules with runes, with the project's Svelte.
import { linesOf, mappingsOf, placeBefore, through } from "./mappings";
import type { Compiled } from "./protocol";
import { compileStyles } from "./styles";
import { CompileError, type Toolchain } from "./toolchain";

interface Fault {
  message: string;
  /** The column counts from 0. */
  start?: { line: number; column: number };
}

interface Output {
  js: { code: string; map: object };
  css?: { code: string | null } | null;
  warnings: Fault[];
}

type Block = { content: string; attributes: { lang?: string }; markup: string };

interface Compiler {
  VERSION: string;
  compile(source: string, options: object): Output;
  compileModule?(source: string, options: object): Output;
  preprocess(source: string, steps: object, options: object): Promise<{ code: string; map?: object }>;
}

export async function compileSvelte(tools: Toolchain, path: string, source: string): Promise<Compiled> {
  const svelte = await tools.need<Compiler>("svelte/compiler", path);
  const steps = {
    // From version 5 it takes out the types itself.
    async script({ content, attributes, markup }: Block): Promise<{ code: string } | undefined> {
      if (attributes.lang !== "ts" || Number.parseInt(svelte.VERSION, 10) >= 5) return undefined;
      return { code: (await tools.stripTypes(path, content, lineOf(markup, content))).code };
    },
    async style({ content, attributes, markup }: Block): Promise<{ code: string } | undefined> {
      if (tools.target !== "page" && attributes.lang) return { code: "" };
      const css =
        tools.target === "page"
          ? await compileStyles(tools, path, content, attributes.lang, lineOf(markup, content))
          : content;
      return css.trim() === content.trim() ? undefined : { code: css };
    },
  };
  const { code, map } = await svelte.preprocess(source, steps, { filename: path });
  const sourcemap = code === source ? undefined : map;
  return outputOf(path, () => svelte.compile(code, { ...optionsFor(tools, svelte, path), css: "external", sourcemap }));
}

function optionsFor({ target }: Toolchain, { compileModule }: Compiler, path: string): object {
  // Version 4 has no modules with runes, and another word for the server.
  const server = compileModule ? "server" : "ssr";
  return { filename: path, dev: true, ...(target === "server" && { generate: server }) };
}

function lineOf(markup: string, block: string): number {
  return markup.slice(0, markup.indexOf(block)).split("\n").length;
}

export async function compileSvelteModule(tools: Toolchain, path: string, source: string): Promise<Compiled> {
  const svelte = await tools.need<Compiler>("svelte/compiler", path);
  const { compileModule } = svelte;
  const typed = path.endsWith(".ts");
  if (!compileModule) return { code: source, language: typed ? "ts" : "js" };
  const { code, mappings } = typed ? await tools.stripTypes(path, source) : { code: source, mappings: "" };
  return outputOf(path, () => compileModule(code, optionsFor(tools, svelte, path)), mappings);
}

/** `earlier` maps what the compiler is given to the file, if that differs. */
function outputOf(path: string, compile: () => Output, earlier?: string): Compiled {
  const faultOf = ({ message, start = { line: 1, column: 0 } }: Fault): CompileError => {
    const { line, column } = placeBefore(earlier, start.line, start.column + 1);
    return new CompileError(path, message.split("\nhttps:")[0], line, column);
  };
  try {
    const { js, css, warnings } = compile();
    return {
      code: js.code,
      language: "js",
      mappings: mappingsOf(through(linesOf(js.map), earlier)),
      css: css?.code ?? "",
      warnings: path.includes("/node_modules/") ? [] : warnings.map((warning) => faultOf(warning).problem),
    };
  } catch (thrown) {
    throw (thrown as Fault).start ? faultOf(thrown as Fault) : thrown;
  }
}
