import { basename, join } from "node:path";
import { build } from "esbuild";

/** Bundles a file of this folder, and gives its script and styles by extension. */
export async function bundle(file: string): Promise<{ js: string; css?: string }> {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, file)],
    bundle: true,
    write: false,
    outdir: "out",
    minify: true,
    jsx: "automatic",
    // The project's own settings would choose Preact.
    tsconfigRaw: {},
    loader: { ".png": "dataurl" },
    logLevel: "error",
  });
  return Object.fromEntries(outputFiles.map(({ path, text }) => [basename(path).split(".").pop(), text]));
}
