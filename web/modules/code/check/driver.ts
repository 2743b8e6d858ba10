// dist/check.js: the compiler's errors for some projects. Its sandbox is kept, so a later call checks only what an edit affects.
import { dirname, relative } from "node:path";
import type TypeScript from "typescript6";
import type { Node } from "../runtime/node";
import { type Compiler, compilerFor } from "./compiler";
import { looseConfig, readConfigs } from "./configs";
import { Project } from "./project";

/** Paths are from the workspace's root. */
export interface Input {
  configs: string[] | null;
  /** Files that are checked even if no config takes them in. */
  sources: string[] | null;
}

interface Problem {
  file: string;
  line: number;
  column: number;
  code: number;
  message: string;
}

export interface Checked {
  errors: Problem[];
  files: string[];
  version: string;
  /** Whether a fault of syntax or options kept a project's types from being checked. */
  blocked: boolean;
  /** Whether a project imports Vue or Svelte components, which the compiler cannot read. */
  components: boolean;
}

/** Each holds its own syntax trees, of tens of megabytes. */
const keptProjects: number = 8;
const moduleNotFound: number = 2307;
const projects: Map<string, Project> = new Map();

export default async function check(node: Node, { configs, sources }: Input): Promise<Checked> {
  const errors = new Map<string, Problem>();
  const files = new Set<string>();
  const seen = new Map<string, TypeScript.ParsedCommandLine>();
  const checked = { version: "", blocked: false, components: false };
  const run = async (compiler: Compiler, name: string, config: TypeScript.ParsedCommandLine): Promise<void> => {
    const { ts } = compiler;
    const project = projectFor(name, JSON.stringify([compiler.libraries, ts.version, config.options]));
    const { diagnostics, typed } = await project.check(node, compiler, config);
    for (const diagnostic of ts.sortAndDeduplicateDiagnostics(diagnostics)) {
      if (diagnostic.category !== ts.DiagnosticCategory.Error) continue;
      const problem = problemOf(ts, diagnostic, name);
      if (isAboutComponent(diagnostic)) checked.components = true;
      else errors.set(JSON.stringify(problem), problem);
    }
    for (const file of project.files()) files.add(relative("/", file));
    checked.version = ts.version;
    checked.blocked ||= !typed;
  };

  for (const first of configs ?? []) {
    const compiler = await compilerFor(node, dirname(`/${first}`));
    for (const [path, config] of await node.settled(() => readConfigs(compiler, `/${first}`))) {
      if (seen.has(path)) continue;
      seen.set(path, config);
      await run(compiler, path, config);
    }
  }
  const loose = (sources ?? []).filter((source) => !files.has(source)).map((source) => `/${source}`);
  if (loose.length > 0) {
    const compiler = await compilerFor(node, dirname(loose[0]));
    await run(compiler, "/", looseConfig(compiler, loose, seen.values().next().value));
  }
  return { errors: [...errors.values()], files: [...files], ...checked };
}

function projectFor(name: string, terms: string): Project {
  const known = projects.get(name);
  const project = known?.terms === terms ? known : new Project(terms);
  projects.delete(name);
  projects.set(name, project);
  for (const old of [...projects.keys()].slice(0, -keptProjects)) projects.delete(old);
  return project;
}

/** The project's own vue-tsc or svelte-check would find the module that the plain compiler misses. */
function isAboutComponent({ code, file, start = 0, length = 0 }: TypeScript.Diagnostic): boolean {
  return code === moduleNotFound && /\.(vue|svelte).$/.test(file?.text.slice(start, start + length) ?? "");
}

/** An error with no place is put at the start of its project's config. */
function problemOf(ts: Compiler["ts"], diagnostic: TypeScript.Diagnostic, config: string): Problem {
  const { file, start = 0, code, messageText } = diagnostic;
  const { line, character } = file ? ts.getLineAndCharacterOfPosition(file, start) : { line: 0, character: 0 };
  const message = ts.flattenDiagnosticMessageText(messageText, "\n");
  return { file: relative("/", file?.fileName ?? config), line: line + 1, column: character + 1, code, message };
}
