// The Jest runner: Jest's own circus, matchers, mocks, timers and snapshots, on the sandbox's loader.
import type { Node } from "../../runtime/node";
import type { Plan, RunnerRequest } from "../runner";
import { plan } from "./plan";
import { run } from "./run";
import type { Settings } from "./settings";

export default async function driver(
  node: Node,
  request: RunnerRequest<Settings>,
): Promise<Plan<Settings> | undefined> {
  node.process.env.NODE_ENV ??= "test";
  if (request.step === "plan") return plan(node, request);
  await run(node, request);
}
