// Reads the files in which Tailwind looks for classes.
import { join } from "node:path";
import picomatch from "picomatch";
import { absolute } from "../testing/globs";
import type { Toolchain } from "./toolchain";

const markup: RegExp = /\.(html?|[cm]?[jt]sx?|vue|svelte|astro|mdx?)$/;
const generated: RegExp = /^(\..*|node_modules|dist|coverage)$/;
const maxFiles: number = 5000;

/** The texts of the files that `pattern` names from `base`. A folder stands for its markup and scripts. */
export async function sourcesAt(tools: Toolchain, base: string, pattern: string): Promise<Map<string, string>> {
  const { node } = tools;
  const { base: fixed, glob } = picomatch.scan(pattern);
  const start = absolute(base, fixed);
  const fits = glob && !/(^|\/)\*+$/.test(glob) ? picomatch(glob) : (name: string): boolean => markup.test(name);
  // What is protected or gone has no classes. A miss is gathered by `settled`.
  const attempt = <Value>(work: () => Value): Value | undefined => {
    try {
      return work();
    } catch {
      return undefined;
    }
  };
  const gather = (): Map<string, string> => {
    const texts = new Map<string, string>();
    const files = attempt(() => node.fs.statSync(start).isFile()) ? [""] : [];
    const folders = [""];
    for (const folder of folders) {
      for (const entry of attempt(() => node.fs.readdirSync(join(start, folder), { withFileTypes: true })) ?? []) {
        const name = join(folder, entry.name);
        if (generated.test(entry.name) || files.length + folders.length > maxFiles) continue;
        if (entry.isDirectory()) folders.push(name);
        else if (fits(name)) files.push(name);
      }
    }
    for (const path of files.map((name) => join(start, name))) {
      texts.set(path, attempt(() => node.fs.readFileSync(path, "utf8")) ?? "");
    }
    return texts;
  };
  tools.readings++;
  return node.settled(gather, { ahead: true });
}
