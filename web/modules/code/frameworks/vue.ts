// Compiles a single-file component with the project's Vue, into one module and its styles.
import { createHash } from "node:crypto";
import { linesOf, mappingsOf } from "./mappings";
import type { Compiled } from "./protocol";
import { compileStyles } from "./styles";
import { CompileError, type Toolchain } from "./toolchain";

interface Block {
  content: string;
  lang?: string;
  src?: string;
  loc: { start: { line: number; column: number } };
}

interface Descriptor {
  script: Block | null;
  scriptSetup: Block | null;
  template: (Block & { ast?: object; map?: object }) | null;
  styles: (Block & { scoped?: boolean; module?: string | boolean })[];
  slotted: boolean;
}

type Fault = string | (Error & { loc?: { start?: Block["loc"]["start"] } & Partial<Block["loc"]["start"]> });
type StyleFault = Error & { reason?: string; line?: number; column?: number };

interface Compiler {
  parse(source: string, options: object): { descriptor: Descriptor; errors: Fault[] };
  compileScript(descriptor: Descriptor, options: object): { content: string; map?: object; bindings?: object };
  invalidateTypeCache(file: string): void;
  registerTS(load: () => unknown): void;
  compileTemplate(options: object): { code: string; map?: object; errors: Fault[] };
  compileStyleAsync(options: object): Promise<{ code: string; modules?: object; errors: StyleFault[] }>;
}

/** One file on its way through the compiler. */
interface Component {
  tools: Toolchain;
  vue: Compiler;
  path: string;
  descriptor: Descriptor;
  id: string;
}

type Part = { code: string; map?: object };

const main: string = "_sfc_main";

export async function compileVue(tools: Toolchain, path: string, source: string): Promise<Compiled> {
  await tools.need("vue/package.json", path);
  // "vue/compiler-sfc" is the same, but would have all of TypeScript read ahead.
  const vue = await tools.need<Compiler>("@vue/compiler-sfc", path, tools.find("vue/package.json", path));
  const { descriptor, errors } = vue.parse(source, { filename: path });
  if (errors.length > 0) throw faultAt(path, errors[0]);
  const id = createHash("sha256").update(path).digest("hex").slice(0, 8);
  const component: Component = { tools, vue, path, descriptor, id };
  const lang = (descriptor.scriptSetup ?? descriptor.script)?.lang;
  const language = lang === "ts" || lang === "tsx" || lang === "jsx" ? lang : "js";
  const script = await scriptOf(component);
  const template = await templateOf(component, script.bindings, language.startsWith("ts"));
  const { css, modules } = await stylesOf(component);
  const added = [
    template.code && "render: _sfc_render",
    descriptor.styles.some(({ scoped }) => scoped) && `__scopeId: "data-v-${id}"`,
    Object.keys(modules).length > 0 && `__cssModules: ${JSON.stringify(modules)}`,
    `__file: ${JSON.stringify(path)}`,
  ];
  const end = `Object.assign(${main}.__vccOpts || ${main}, { ${added.filter(Boolean).join(", ")} });\nexport default ${main};`;
  return { ...joined([script, template, { code: end }]), language, css };
}

async function scriptOf({ tools, vue, path, descriptor, id }: Component): Promise<Part & { bindings?: object }> {
  const block = descriptor.scriptSetup ?? descriptor.script;
  if (!block) return { code: `const ${main} = {};` };
  if (block.src) return { code: `import ${main} from ${JSON.stringify(block.src)};` };
  const { node } = tools;
  const read = new Set<string>();
  // For the types of props that other files declare.
  const fs = {
    fileExists: (file: string): boolean => node.fs.statSync(file, { throwIfNoEntry: false })?.isFile() ?? false,
    realpath: (file: string): string => node.fs.realpathSync(file),
    readFile(file: string): string {
      tools.readings++;
      read.add(file);
      return node.fs.readFileSync(file, "utf8");
    },
  };
  const compile = (): Part & { bindings?: object } => {
    try {
      const { content, map, bindings } = vue.compileScript(descriptor, { id, genDefaultAs: main, sourceMap: true, fs });
      return { code: content, map, bindings };
    } catch (thrown) {
      throw node.isMiss(thrown) ? thrown : scriptFault(path, block, thrown as Exclude<Fault, string>);
    } finally {
      // It would go on using them after they have changed.
      for (const file of read) vue.invalidateTypeCache(file);
    }
  };
  try {
    return await node.settled(compile);
  } catch (thrown) {
    // Only types from an alias or a package need it, and it is large.
    if (!/typescript is required/i.test(String(thrown))) throw thrown;
    const typescript = await tools.need("typescript", path);
    vue.registerTS(() => typescript);
    return node.settled(compile);
  }
}

