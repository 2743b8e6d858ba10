/** Cuts a line into pieces, of which the odd ones are matches. */
export type Highlight = (line: string) => string[];

/**
 * The search itself is RE2. The browser's RegExp has another syntax, and a pattern that
 * RE2 answers at once can make it backtrack for minutes.
 */
export async function highlighter(query: string, regex: boolean, ignoreCase: boolean): Promise<Highlight> {
  const { RE2JS } = await import("re2js");
  const pattern = RE2JS.compile(regex ? query : RE2JS.quote(query), ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
  return (line) => {
    const cuts = [0];
    for (const matcher = pattern.matcher(line); matcher.find(); ) {
      if (matcher.end() > matcher.start()) cuts.push(matcher.start(), matcher.end());
    }
    return cuts.map((cut, index) => line.slice(cut, cuts[index + 1]));
  };
}
