// Runs drivers in sandboxes. Nothing that a sandbox says is trusted.
import { failure } from "../../platform/failure";
import type { Job, TaskHost } from "../../sdk/tasks";

export interface Terms {
  job: Job;
  /** The time of one start. Waiting for the user does not count. */
  seconds: number;
  /** Hears each report, also of a start that is given up later. A number that it returns is the seconds left from now. */
  heard?(event: unknown): number | undefined;
  /** The working directory, "/" unless set. */
  cwd?: string;
  env?: Record<string, string>;
  /**
   * Leaves the sandbox alive if the driver returns. The next kept launch of that driver calls it again there, with
   * the mirror brought up to date and `node.changed` set. The driver must still expect a fresh start at any call.
   */
  keep?: boolean;
}

export interface Outcome {
  /** What the driver returned, unchecked. */
  result?: unknown;
  /** What it gave `node.report` in its last start, unchecked. They are here however it ended. */
  reports: unknown[];
  output: string;
  /** What was thrown and not caught. */
  thrown?: string;
  /** Set if `process.exit()` ended it, or `process.exitCode` was not 0 when the driver returned. */
  exitCode?: number;
  /** Why the page ended it. */
  stopped?: "timeout" | "protocol";
  /** Names the files that it left half written, in a sentence. */
  unkept?: string;
}

/** A task module has one, which keeps the files that its launches have fetched. */
export class Launcher {
  constructor(readonly host: TaskHost) {}

  /** `driver` is an output of the drivers' table in cmd/build. Several launches may be open at once. */
  async launch(driver: string, _input: unknown, _terms: Terms): Promise<Outcome> {
    throw failure("unavailable", `${driver} cannot be launched.`, "");
  }

  close(): void {}
}
