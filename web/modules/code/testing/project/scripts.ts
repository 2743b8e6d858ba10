// Follows a package's test script to the runners that it starts, and names each step that is not one.
import { absolute } from "../globs";
import type { Invocation, NotRun, RunnerName } from "../runner";
import type { Package, Project } from "./project";
import { callsOf } from "./script-calls";
import { commandsOf, literal, type ShellCommand, type ShellWord } from "./shell";

export type Suite = Invocation & { runner: RunnerName };

export interface Steps {
  suites: Suite[];
  notRun: NotRun[];
}

type Env = Record<string, string>;

/** Each program's runner, and the arguments that make the runner act as that program. */
const runners: Map<string, [RunnerName, ...string[]]> = new Map([
  ["vitest", ["vitest"]],
  ["jest", ["jest"]],
  ["mocha", ["mocha"]],
  ["_mocha", ["mocha"]],
  ["ts-mocha", ["mocha", "--require", "ts-node/register"]],
  ["ava", ["ava"]],
  ["tape", ["tape"]],
  ["node", ["node"]],
  ["bnt", ["node", "--test", "--starter=bnt"]],
  ["borp", ["node", "--test", "--starter=borp"]],
  ["tsx", ["node", "--import", "tsx"]],
  ["ts-node", ["node", "--require", "ts-node/register"]],
  ["babel-node", ["node", "--require", "@babel/register"]],
]);
/** These give Jest a config of their own. */
const jestStarters: RegExp = /^(react-scripts|craco|react-app-rewired)$/;
const wrappers: RegExp = /^(npx|pnpx|bunx|env|cross-env|time|exec)$/;
const coverage: RegExp = /^(c8|nyc|istanbul)$/;
const formatters: RegExp = /^(tap-[\w-]+|faucet|colortape|tnyan|tee|cat)$/;
const maxCommands: number = 2000;

export async function stepsOf(project: Project, owner: Package): Promise<Steps> {
  const trail = new Trail(project);
  await trail.script(owner, "test", [], {});
  return trail.steps;
}

class Trail {
  readonly steps: Steps = { suites: [], notRun: [] };
  /** The scripts that are under way, so that one which calls itself ends. */
  readonly #open: Set<string> = new Set();
  #commands: number = 0;

  constructor(readonly project: Project) {}

