// Works out what one call of `test` runs: which runners, on which files.
import { absolute, isWithin } from "./globs";
import { type Package, type Project, sourceFile, testFile } from "./project/project";
import type { Suite } from "./project/scripts";
import { configured, depended, guess, hasTestScript, mayBeTest, suitesOf } from "./project/suites";
import type { NotRun, Plan } from "./runner";

export interface Group {
  suite: Suite;
  files: string[];
  settings: unknown;
}

export interface Scope {
  path: string;
  /** `path` is a file, which runs whatever it is called. */
  named: boolean;
}

/** Gives no groups, and says why, for a config that cannot be read. */
export type Planner = (suite: Suite, candidates: string[], named?: string) => Promise<Plan & { broken?: boolean }>;

export class Schedule {
  readonly groups: Group[] = [];
  readonly notRun: NotRun[] = [];
  /** The files that have a runner, or a row that says why not. */
  readonly #claimed: Set<string> = new Set();
  readonly #suites: Suite[] = [];
  /** The folders whose runner decides what is a test. */
  readonly #ruled: string[] = [];
  #broken: boolean = false;

  constructor(
    readonly project: Project,
    readonly scope: Scope,
    readonly planner: Planner,
  ) {}

  async fill(): Promise<void> {
    const { project, scope } = this;
    const above = await project.above(scope.path);
    const owner =
      above.find(hasTestScript) ??
      above.find((outer) => configured(project, outer).length) ??
      above.find((outer) => depended(outer).length);
    for (const outer of above) this.#checkManifest(outer);
    if (owner) await this.#add(owner);
    const members = new Set((await Promise.all(above.map(({ root }) => project.members(root)))).flat());
    for (const root of project.roots.filter((root) => root !== scope.path && isWithin(scope.path, root))) {
      const inner = await project.package(root);
      // Any other package within a runner's folder is an example or a fixture.
      if (this.#isRuled(root) && !members.has(inner)) continue;
      if (this.#suites.some((suite) => suite.root === root)) continue;
      if (this.groups.some(({ files }) => files.some((file) => isWithin(root, file)))) continue;
      this.#checkManifest(inner);
      for (const member of await project.members(root)) members.add(member);
      await this.#add(inner);
    }
    if (scope.named) await this.#addNamed(above[0]?.root ?? "/");
    else await this.#infer();
  }

  /** The files that are named like tests, and that their runner's rules leave out. */
  leftOut(): string[] {
    if (this.#broken) return [];
    return this.project.under(this.scope.path).filter((file) => testFile.test(file) && !this.#claimed.has(file));
  }

  #checkManifest({ root, fault }: Package): void {
    if (fault) this.notRun.push({ file: absolute(root, "package.json"), reason: fault });
  }

  #isRuled(path: string): boolean {
    return this.#ruled.some((root) => isWithin(root, path));
  }

  async #add(owner: Package): Promise<void> {
    const { path } = this.scope;
    const { suites, notRun, unscripted } = await suitesOf(this.project, owner);
    this.notRun.push(...notRun);
    if (suites.length) this.#ruled.push(owner.root);
    const near = suites.filter(({ root }) => root === owner.root || isWithin(root, path) || isWithin(path, root));
    this.#suites.push(...near);
    // A monorepo's root often only holds the runner for members that start it in their own ways.
    const apart = unscripted ? (await this.project.members(owner.root)).filter(hasTestScript) : [];
    for (const suite of near) {
      const candidates = this.project
        .sources(suite.root)
        .filter((file) => !apart.some(({ root }) => isWithin(root, file)));
      if (!apart.length || candidates.some(mayBeTest)) await this.#plan(suite, candidates);
    }
  }

  async #plan(suite: Suite, candidates: string[], named?: string): Promise<void> {
    const { groups, notRun, broken } = await this.planner(suite, candidates, named);
    const inScope = (file: string): boolean => isWithin(this.scope.path, file);
    this.#broken ||= !!broken;
    for (const row of notRun) {
      // A row for a config or a setup file holds for every test.
      if (row.file && testFile.test(row.file) && !inScope(row.file)) continue;
      this.notRun.push(row);
      if (row.file) this.#claimed.add(row.file);
    }
    for (const group of groups) {
      const files = group.files.filter(inScope);
      for (const file of files) this.#claimed.add(file);
      if (files.length) this.groups.push({ suite, files, settings: group.settings });
    }
  }

  async #addNamed(root: string): Promise<void> {
    const { path } = this.scope;
    if (this.#claimed.has(path) || this.#broken) return;
    const { runner, global } = await guess(this.project, path, true);
    const fits = (suite: Suite): boolean => suite.runner === runner || !!global;
    const suite = this.#suites.find(fits);
    if (suite) await this.#plan(suite, [...new Set([...this.project.sources(suite.root), path])].sort(), path);
    else await this.#inferFor(root, [path]);
  }

  async #infer(): Promise<void> {
    const free = this.project
      .under(this.scope.path)
      .filter((file) => sourceFile.test(file) && !this.#isRuled(file) && !this.#claimed.has(file));
    const byRoot = Map.groupBy(free, (file) => this.project.roots.findLast((root) => isWithin(root, file)) ?? "/");
    for (const [root, files] of byRoot) await this.#inferFor(root, files);
  }

  async #inferFor(root: string, files: string[]): Promise<void> {
    const { named, path } = this.scope;
    const guesses = await Promise.all(
      files.map(async (file) => ({ file, ...(await guess(this.project, file, named)) })),
    );
    for (const { file, foreign } of guesses) {
      if (!foreign) continue;
      this.#claimed.add(file);
      this.notRun.push({ file, reason: `Its runner, ${foreign}, cannot be run here.` });
    }
    for (const [runner, chosen] of Map.groupBy(guesses, ({ runner }) => runner)) {
      if (!runner) continue;
      const suite = { runner, root, args: runner === "node" ? ["--test"] : [], env: {}, inferred: true };
      const candidates = chosen.map(({ file }) => file);
      await this.#plan(suite, candidates, named ? path : undefined);
    }
  }
}
