// What the `test` tool asks of a test runner's driver, and what the driver answers.
//
// The driver of the runner NAME is testing/NAME/driver.ts, served as runner-NAME.js. Each step starts it in a new
// sandbox whose working directory is `root` and whose environment is `env`. Every path here is absolute, as the
// sandbox sees it: "/src/sum.test.ts". What passes between the steps is JSON.

export type RunnerName = "vitest" | "jest" | "mocha" | "node" | "ava" | "tape";

/** How the project starts its runner. */
export interface Invocation {
  /** The package's folder. */
  root: string;
  /** The words after the runner's own name, unquoted, and with the shell's globs expanded. For `node`, all of them. */
  args: string[];
  /** What the script sets. The driver adds what its runner does, such as NODE_ENV. */
  env: Record<string, string>;
  /** No script, config or dependency names the runner: it was chosen from what the `candidates` import. Run them all. */
  inferred?: boolean;
}

/** Evaluates the config. A config that cannot be read is thrown. */
export interface PlanRequest extends Invocation {
  step: "plan";
  /** The files under `root` that could be tests, sorted: all sources outside node_modules. */
  candidates: string[];
  /** A file that the user named. Plan it, with the settings that fit best, even if the runner's rules leave it out. */
  named?: string;
}

export interface Plan<Settings = unknown> {
  /** Each group gets a sandbox. It is one file, unless the runner shares a process between files. */
  groups: { files: string[]; settings: Settings }[];
  /** Only what could change a result. A reporter, colours or a count of workers is not worth a row. */
  notRun: NotRun[];
}

/** `setting` is as the project wrote it: "test.browser", "--shard". `reason` is a sentence. */
export type NotRun = ({ file: string; setting?: undefined } | { setting: string; file?: undefined }) & {
  reason: string;
};

/** Runs a group, and tells of it with `node.report(event)`. When the driver resolves, the group is over. */
export interface RunRequest<Settings = unknown> extends Invocation {
  step: "run";
  /** The user's `path` may have left fewer than the plan had. */
  files: string[];
  settings: Settings;
  /** Run only the tests that `isWanted` (names.ts) says. Report the others or not: the page drops those skipped. */
  name?: string;
  /** False in Plan mode: write no snapshot, and report a `snapshot` event all the same. */
  mayWrite: boolean;
}

export type RunnerRequest<Settings = unknown> = PlanRequest | RunRequest<Settings>;

/** Made by `failureOf` (failure.ts). */
export interface Failure {
  /** With the difference between the expected and the actual, and no frames. */
  message: string;
  /** Frames only. The first that is in the project's own code is the failure's place. */
  stack?: string;
}

/** `titles` are those of the suites, outermost first, and then the test's own. */
export type TestEvent =
  /**
   * A test begins. The page stops a sandbox that has said nothing for 30 s, or for `timeout` ms and a little if that
   * is longer, and then blames this test. The runner keeps its own time limits for what is not an endless loop.
   */
  | { type: "start"; file: string; titles: string[]; timeout?: number }
  /** One for each test that the native runner counts, as soon as it has ended. A todo is skipped. */
  | { type: "test"; file: string; titles: string[]; status: "passed" | "failed" | "skipped"; failure?: Failure }
  /** What fails the native run outside any test: a file that does not load or has no tests, a hook, a stray error. */
  | { type: "error"; file: string; titles?: string[]; failure: Failure }
  | ({ type: "notRun" } & NotRun)
  /** `file` got `count` new or updated snapshots, or would have if the driver might write. */
  | { type: "snapshot"; file: string; count: number };