  async script(owner: Package, name: string, args: ShellWord[], env: Env): Promise<void> {
    const key = `${owner.root} ${name}`;
    if (this.#open.has(key)) return this.#skip(owner, name, "This script calls itself.");
    this.#open.add(key);
    for (const stage of [`pre${name}`, name, `post${name}`]) {
      const commands = commandsOf(owner.scripts[stage] ?? "", env);
      if (stage === name) commands.at(-1)?.words?.push(...args);
      await this.#sequence(owner, commands);
    }
    this.#open.delete(key);
  }

  async #sequence(owner: Package, commands: ShellCommand[]): Promise<void> {
    const folders = [owner.root];
    for (const command of commands) {
      const here = await this.project.package(folders.at(-1) ?? owner.root);
      const [program, target] = command.words?.map(({ value }) => value) ?? [];
      if (++this.#commands > maxCommands) return this.#skip(owner, "test", "The scripts have too many steps.");
      if (program === "cd" && target === "-") folders.pop();
      else if (program === "cd" && target) folders.push(absolute(here.root, target));
      else if (command.follows === "pipe" && formatters.test(program ?? "")) continue;
      else if (command.follows === "failure" && /^(exit|echo|true|:)$/.test(program ?? "")) continue;
      else if (command.follows || !command.words || !(await this.#command(here, command.words, command.env)))
        this.#skip(here, command.text, "This step of the test script cannot be run here.");
    }
  }

  /** False if it is not a command that is followed. */
  async #command(owner: Package, words: ShellWord[], env: Env): Promise<boolean> {
    const [first, ...rest] = words;
    if (!first) return true;
    const program = programOf(first.value);
    const values = rest.map(({ value }) => value);
    const [, variable, value] = /^(\w+)=(.*)$/s.exec(first.value) ?? [];
    if (variable) return this.#command(owner, rest, { ...env, [variable]: value ?? "" });
    if (/^(echo|printf|true|:|clear|set)$/.test(program) || (program === "exit" && values[0] === "0")) return true;
    if (wrappers.test(program)) {
      const start = values.findIndex((word) => !word.startsWith("-"));
      return start >= 0 && this.#command(owner, rest.slice(start), env);
    }
    if (coverage.test(program)) return this.#covered(owner, program, rest, env);
    if (program === "node" && values[0] === "--run")
      return this.#command(owner, [literal("npm"), literal("run"), ...rest.slice(1)], env);
    if (
      program === "concurrently" ||
      program === "cross-env-shell" ||
      (/^(ba)?sh$/.test(program) && values[0] === "-c")
    ) {
      const flagged = (at: number): boolean => /^(-[ncpm]|--names|--prefix(-colors)?)$/.test(values[at - 1] ?? "");
      const texts = values.filter((text, at) => !text.startsWith("-") && !(program === "concurrently" && flagged(at)));
      for (const text of program === "cross-env-shell" ? [values.join(" ")] : texts)
        await this.#sequence(owner, commandsOf(text.replace(/^(npm|pnpm|yarn):/, "run-s "), env));
      return true;
    }
    // The Jest runner finds the config that these give it.
    // This is better-node-test, which only finds the files.
    const calls = await callsOf(this.project, owner, program, rest).catch(() => undefined);
    let followed = calls !== undefined;
    for (const call of calls ?? []) {
      if (call.script) await this.script(call.owner, call.script, call.args, env);
      else followed = (await this.#command(call.owner, call.args, env)) && followed;
    }
    return calls ? followed : this.#runner(owner, program, rest, env);
  }

  async #runner(owner: Package, program: string, words: ShellWord[], env: Env): Promise<boolean> {
    if (jestStarters.test(program) && words[0]?.value === "test")
      return this.#runner(owner, "jest", [literal(`--starter=${program}`), ...words.slice(1)], env);
    const flag = program === "glob" ? words.findIndex(({ value }) => /^(-c|--cmd)$/.test(value)) : -1;
    if (flag >= 0) {
      const [command] = commandsOf(words[flag + 1]?.value ?? "", env);
      const files = words.toSpliced(flag, 2).flatMap(({ value }) => (value.startsWith("-") ? [] : [literal(value)]));
      return !!command?.words && this.#command(owner, [...command.words, ...files], command.env);
    }
    const [runner, ...implied] = runners.get(program) ?? [];
    if (!runner) return false;
    const { root } = owner;
    const given = words.flatMap(({ value, glob }) => (glob ? this.project.expand(root, value) : [value]));
    const args = [...implied, ...given];
    if (runner === "node" && !args.includes("--test")) {
      const binary = words.findIndex(({ value }, at) => value.includes("node_modules/") && !preloads(words[at - 1]));
      if (binary >= 0) {
        const options = [env.NODE_OPTIONS, ...implied, ...words.slice(0, binary).map(({ value }) => value)];
        return this.#command(owner, words.slice(binary), { ...env, NODE_OPTIONS: options.join(" ").trim() });
      }
      // Any other program may be a build, which is not to write its files as a side effect of testing.
      const entry = words.find(({ value }, at) => !value.startsWith("-") && !preloads(words[at - 1]));
      const alone = owner.scripts.test?.trim() === [program, ...given].join(" ");
      if (!entry || args.some((arg) => /^(-[epc]|--eval|--print|--check)$/.test(arg))) return false;
      if (!alone && !/(?<![a-z])(test|spec)/i.test(entry.value)) return false;
      if (owner.dependencies.includes("tape")) {
        this.steps.suites.push({ runner: "tape", root, args, env });
        return true;
      }
    }
    this.steps.suites.push({ runner, root, args, env });
    return true;
  }

  /** Coverage is not measured, which matters only where too little of it fails the run. */
  async #covered(owner: Package, program: string, words: ShellWord[], env: Env): Promise<boolean> {
    const known = (name: string): boolean =>
      runners.has(name) || wrappers.test(name) || /^(p?npm|yarn|run-[sp])$/.test(name);
    const start = words.findIndex(({ value }) => known(programOf(value)));
    const flags = words.slice(0, start < 0 ? undefined : start).map(({ value }) => value);
    const configs = ["", ".json", ".yml", ".yaml"].map((end) => absolute(owner.root, `.${program}rc${end}`));
    const texts = await Promise.all(configs.filter((path) => this.project.has(path)).map(this.project.read));
    const settings = [...flags, JSON.stringify(owner.manifest[program] ?? ""), ...texts].join(" ");
    if (/(?<!no-)check-?coverage(?!"?\s*[:=]\s*false)|--100|"100"/i.test(settings))
      this.#skip(owner, `${program} --check-coverage`, "Coverage is not measured here.");
    if (/\brequire\b/.test(settings)) this.#skip(owner, `${program} --require`, "These modules are not loaded here.");
    if (start < 0) return flags[0] === "report" || flags[0] === "check-coverage";
    const inner = words.slice(start).filter(({ value }) => value !== "--" || program !== "istanbul");
    return this.#command(owner, inner, env);
  }

  #skip({ root }: Package, text: string, reason: string): void {
    this.steps.notRun.push({ setting: root === "/" ? text : `${text} (in ${root.slice(1)})`, reason });
  }
}

/** "./node_modules/.bin/jest", "node_modules/jest/bin/jest.js" and "jest@29" are all "jest". */
function programOf(word: string): string {
  if (!word.includes("node_modules/")) return word.replace(/(?<=.)@[^/]*$/, "");
  return word.slice(word.lastIndexOf("/") + 1).replace(/\.[cm]?js$/, "");
}

function preloads(word: ShellWord | undefined): boolean {
  return /^(-r|--require|--import|--loader|--experimental-loader)$/.test(word?.value ?? "");
}
