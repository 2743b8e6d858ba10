// Runs the project's Sass. Its files come through an importer, so that none is a miss.
import { basename, dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { CompileError, type Toolchain } from "./toolchain";

interface Sass {
  compileStringAsync(code: string, options: object): Promise<{ css: string }>;
}

interface SassError {
  sassMessage?: string;
  span?: { url?: URL; start: { line: number; column: number } };
}

/** Sass would read a file: address itself. */
const addressOf = (path: string): URL => new URL(pathToFileURL(path).href.replace("file:", "project:"));
const pathOf = (url: URL | string): string => fileURLToPath(String(url).replace("project:", "file:"));
const syntaxOf = (name: string): string =>
  name.endsWith("sass") ? "indented" : name.endsWith("scss") ? "scss" : "css";

export async function compileSass(tools: Toolchain, path: string, code: string, language: string): Promise<string> {
  const sass = await tools.need<Sass>("sass", path);
  const importer = {
    async canonicalize(address: string): Promise<URL | null> {
      const places = address.startsWith("project:") ? [pathOf(address)] : placesOf(tools, address, path);
      for (const file of places.flatMap(spellings)) if (await tools.isFile(file)) return addressOf(file);
      return null;
    },
    load: async (url: URL) => ({ contents: await tools.read(pathOf(url)), syntax: syntaxOf(url.pathname) }),
  };
  const silent = { warn(): void {}, debug(): void {} };
  const options = { url: addressOf(path), syntax: syntaxOf(language), importer, importers: [importer], logger: silent };
  try {
    return (await sass.compileStringAsync(code, options)).css;
  } catch (thrown) {
    const { sassMessage, span } = thrown as SassError;
    if (!sassMessage || !span) throw thrown;
    throw new CompileError(span.url ? pathOf(span.url) : path, sassMessage, span.start.line + 1, span.start.column + 1);
  }
}

/** Where an alias or a package's name may lead. */
function placesOf(tools: Toolchain, address: string, from: string): string[] {
  const name = address.replace(/^(~(?!\/)|pkg:)/, "");
  const aliased = tools.alias?.(name);
  if (aliased) return [aliased, join(tools.root, aliased)];
  const folders = dirname(from).split("/");
  return folders.map((_, up) => join("/", ...folders.slice(0, folders.length - up), "node_modules", name));
}

function spellings(path: string): string[] {
  const partial = join(dirname(path), `_${basename(path)}`);
  if (/\.(s[ac]ss|css)$/.test(path)) return [path, partial];
  return [path, partial, `${path}/index`, `${path}/_index`].flatMap((stem) =>
    ["scss", "sass", "css"].map((extension) => `${stem}.${extension}`),
  );
}
