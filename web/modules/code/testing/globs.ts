// Globs over absolute paths.
import picomatch from "picomatch";

/** Says whether a path matches one of `patterns` and none of those that start with "!". They count from `root`. */
export function matcher(
  root: string,
  patterns: string[],
  options?: picomatch.PicomatchOptions,
): (path: string) => boolean {
  const compile = (negated: boolean): picomatch.Matcher => {
    const chosen = patterns.filter((pattern) => /^!(?!\()/.test(pattern) === negated);
    const globs = chosen.map((pattern) => anchored(root, pattern.slice(Number(negated))));
    return picomatch(globs.filter(Boolean), { windows: false, ...options });
  };
  const [included, excluded] = [compile(false), compile(true)];
  return (path) => included(path.slice(1)) && !excluded(path.slice(1));
}

export function isGlob(text: string): boolean {
  return picomatch.scan(text).isGlob;
}

/** `path` from `root`, without "." and "..". */
export function absolute(root: string, path: string): string {
  const parts: string[] = [];
  for (const part of (path.startsWith("/") ? path : `${root}/${path}`).split("/")) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return `/${parts.join("/")}`;
}

export function isWithin(folder: string, path: string): boolean {
  return folder === "/" || path === folder || path.startsWith(`${folder}/`);
}

function anchored(root: string, pattern: string): string {
  return absolute(root.replace(/[$^*+?()[\]{}|!]/g, "\\$&"), pattern).slice(1);
}
