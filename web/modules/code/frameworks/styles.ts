// Turns a stylesheet, or a component's style block, into plain CSS.
import type { Compiled } from "./protocol";
import { compileSass } from "./sass";
import { compileTailwind } from "./tailwind";
import { CompileError, type Toolchain } from "./toolchain";

/** compilers.go has the same test, so that plain CSS starts no sandbox. */
const tailwindSigns: RegExp =
  /@import\s+(url\()?["']tailwindcss|@(tailwind|apply|reference|theme|plugin|config|variant|utility|screen)\b|\btheme\(/;

/** `line` is where `code` starts in the file. */
export async function compileStyles(
  tools: Toolchain,
  path: string,
  code: string,
  language: string = "css",
  line: number = 1,
): Promise<Compiled["code"]> {
  let css = "\n".repeat(line - 1) + code;
  if (language === "scss" || language === "sass") css = await compileSass(tools, path, css, language);
  else if (!/^(css|postcss|pcss)$/.test(language)) {
    throw new CompileError(path, `No compiler runs here for styles in ${language}.`, line);
  }
  const uses = tailwindSigns.test(css.replace(/\/\*[\s\S]*?(\*\/|$)/g, ""));
  return uses ? compileTailwind(tools, path, css) : css;
}
