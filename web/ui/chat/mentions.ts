/** `@path`, or `@"path"` as a JSON string. The `@` of an e-mail address follows a letter, and so is none. */
const MENTION = /(?<![\w@])@(?:("(?:[^"\\\n]|\\.)*")|([^\s"，。；：！？、）]+))/g;
const UNFINISHED = /(?<![\w@])@(?:"([^"\n]*)|([^\s"]*))$/;

/** How a message names a file. */
export function mention(path: string): string {
  return /^[\p{L}\p{N}_./@-]+$/u.test(path) ? `@${path}` : `@${JSON.stringify(path)}`;
}

/** The mention that is being typed at the end of `before`. */
export function unfinishedMention(before: string): { start: number; query: string } | undefined {
  const match = UNFINISHED.exec(before);
  return match ? { start: match.index, query: match[1] ?? match[2] ?? "" } : undefined;
}

function unquoted(quoted: string): string {
  try {
    return JSON.parse(quoted);
  } catch {
    return quoted.slice(1, -1);
  }
}

/** The files that a message mentions. Any other word after an `@` is only a word. */
export async function mentioned(text: string, list: () => Promise<string[]>): Promise<string[]> {
  const matches = [...text.matchAll(MENTION)];
  if (matches.length === 0) return [];
  const known = new Set(await list());
  const found = matches.flatMap(([, quoted, bare = ""]) => {
    const readings = quoted ? [unquoted(quoted)] : [bare, bare.replace(/(?:[.,;:!?)\]'`]|:\d+|'s){1,4}$/, "")];
    return readings.find((path) => known.has(path)) ?? [];
  });
  return [...new Set(found)];
}
