// Which files Vitest would run, and with what settings.
import { relative, resolve } from "node:path";
import type { Node } from "../../runtime/node";
import { isWithin, matcher } from "../globs";
import type { NotRun, Plan, PlanRequest } from "../runner";
import type { CommandLine } from "./command-line";
import { listOf } from "./config";
import { defaultJsxOf, defaultsOf, majorOf } from "./defaults";
import { loadEnv } from "./env-files";
import { type Project, Projects } from "./projects";
import { type Settings, settingsOf } from "./settings";
import { unhonoured, unshared } from "./unhonoured";

export async function plan(node: Node, request: PlanRequest): Promise<Plan<Settings>> {
  const { candidates, named, inferred } = request;
  const major = await majorOf(node, request);
  const projects = new Projects(node, request, major);
  const { line, withheld } = projects;
  const main = await projects.load();
  const chosen: { project: Project; name: string; files: string[] }[] = [];
  for (const origin of (await projects.origins(main.config.root, candidates)) ?? [undefined]) {
    const project = origin === undefined ? main : await projects.load(origin);
    const name = await projects.nameOf(project);
    if (!isChosen(name, line.projects)) continue;
    chosen.push({
      project,
      name,
      files: inferred ? candidates : await filesOf(node, project, major, line, candidates),
    });
  }
  if (!chosen.length) throw new Error("No Vitest project was found that matches the config and --project.");
  if (named && !chosen.some(({ files }) => files.includes(named))) {
    const holders = chosen.filter(({ project }) => isWithin(project.config.root, named));
    holders.sort((a, b) => b.project.config.root.length - a.project.config.root.length);
    (holders[0] ?? chosen[0]).files.push(named);
  }

  const groups: Plan<Settings>["groups"] = [];
  for (const { project, name, files } of chosen) {
    const { root, envDir = ".", envPrefix, test } = project.config;
    if (test.browser?.enabled) continue;
    const folder = envDir !== false && resolve(root, envDir);
    const loaded = await node.settled(() => loadEnv(node, withheld, line.mode, folder, envPrefix), { ahead: true });
    const settings = settingsOf(project, name, major, { ...loaded, ...(node.process.env as Record<string, string>) });
    settings.several = !named && chosen.flatMap((each) => each.files).length > 1;
    settings.defaultJsx = await defaultJsxOf(node, root, major);
    if (inferred) {
      settings.runtime.globals = true;
      settings.environment.guessed = true;
    }
    if (project !== main) settings.globalSetup = [...new Set([...setupOf(main), ...settings.globalSetup])];
    groups.push(...files.map((file) => ({ files: [file], settings: forFile(settings, project, main, file) })));
  }
  const reason = "It is protected, so the tests did not get its variables.";
  const rows: NotRun[] = [
    ...line.notRun,
    ...[main, ...chosen.map(({ project }) => project)].flatMap(unhonoured),
    ...chosen.flatMap(({ project, files }) => (files.length > 1 && !named ? unshared(project) : [])),
    ...[...(inferred ? [] : withheld)].map((path) => ({ setting: relative(request.root, path), reason })),
  ];
  return { groups, notRun: [...new Map(rows.map((row) => [row.setting, row])).values()] };
}

function setupOf({ config }: Project): string[] {
  return listOf(config.test.globalSetup).map((path) => resolve(config.root, path));
}

/** `--project` takes names with wildcards, and leaves out those after a "!". */
function isChosen(name: string, patterns: string[]): boolean {
  const flat = (text: string): string => text.replaceAll("/", "_");
  const wanted = patterns.some((pattern) => !pattern.startsWith("!")) ? patterns : ["*", ...patterns];
  return !patterns.length || matcher("/", wanted.map(flat), { nocase: true, dot: true })(`/${flat(name) || "_"}`);
}

async function filesOf(
  node: Node,
  { config: { root, test } }: Project,
  major: number,
  { filters, exclude }: CommandLine,
  candidates: string[],
): Promise<string[]> {
  const defaults = defaultsOf(major);
  const folder = resolve(root, test.dir ?? ".");
  const matching = (patterns: string[] | undefined): ((path: string) => boolean) =>
    matcher(folder, listOf(patterns), { dot: true });
  // Leaving out a folder leaves out what is in it.
  const excluded = [...(test.exclude ?? defaults.exclude), ...exclude].filter((glob) => !glob.startsWith("!"));
  const isExcluded = matching(excluded.flatMap((glob) => [glob, `${glob}/**`]));
  const isNamed = (path: string): boolean =>
    filters.some((filter) => {
      const part = relative(folder, resolve(filter)) + (filter.endsWith("/") ? "/" : "");
      return [filter, part].some((text) => relative(folder, path).toLowerCase().includes(text.toLowerCase()));
    });
  const [isTest, isSource] = [matching(test.include ?? defaults.include), matching(test.includeSource)];
  const eligible = candidates.filter((path) => !isExcluded(path) && (!filters.length || isNamed(path)));
  const hasTests = async (path: string): Promise<boolean> =>
    isTest(path) || (isSource(path) && (await node.fs.promises.readFile(path, "utf8")).includes("import.meta.vitest"));
  const verdicts = await Promise.all(eligible.map(hasTests));
  return eligible.filter((_, index) => verdicts[index]);
}

function forFile(settings: Settings, { config: { root, test } }: Project, main: Project, file: string): Settings {
  const byGlob = test.environmentMatchGlobs?.find(([glob]) => matcher(root, [glob], { dot: true })(file))?.[1];
  const context = { config: { ...test, root, name: settings.name } } as never;
  return {
    ...settings,
    environment: { ...settings.environment, name: byGlob ?? settings.environment.name },
    snapshots: { ...settings.snapshots, path: main.config.test.resolveSnapshotPath?.(file, ".snap", context) },
  };
}
