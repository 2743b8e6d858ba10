// The commands that run other scripts: package managers, npm-run-all and the tools of monorepos.
import { RE2JS } from "re2js";
import { absolute, matcher } from "../globs";
import type { Package, Project } from "./project";
import { literal, type ShellWord } from "./shell";

/** A script of a package, or, with no `script`, a program that `args` start in it. */
export interface Call {
  owner: Package;
  script?: string;
  args: ShellWord[];
}

const selectors: string[] = ["--filter", "-F", "--workspace", "-w", "--scope"];
const folders: string[] = ["--prefix", "-C", "--dir", "--cwd"];
const counts: string[] = ["--workspace-concurrency", "--concurrency", "--loglevel", "--reporter", "--max-parallel"];
const everywhere: string[] = ["-r", "--recursive", "-ws", "--workspaces", "workspaces", "recursive"];

/** Undefined if `program` is not such a command, or if what it would run cannot be told. */
export async function callsOf(
  project: Project,
  owner: Package,
  program: string,
  words: ShellWord[],
): Promise<Call[] | undefined> {
  if (/^(npm-run-all2?|run-[sp])$/.test(program)) return matching(owner, words);
  if (!/^(npm|pnpm|yarn|bun|turbo|lerna)$/.test(program)) return undefined;
  const monorepo = program === "turbo" || program === "lerna";
  const rest = [...words];
  const filters: string[] = [];
  const args: ShellWord[] = [];
  let [all, root, verb, script] = [monorepo, owner.root, "", ""];
  for (let word = rest.shift(); word; word = rest.shift()) {
    const [flag = "", attached] = word.value.split(/=(.*)/s);
    const operand = (): string => attached ?? rest.shift()?.value ?? "";
    // Only npm reads its own flags after the script's name.
    if (flag === "--") args.push(...rest.splice(0));
    else if (script && program !== "npm" && !monorepo) args.push(word);
    else if (flag === "-w" && program === "pnpm") root = (await project.above(root)).at(-1)?.root ?? root;
    else if (selectors.includes(flag) || (flag === "workspace" && !script)) filters.push(operand());
    else if (folders.includes(flag)) root = absolute(owner.root, operand());
    else if (counts.includes(flag)) operand();
    else if (everywhere.includes(flag)) all = true;
    else if (flag.startsWith("-") || (flag === "foreach" && all)) continue;
    else if (script) args.push(word);
    else if (!verb && /^(run|run-script|exec|dlx|x)$/.test(flag)) verb = flag;
    else script = word.value;
  }
  if (program === "npm" && !verb && /^(t|tst)$/.test(script)) script = "test";
  // `bun test` is Bun's own runner.
  if (!script || (program === "bun" && !verb) || (monorepo && args.length)) return undefined;
  const many = all || filters.length > 0;
  const owners = many ? selected(await project.members(root), root, filters) : [await project.package(root)];
  if (program === "pnpm" && /^\/.+\/$/.test(script)) {
    // The pattern is the project's, and this is the page's own thread.
    const pattern = RE2JS.compile(script.slice(1, -1));
    const names = ({ scripts }: Package): string[] =>
      Object.keys(scripts).filter((name) => pattern.matcher(name).find());
    return owners.flatMap((owner) => names(owner).map((script) => ({ owner, script, args })));
  }
  const executes = /^(exec|dlx|x)$/.test(verb) || (!many && program !== "npm" && !owners[0]?.scripts[script]);
  if (executes) return owners.length ? owners.map((owner) => ({ owner, args: [literal(script), ...args] })) : undefined;
  const calls = owners.filter(({ scripts }) => scripts[script]).map((owner) => ({ owner, script, args }));
  return calls.length || words.some(({ value }) => value === "--if-present") ? calls : undefined;
}

function selected(members: Package[], root: string, filters: string[]): Package[] {
  // These go by the graph of dependencies or by git.
  if (filters.some((filter) => /\.\.\.|\[/.test(filter))) return [];
  const hits = (filter: string, member: Package): boolean =>
    matcher(root, [filter.replace(/^\{(.*)\}$/, "$1"), `${filter}/*`])(member.root) ||
    [member.name, member.name.replace(/^@.*\//, "")].some((name) => matcher("/", [filter])(`/${name}`));
  const wanted = filters.filter((filter) => !filter.startsWith("!"));
  const unwanted = filters.filter((filter) => filter.startsWith("!")).map((filter) => filter.slice(1));
  return members.filter(
    (member) =>
      (!wanted.length || wanted.some((filter) => hits(filter, member))) &&
      !unwanted.some((filter) => hits(filter, member)),
  );
}

/** npm-run-all matches names as paths, with ":" for "/". */
function matching(owner: Package, words: ShellWord[]): Call[] | undefined {
  const calls: Call[] = [];
  for (const [at, { value }] of words.entries()) {
    if (value.startsWith("-") || counts.includes(words[at - 1]?.value ?? "")) continue;
    const [pattern = "", ...args] = value.split(/\s+/).filter((word) => word !== "--");
    const matches = matcher("/", [pattern.replaceAll(":", "/")]);
    const scripts = Object.keys(owner.scripts).filter((name) => matches(`/${name.replaceAll(":", "/")}`));
    if (!scripts.length && !pattern.includes("*")) return undefined;
    calls.push(...scripts.map((script) => ({ owner, script, args: args.map(literal) })));
  }
  return calls;
}
