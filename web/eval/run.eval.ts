// `make eval`. A task that the model fails is a result, so a test fails here only if the task could not be run.
import { resolve } from "node:path";
import { test } from "../e2e/harness/index.ts";
import { Results } from "./results.ts";
import { chooseTasks, readSettings } from "./settings.ts";
import { type Stage, startStage } from "./stage.ts";
import { tasks } from "./tasks/index.ts";
import { openTrial } from "./trial.ts";

const settings = readSettings(process.env);
const results = new Results(resolve("eval-results", process.env.EVAL_RUN ?? ""), settings);
let stage: Stage;

test.describe.configure({ mode: "serial" });

test.beforeAll(async () => {
  stage = await startStage(settings);
  console.log(`Writing to ${results.folder}`);
});

test.afterAll(() => stage.close());

for (const task of chooseTasks(tasks, process.env)) {
  test(task.name, async ({ page, tempFolder }) => {
    if (results.has(task)) return console.log(`${task.name}: kept from before`);
    const ask = await openTrial(page, await tempFolder(task.files), stage, task);
    const run = await ask();
    const replied = run.messages.some(({ role, stop }) => role === "assistant" && stop !== "error");
    if (run.stop === "error" && !replied) throw new Error(results.withoutKey(`The model never replied: ${run.error}`));
    const { passed, faults, turns, stop } = results.add(task, run);
    console.log(`${task.name}: ${passed ? "PASSED" : "FAILED"}, ${turns} turns, ${stop}. ${faults.join(" ")}`);
  });
}

test("report", () => console.log(results.report()));
