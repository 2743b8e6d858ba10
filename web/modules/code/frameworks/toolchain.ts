// The compilers that a project has installed.
import type { Loader } from "../runtime/loader/rules";
import type { Node } from "../runtime/node";
import type { Problem } from "./protocol";

/** A fault at a place in a source. Both numbers count from 1. */
export class CompileError extends Error {
  readonly problem: Problem;

  constructor(path: string, message: string, line: number = 1, column: number = 1) {
    super(`${path.slice(1)}:${line}:${column}: ${message}`);
    this.problem = { file: path.slice(1), line, column, message };
  }
}

export class Toolchain {
  /** Runs packages as Node would, apart from the modules of any test. */
  readonly packages: Loader;
  /** Runs the project's config files, and what they name. */
  configs!: Loader;
  /** Finds stylesheets. */
  sheets!: Loader;
  /** Counts the times that a compiler has read a file other than the one that it was given. */
  readings: number = 0;

  constructor(
    readonly node: Node,
    readonly root: string,
    /** Only a page wants styles. "server" is a test with no DOM. */
    readonly target: "page" | "test" | "server",
    readonly alias?: (specifier: string) => string | undefined,
  ) {
    this.packages = node.loader({ preset: "node", root });
    this.forgetConfigs();
  }

  /** A loader remembers what it has found, so new ones see the project's files as they are now. */
  forgetConfigs(): void {
    const { node, root, alias } = this;
    this.configs = node.loader({ preset: "script", root });
    const styles = { conditions: ["style"], mainFields: ["style", "main"], extensions: [".css"] };
    this.sheets = node.loader({ preset: "script", root, alias, ...styles });
  }

  /** The package, or a file of it, that `path` needs. `from` is where it is looked for. */
  async need<Exports>(specifier: string, path: string, from: string = path): Promise<Exports> {
    const found = await this.node.settled(() => this.find(specifier, from));
    if (!found) {
      const [name] = /^(@[^/]+\/)?[^/]+/.exec(specifier) ?? [];
      throw new CompileError(
        path,
        `This file needs the package "${name}", which is not installed. Add it with install.`,
      );
    }
    await this.packages.readAhead([found], from);
    return this.packages.require(found, from) as Exports;
  }

  /** It may miss. */
  find(specifier: string, from: string): string | undefined {
    try {
      return this.packages.resolve(specifier, from, "require");
    } catch (thrown) {
      if (this.node.isMiss(thrown)) throw thrown;
      return undefined;
    }
  }

  /** `line` is where `code` starts in the file. */
  async stripTypes(path: string, code: string, line: number = 1): Promise<{ code: string; mappings: string }> {
    const plain = await this.packages.stripTypes(code);
    if (!("fault" in plain)) return { code: plain.code, mappings: plain.maps[0] };
    throw new CompileError(path, plain.fault.message, line + plain.fault.line - 1, plain.fault.column);
  }

  read(path: string): Promise<string> {
    this.readings++;
    return this.node.fs.promises.readFile(path, "utf8");
  }

  async isFile(path: string): Promise<boolean> {
    return (await this.node.fs.promises.stat(path).catch(() => undefined))?.isFile() ?? false;
  }
}
