// The `name` of the test tool, which means the same under every runner.

/** `name` is plain text, found anywhere in the titles. These are joined as a report shows them, or by spaces. */
export function isWanted(name: string | undefined, titles: string[]): boolean {
  return !name || titles.join(" > ").includes(name) || titles.join(" ").includes(name);
}

/** The same choice, for a runner that matches a pattern against titles joined in either way. */
export function namePattern(name: string): RegExp {
  const parts = name.split(" > ").map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(parts.join("(?: > | )"));
}