/** Babel counts from the block's start. Vue's own faults have their place only in a drawing of the code. */
function scriptFault(path: string, { loc: { start } }: Block, { message, loc }: Exclude<Fault, string>): CompileError {
  const said = message.split("\n")[0].replace(/^\[.*?\] | \(\d+:\d+\)$/g, "");
  if (loc?.line) return new CompileError(path, said, start.line + loc.line - 1, (loc.column ?? 0) + 1);
  const [, line = start.line, indent = ""] = /^(\d+) *\|.*\n +\| {2}( *)\^/m.exec(message) ?? [];
  return new CompileError(path, said, Number(line), indent.length + 1);
}

async function templateOf(component: Component, bindingMetadata: object | undefined, isTS: boolean): Promise<Part> {
  const { vue, path, descriptor, id } = component;
  const block = descriptor.template;
  if (!block) return { code: "" };
  if (block.lang && block.lang !== "html") {
    throw new CompileError(path, `No compiler runs here for templates in ${block.lang}.`, block.loc.start.line);
  }
  const { code, map, errors } = vue.compileTemplate({
    id,
    filename: path,
    source: await contentOf(component, block),
    ast: block.src ? undefined : block.ast,
    scoped: descriptor.styles.some(({ scoped }) => scoped),
    slotted: descriptor.slotted,
    compilerOptions: { bindingMetadata, expressionPlugins: isTS ? ["typescript"] : [] },
  });
  if (errors.length > 0) throw faultAt(path, errors[0]);
  return { code: code.replace(/^export function render\(/m, "function _sfc_render("), map };
}

async function stylesOf(component: Component): Promise<{ css: string; modules: Record<string, unknown> }> {
  const { tools, vue, path, descriptor, id } = component;
  const sheets: string[] = [];
  const modules: Record<string, unknown> = {};
  for (const block of descriptor.styles.filter(({ module }) => module || tools.target === "page")) {
    const { scoped, module, lang = block.src?.split(".").at(-1), loc } = block;
    const source = await compileStyles(tools, path, await contentOf(component, block), lang, loc.start.line);
    const style = await vue.compileStyleAsync({
      source,
      filename: path,
      id: `data-v-${id}`,
      scoped,
      modules: !!module,
    });
    const [fault] = style.errors;
    if (fault) throw new CompileError(path, fault.reason ?? fault.message, fault.line, fault.column);
    if (module) modules[module === true ? "$style" : module] = style.modules;
    sheets.push(style.code);
  }
  return { css: sheets.join("\n"), modules };
}

async function contentOf({ tools, path }: Component, { src, content, loc }: Block): Promise<string> {
  if (!src) return content;
  const file = await tools.sheets.locate(src, path);
  if (!file) throw new CompileError(path, `Could not resolve "${src}".`, loc.start.line);
  return tools.read(file);
}

function faultAt(path: string, fault: Fault): CompileError {
  if (typeof fault === "string") return new CompileError(path, fault);
  return new CompileError(path, fault.message, fault.loc?.start?.line, fault.loc?.start?.column);
}

function joined(parts: Part[]): { code: string; mappings: string } {
  const lines = parts.flatMap(({ code, map }) => {
    const mapped = linesOf(map);
    return code.split("\n").map((_, line) => mapped[line] ?? []);
  });
  return { code: parts.map(({ code }) => code).join("\n"), mappings: mappingsOf(lines) };
}
