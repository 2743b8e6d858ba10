// The page's side of run_js and check.

import { failure } from "../../platform/failure";
import type { Job, TaskHost, TaskModule } from "../../sdk/tasks";
import { check } from "./check/check";
import type { Input } from "./check/driver";
import { causeOf, explained, Launcher, strayHint } from "./launch";
import type { Script } from "./script";

/** `timeout` is in seconds. */
interface Params {
  op?: undefined;
  code?: string;
  path?: string;
  args?: string[];
  timeout?: number;
}

const defaultSeconds: number = 30;
const timeoutHint: string =
  "The time limit ended it. If the work is long, raise timeout. Otherwise look for an endless loop, a live timer or a promise that never settles.";

export default function start(host: TaskHost): TaskModule {
  const launcher = new Launcher(host);
  return {
    run: (params: Params | (Input & { op: "check" }), job) =>
      params.op === "check" ? check(launcher, params, job) : runScript(launcher, params, job),
    close: () => launcher.close(),
  };
}

async function runScript(launcher: Launcher, params: Params, job: Job): Promise<{ text: string }> {
  const { code, path = "<code>", args = [], timeout } = params;
  const seconds = timeout || defaultSeconds;
  const script: Script = { path: `/${path.replace("://", ":/")}`, code, args };
  const outcome = await launcher.launch("run-script.js", script, { job, seconds, keepsTemp: true });
  const cause = causeOf(outcome, seconds);
  if (cause === undefined) return { text: outcome.output };
  const message = explained(cause, outcome);
  if (outcome.stopped === "timeout") throw failure("timeout", message, timeoutHint);
  throw failure("failed", message, outcome.stopped ? strayHint : "Mend the code and run it again.");
}
