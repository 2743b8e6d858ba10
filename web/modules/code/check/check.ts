// The page's side of check.
import { failure } from "../../../platform/failure";
import type { Job } from "../../../sdk/tasks";
import type { Launcher } from "../launch";
import type { Input } from "./driver";

const seconds: number = 300;

export async function check(launcher: Launcher, input: Input, job: Job): Promise<unknown> {
  const { result, thrown, stopped } = await launcher.launch("check.js", input, { job, seconds, keep: true });
  if (result) return result;
  const hint = "Nothing was checked. Set path to a smaller project's tsconfig, or ask the user to run tsc.";
  if (stopped === "timeout") throw failure("timeout", `The compiler was stopped after ${seconds} s.`, hint);
  throw failure("failed", `The compiler failed. ${thrown ?? ""}`.trim(), hint);
}
