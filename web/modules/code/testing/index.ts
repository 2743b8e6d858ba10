// The test frameworks of one sandbox, which runs one test file.
import { createAssert } from "./assert";
import { takeNoted } from "./lacking";
import { NodeTests } from "./node-test";
import { Report, type TestResult } from "./report";
import { VitestTests } from "./vitest";

export type { TestResult };

const report = new Report();
const assert = createAssert();
const node = new NodeTests(report, assert.loose);
const vitest = new VitestTests(report);

/** What a test file may import, by name. */
export const testModules: Record<string, object> = {
  "node:test": node.module,
  "node:assert": assert.loose,
  assert: assert.loose,
  "node:assert/strict": assert.strict,
  "assert/strict": assert.strict,
  vitest: vitest.module,
};

/** Gives Vitest's globals. Call it before the test file loads. */
export function installGlobals(): void {
  Object.assign(globalThis, vitest.module);
}

/** Runs what the file declared, and then waits with `settle`. A failure's stack has frames only. */
export async function runTests(settle: () => Promise<void>): Promise<TestResult[]> {
  await Promise.all([node.finish(), vitest.run()]);
  await settle();
  // A timer or a file operation may have declared more.
  await node.finish();
  const lacking = takeNoted();
  if (lacking) report.add("(outside a test)", { thrown: lacking });
  return report.results;
}
