// The Vitest runner. Each step evaluates only its own half of the bundle.
import type { Node } from "../../runtime/node";
import type { Plan, RunnerRequest } from "../runner";
import type { Settings } from "./settings";

export default async function vitest(
  node: Node,
  request: RunnerRequest<Settings>,
): Promise<Plan<Settings> | undefined> {
  if (request.step === "plan") return (await import("./plan")).plan(node, request);
  await (await import("./run")).run(node, request);
}
