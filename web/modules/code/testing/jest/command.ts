// Jest's command line.
import { type CommandLine, readFlags } from "../flags";

const words = (text: string): string[] => text.trim().split(/\s+/);

const lists: string[] = words(`
  ignoreProjects moduleDirectories moduleFileExtensions modulePathIgnorePatterns modulePaths projects roots
  selectProjects setupFiles setupFilesAfterEnv snapshotSerializers testMatch testPathIgnorePatterns testPathPattern
  testPathPatterns testRegex transformIgnorePatterns unmockedModulePathPatterns`);
const harmlessLists: string[] = words("reporters coverageReporters coveragePathIgnorePatterns watchPathIgnorePatterns");
const json: string[] = words("coverageThreshold globals moduleNameMapper testEnvironmentOptions transform");
const harmlessSwitches: string[] = words(`
  cache color colors debug expand json logHeapUsage noStackTrace notify passWithNoTests
  showSeed silent stackTrace testLocationInResults useStderr verbose watch watchAll watchman workerThreads`);
const harmlessValues: string[] = words(`
  bail cacheDirectory collectCoverageFrom coverageDirectory coverageProvider openHandlesTimeout outputFile
  testResultsProcessor workerIdleMemoryLimit`);

export function readCommand(args: string[]): CommandLine {
  const line = readFlags(spreadLists(args), {
    boolean: [
      ...words("automock ci clearMocks collectCoverage injectGlobals resetMocks resetModules restoreMocks"),
      ...words("detectOpenHandles forceExit runInBand runTestsByPath updateSnapshot waitForUnhandledRejections"),
      ...harmlessSwitches,
    ],
    string: [
      ...words(
        "config globalSetup globalTeardown preset rootDir starter testEnvironment testNamePattern testURL timers",
      ),
      "maxWorkers",
      ...json,
    ],
    number: ["maxConcurrency", "testTimeout"],
    array: [...lists, ...harmlessLists],
    harmless: [...harmlessSwitches, ...harmlessValues, ...harmlessLists],
    alias: {
      b: "bail",
      c: "config",
      coverage: "collectCoverage",
      e: "expand",
      env: "testEnvironment",
      i: "runInBand",
      t: "testNamePattern",
      u: "updateSnapshot",
      w: "maxWorkers",
    },
  });
  for (const name of json) if (name in line.options) line.options[name] = JSON.parse(String(line.options[name]));
  return line;
}

/** A list takes every word up to the next flag. `--bail` takes only a number. */
function spreadLists(args: string[]): string[] {
  let list: string | undefined;
  return args.flatMap((word, at) => {
    if (!word.startsWith("-")) return list ? `--${list}=${word}` : word;
    const name = word.replace(/^-+|=.*/g, "").replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
    list = lists.includes(name) || harmlessLists.includes(name) ? name : undefined;
    const bail = /^(--bail|-b)$/.test(word) && !/^\d+$/.test(args[at + 1] ?? "");
    return bail || word === "--" || (list && !word.includes("=")) ? [] : word;
  });
}
