// Runs the project's Tailwind: version 4 by its own API, and version 3 as a plugin of PostCSS.
import { dirname, join, relative } from "node:path";
import { absolute, isWithin, matcher } from "../testing/globs";
import { candidatesIn } from "./candidates";
import { sourcesAt } from "./sources";
import { CompileError, type Toolchain } from "./toolchain";

interface Source {
  base: string;
  pattern: string;
  negated?: boolean;
}

interface Version4 {
  compile(
    css: string,
    options: object,
  ): Promise<{ root: Source | "none" | null; sources?: Source[]; features: number; build(words: string[]): string }>;
}

type Content = (string | { raw: string })[];
type Config = { content?: Content | { files: Content } };
type Version3 = (config: Config) => object;
type PostCSS = (plugins: object[]) => { process(css: string, options: object): Promise<{ css: string }> };

/** The bit of `features` for a sheet that has the utilities. */
const utilities: number = 16;

export async function compileTailwind(tools: Toolchain, path: string, css: string): Promise<string> {
  const tailwind = await tools.need<Version4 | Version3>("tailwindcss", path);
  tools.readings++;
  try {
    return await ("compile" in tailwind ? version4(tools, tailwind, path, css) : version3(tools, tailwind, path, css));
  } catch (thrown) {
    if (thrown instanceof CompileError || tools.node.isMiss(thrown)) throw thrown;
    const {
      message,
      reason = message,
      line,
      column,
    } = thrown as Error & { reason?: string; line?: number; column?: number };
    throw line ? new CompileError(path, reason, line, column) : placed(path, css, reason);
  }
}

/** Version 4 gives no place, but mostly quotes the word at fault. */
function placed(path: string, css: string, message: string): CompileError {
  const word = /[`"]([^`"]+)[`"]/.exec(message)?.[1];
  const lines = css.slice(0, Math.max(word ? css.indexOf(word) : 0, 0)).split("\n");
  return new CompileError(path, message, lines.length, (lines.at(-1)?.length ?? 0) + 1);
}

async function version4(tools: Toolchain, tailwind: Version4, path: string, css: string): Promise<string> {
  const sheet = await tailwind.compile(css, {
    base: dirname(path),
    async loadStylesheet(id: string, base: string) {
      const parent = join(base, "_.css");
      const found = (await tools.sheets.locate(`./${id}`, parent)) ?? (await tools.sheets.locate(id, parent));
      if (!found) throw new Error(`Could not resolve "${id}". If it is a package, add it with install.`);
      return { path: found, base: dirname(found), content: rebased(await tools.read(found), found, path) };
    },
    async loadModule(id: string, base: string) {
      const module = await tools.configs.import(id, join(base, "_.css"));
      return { path: id, base, module: module.default ?? module };
    },
  });
  if (!(sheet.features & utilities)) return sheet.build([]);
  const root = sheet.root === "none" ? [] : [sheet.root ?? { base: tools.root, pattern: "." }];
  const found = new Set<string>();
  for (const text of await textsOf(tools, [...root, ...(sheet.sources ?? [])])) candidatesIn(text, found);
  return sheet.build([...found]);
}

/** An imported sheet becomes a part of the importing one, so its addresses must count from there. */
function rebased(css: string, from: string, into: string): string {
  return css.replace(/url\(\s*(["']?)(?![\w+-]+:|[/#%"']|var\()([^"'()\s]+)\1\s*\)/g, (_, quote, address) => {
    return `url(${quote}./${relative(dirname(into), join(dirname(from), address))}${quote})`;
  });
}

async function version3(tools: Toolchain, tailwind: Version3, path: string, css: string): Promise<string> {
  const postcss = await tools.need<PostCSS>("postcss", path, tools.find("tailwindcss", path));
  const named = /@config\s+["']([^"']+)["'];?/.exec(css);
  const file = await tools.configs.locate(
    named ? absolute(dirname(path), named[1]) : join(tools.root, "tailwind.config"),
  );
  const exported = file ? await tools.configs.import(file) : {};
  const config = (exported.default ?? exported) as Config;
  const listed = Array.isArray(config.content) ? config.content : (config.content?.files ?? []);
  const sources = listed
    .filter((entry) => typeof entry === "string")
    .map((glob) => ({ base: tools.root, pattern: glob.replace(/^!/, ""), negated: glob.startsWith("!") }));
  const texts = (await textsOf(tools, sources)).map((raw) => ({ raw }));
  const content = [...listed.filter((entry) => typeof entry !== "string"), ...texts];
  // Otherwise it would load that file again by itself.
  const plain = named ? css.replace(named[0], "") : css;
  const directives = plain.replace(/@import\s+["']tailwindcss\/(\w+)["']/g, "@tailwind $1");
  return (await postcss([tailwind({ ...config, content })]).process(directives, { from: undefined })).css;
}

async function textsOf(tools: Toolchain, sources: Source[]): Promise<string[]> {
  const wanted = sources.filter(({ negated }) => !negated);
  const found = await Promise.all(wanted.map(({ base, pattern }) => sourcesAt(tools, base, pattern)));
  const excluded = (path: string): boolean =>
    sources.some(
      ({ base, pattern, negated }) =>
        negated && (isWithin(absolute(base, pattern), path) || matcher(base, [pattern])(path)),
    );
  return [...new Map(found.flatMap((texts) => [...texts]))].flatMap(([path, text]) => (excluded(path) ? [] : [text]));
}
