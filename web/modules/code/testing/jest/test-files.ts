// Which of a project's files Jest sees, and which of those are tests.
import { globsToMatcher } from "jest-util";
import { isWithin } from "../globs";
import { pathIn, type Rooted } from "./config";
import { type defaultsOf, escaped } from "./presets";

export type Project = Rooted & ReturnType<typeof defaultsOf>;

/** The flags that choose among configs and files, and are no setting of a config. */
export interface Choices {
  config?: string;
  /** The program that starts Jest, such as react-scripts. */
  starter?: string;
  runTestsByPath?: boolean;
  selectProjects?: string[];
  ignoreProjects?: string[];
  testPathPattern?: string[];
  testPathPatterns?: string[];
}

export function chooser(root: string, flags: Choices, positionals: string[]): (file: string) => boolean {
  const words = [...positionals, ...(flags.testPathPattern ?? []), ...(flags.testPathPatterns ?? [])];
  if (words.length === 0) return () => true;
  if (flags.runTestsByPath) return (file) => words.some((word) => pathIn(root, word) === file);
  const pattern = new RegExp(words.map((word) => word.replace(/^\.\//, "/")).join("|"), "i");
  return (file) => pattern.test(file);
}

/** On a disk the root's long path anchors a pattern. Here the root may be "/", which would match at any depth. */
export function patternsIn(rootDir: string, patterns: string[] = []): string[] {
  const prefix = rootDir === "/" ? "" : escaped(rootDir);
  return patterns.map((pattern) =>
    pattern.replace(/^\/\//, "<rootDir>/").replace(/<rootDir>\/?/g, () => `^${prefix}/`),
  );
}

function anyOf(rootDir: string, patterns: string[]): (file: string) => boolean {
  const expressions = patternsIn(rootDir, patterns).map((pattern) => new RegExp(pattern));
  return (file) => expressions.some((expression) => expression.test(file));
}

export function visibleTo({
  rootDir,
  roots,
  moduleFileExtensions,
  modulePathIgnorePatterns,
}: Project): (file: string) => boolean {
  const folders = roots.map((folder) => pathIn(rootDir, folder));
  const isIgnored = anyOf(rootDir, modulePathIgnorePatterns);
  return (file) =>
    folders.some((folder) => isWithin(folder, file)) &&
    moduleFileExtensions.some((extension) => file.endsWith(`.${extension}`)) &&
    !isIgnored(file);
}

export function isTestOf({
  rootDir,
  testMatch,
  testRegex = [],
  testPathIgnorePatterns,
}: Project): (file: string) => boolean {
  const [globs, expressions] = [[testMatch].flat(), [testRegex].flat().filter(Boolean)];
  if (globs.length > 0 && expressions.length > 0) throw new Error("testMatch and testRegex cannot be used together.");
  // A glob such as "**/*/a.js" counts on there being a folder above the project.
  const above = "/workspace";
  const anchored = (glob: string): string =>
    /^(<rootDir>|\/)/.test(glob) ? above + pathIn(rootDir.replace(/[$()*+?[\]^{}!]/g, "\\$&"), glob) : glob;
  const matchesGlob = globsToMatcher(
    globs.map((glob) => glob.replace(/^(!?)(.*)/, (_, not, rest) => not + anchored(rest))),
  );
  const matchesExpression = anyOf(rootDir, expressions);
  const isIgnored = anyOf(rootDir, testPathIgnorePatterns);
  const matchesAll = globs.length + expressions.length === 0;
  return (file) => (matchesAll || matchesGlob(above + file) || matchesExpression(file)) && !isIgnored(file);
}
