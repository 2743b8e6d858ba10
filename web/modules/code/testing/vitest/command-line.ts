// The words after `vitest` in a script.
import { readFlags } from "../flags";
import type { NotRun } from "../runner";
import type { TestConfig } from "./config";

export interface CommandLine {
  config?: string;
  root?: string;
  mode: string;
  projects: string[];
  /** Parts of the paths of the files to run. */
  filters: string[];
  exclude: string[];
  /** Laid over the config's `test`. */
  overrides: TestConfig;
  notRun: NotRun[];
}

const words = (text: string): string[] => text.split(" ");
const switches: string[] = words(
  "run watch silent color ui open threads cache fileParallelism logHeapUsage hideSkippedTests clearScreen singleThread disableConsoleIntercept printConsoleTrace expandSnapshotDiff includeTaskLocation",
);
const harmless: string[] = words(
  "reporter outputFile pool maxWorkers minWorkers bail slowTestThreshold teardownTimeout api configLoader segfaultRetry diff",
);

export function readCommandLine(args: string[]): CommandLine {
  const { options, positionals, notRun } = readFlags(args, {
    boolean: [
      ...switches,
      ...words(
        "globals dom isolate update passWithNoTests allowOnly coverage typecheck dangerouslyIgnoreUnhandledErrors",
      ),
    ],
    string: words("poolOptions config root dir mode environment workspace testNamePattern"),
    number: words("testTimeout hookTimeout retry maxConcurrency"),
    array: words("project exclude"),
    harmless: [...switches, ...harmless],
    alias: { c: "config", r: "root", t: "testNamePattern", u: "update", w: "watch" },
  });
  const { config, root, mode = "test", project = [], exclude = [], dom, ...overrides } = options;
  if (dom) overrides.environment = "happy-dom";
  for (const name of ["coverage", "typecheck"]) {
    if (typeof overrides[name] === "boolean") overrides[name] = { enabled: overrides[name] };
  }
  const [command] = positionals;
  const isOther = /^(bench|typecheck|related|list)$/.test(command);
  if (isOther) notRun.push({ setting: `vitest ${command}`, reason: "The tests were run in place of this command." });
  const filters = isOther ? [] : positionals.slice(Number(/^(run|watch|dev)$/.test(command)));
  return { config, root, mode, projects: project, exclude, filters, overrides, notRun } as CommandLine;
}
