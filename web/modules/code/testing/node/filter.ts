// Which tests run: by Node's flags, and by the `name` of the test tool. The others are not counted at all.
import { isWanted } from "../names";
import type { Test } from "./tree";

export interface Filter {
  only?: boolean;
  namePatterns?: string[];
  skipPatterns?: string[];
  name?: string;
}

export function isChosen(test: Test, filter: Filter): boolean {
  const { parent } = test;
  if (!parent) return true;
  if (filter.only && !hasOnly(test) && (!parent.parent || parent.runOnly || parent.children.some(hasOnly)))
    return false;
  return isNamed(test, filter) && isChosen(parent, filter);
}

function hasOnly(test: Test): boolean {
  return test.options.only === true || (test.kind === "suite" && test.children.some(hasOnly));
}

function isNamed(test: Test, filter: Filter): boolean {
  const { namePatterns, skipPatterns = [], name } = filter;
  if (test.kind === "suite" && test.children.some((child) => isNamed(child, filter))) return true;
  if (matches(test, skipPatterns) || (namePatterns && !matches(test, namePatterns))) return false;
  // A subtest exists only once its parent runs.
  return (
    isWanted(name, test.titles) ||
    (test.kind === "test" && /\b(test|it|describe|suite)\)?\s*\(/.test(String(test.body)))
  );
}

function matches({ titles }: Test, patterns: string[]): boolean {
  const names = titles.flatMap((title, at) => [title, titles.slice(0, at + 1).join(" ")]);
  return patterns.some((pattern) => {
    const [, source = pattern, flags] = /^\/(.*)\/([a-z]*)$/.exec(pattern) ?? [];
    return names.some((name) => new RegExp(source, flags).test(name));
  });
}
