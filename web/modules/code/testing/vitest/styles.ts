// What an imported stylesheet is in a test. Unless `test.css` asks for it, it is empty.
import { createHash } from "node:crypto";
import { relative } from "node:path";
import type { Source } from "../../runtime/loader/rules";
import type { Node } from "../../runtime/node";
import { type Pattern, type Settings, toRegExp } from "./settings";

const stylesheet: RegExp = /\.(css|less|sass|scss|styl|stylus|pcss|postcss|sss)($|\?(?!raw|url))/;
/** Cuts a sheet into selectors, which end in "{", and declarations. */
const pieces: RegExp = /[^{};]+[{};]?/g;

export function isStylesheet(id: string): boolean {
  return stylesheet.test(id);
}

export async function loadStyles(node: Node, { css, root }: Settings, id: string): Promise<Source> {
  const [path, query] = id.split("?");
  const isModule = /\.module\.\w+$/.test(path) && query !== "inline";
  const hash = (): string => createHash("sha1").update(relative(root, id)).digest("hex").slice(0, 6);
  const [before, after] = isModule && css.scoped ? ["_", `_${hash()}`] : ["", ""];
  const anyClass = `new Proxy({}, { get: (_, name) => typeof name === "string" ? "${before}" + name + "${after}" : undefined })`;
  const empty: Source = { code: `export default ${isModule ? anyClass : '""'}`, language: "js" };
  const matches = (pattern: Pattern): boolean => toRegExp(pattern).test(id);
  if (css.exclude.some(matches) || !css.include.some(matches)) return empty;

  let text = await node.fs.promises.readFile(path, "utf8");
  if (!path.endsWith(".css") || /@(import|tailwind|apply)\b|\bcomposes:|:global\b/.test(text)) {
    const reason = `${relative(root, path)} needs a preprocessor, so its styles were not applied.`;
    node.report({ type: "notRun", setting: "test.css", reason });
    return empty;
  }
  if (query === "inline") return { code: `export default ${JSON.stringify(text)}`, language: "js" };
  const classes: Record<string, string> = {};
  const scope = (_: string, name: string): string => {
    classes[name] = before + name + after;
    return `.${classes[name]}`;
  };
  if (isModule)
    text = text.replace(pieces, (part) => (part.endsWith("{") ? part.replace(/\.([a-z_][\w-]*)/gi, scope) : part));
  const style = `Object.assign(document.createElement("style"), { textContent: ${JSON.stringify(text)} })`;
  const code = `globalThis.document?.head.append(${style}); export default ${JSON.stringify(isModule ? classes : "")}`;
  return { code, language: "js" };
}
