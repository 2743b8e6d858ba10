// One TypeScript project, which remembers what it has parsed and checked.
import { join } from "node:path";
import type TypeScript from "typescript6";
import type { Node } from "../runtime/node";
import type { Compiler } from "./compiler";
import { rememberedLookups } from "./lookups";

type Config = TypeScript.ParsedCommandLine;
type Source = TypeScript.SourceFile & { version?: string };
type Builder = TypeScript.EmitAndSemanticDiagnosticsBuilderProgram;

export interface Verdict {
  diagnostics: TypeScript.Diagnostic[];
  /** Whether the compiler got as far as the types. */
  typed: boolean;
}

let versions: number = 0;

export class Project {
  #sources: Map<string, Source> = new Map();
  #builder: Builder | undefined;

  /** `terms` names the compiler and the options, on which all that it remembers depends. */
  constructor(readonly terms: string) {}

  /** The errors that `tsc` prints, in its stages: a fault of syntax or options keeps the types from being checked. */
  async check(node: Node, compiler: Compiler, config: Config): Promise<Verdict> {
    const { ts } = compiler;
    const { options, fileNames: rootNames, projectReferences } = config;
    const host = Object.assign(this.#host(compiler, options), rememberedLookups(node));
    const configFileParsingDiagnostics = ts.getConfigFileParsingDiagnostics(config);
    const create = (): TypeScript.Program =>
      ts.createProgram({ rootNames, options, projectReferences, host, configFileParsingDiagnostics });
    // Looking ahead brings a file's text with its size, which spares a round for each level of imports.
    if (!this.#builder) await node.settled(create, { ahead: true });
    const program = await node.settled(create);
    const builder = ts.createEmitAndSemanticDiagnosticsBuilderProgram(program, host, this.#builder);
    this.#builder = builder;
    let found: readonly TypeScript.Diagnostic[] = [];
    const passes = async (stage: () => readonly TypeScript.Diagnostic[]): Promise<boolean> => {
      found = await node.settled(stage);
      return found.length === 0;
    };
    const typed =
      (await passes(() => builder.getSyntacticDiagnostics())) &&
      (await passes(() => [...builder.getOptionsDiagnostics(), ...builder.getGlobalDiagnostics()]));
    if (typed && (await passes(() => builder.getSemanticDiagnostics())) && (options.declaration || options.composite)) {
      await passes(() => builder.getDeclarationDiagnostics());
    }
    return { diagnostics: [...builder.getConfigFileParsingDiagnostics(), ...found], typed };
  }

  /** The project's own files in the last check, without libraries and packages. */
  files(): string[] {
    const names = this.#builder?.getSourceFiles().map(({ fileName }) => fileName) ?? [];
    return names.filter((name) => !name.includes("/node_modules/"));
  }

  #host({ ts, libraries, read }: Compiler, options: TypeScript.CompilerOptions): TypeScript.CompilerHost {
    const current = new Map<string, Source>();
    const getSourceFile: TypeScript.CompilerHost["getSourceFile"] = (path, how) => {
      const key = `${Object(how).impliedNodeFormat}${path}`;
      if (current.has(key)) return current.get(key);
      const text = read(path);
      if (text === undefined) return undefined;
      let source = this.#sources.get(key);
      if (source?.text !== text) {
        source = Object.assign(ts.createSourceFile(path, text, how), { version: String(versions++) });
        this.#sources.set(key, source);
      }
      current.set(key, source);
      return source;
    };
    return Object.assign(ts.createCompilerHost(options), {
      getSourceFile,
      getDefaultLibLocation: () => libraries,
      getDefaultLibFileName: () => join(libraries, ts.getDefaultLibFileName(options)),
      // Nothing is emitted here, so a referenced project is read from its sources, as an editor reads it.
      useSourceOfProjectReferenceRedirect: () => true,
      // As in tsc, which parses only the comments that can change a verdict.
      jsDocParsingMode: ts.JSDocParsingMode?.ParseForTypeErrors,
    });
  }
}
