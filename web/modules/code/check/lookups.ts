// What the compiler asks of the files while it resolves. It asks the same again in each round, and for each importer.
import type TypeScript from "typescript6";
import type { Node } from "../runtime/node";

type Lookups = Pick<TypeScript.CompilerHost, "fileExists" | "directoryExists" | "realpath">;

/** For one check, during which no file changes. A miss or a refusal is not remembered. */
export function rememberedLookups({ fs }: Node): Lookups {
  const kindOf = remembering((path) => {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    return stats && (stats.isDirectory() ? "folder" : "file");
  });
  const real = remembering((path) => fs.realpathSync(path));
  return {
    fileExists: (path) => kindOf(path) === "file",
    directoryExists: (path) => kindOf(path) === "folder",
    realpath: (path) => real(path) ?? path,
  };
}

function remembering<Value>(ask: (path: string) => Value): (path: string) => Value | undefined {
  const answers = new Map<string, Value>();
  return (path) => {
    try {
      if (!answers.has(path)) answers.set(path, ask(path));
    } catch {
      // As for the compiler's own host, what cannot be looked at is not there.
    }
    return answers.get(path);
  };
}
