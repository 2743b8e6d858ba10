// Operates pages built with other people's components, beside page-agent, and judges by each app's own state.

import type { Page } from "@playwright/test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { test as base, expect } from "../harness/index.ts";
import { forms, inOneCall, type Job, jobs, wholeForm, wrongForm } from "./operating/jobs.ts";
import type { Operator, Turn } from "./operating/operator.ts";
import { lacks, PageAgentOperator } from "./operating/page-agent.ts";
import { TabkeelOperator } from "./operating/tabkeel.ts";
import { bundle } from "./pages/bundle.ts";

const test = base.extend<{
  ours: Operator;
  theirs: Operator;
  /** Serves a page, and gives a function that loads it afresh for an operator. */
  serve(file: string): Promise<(operator: Operator) => Promise<void>>;
}>({
  ours: ({ page }, use) => use(new TabkeelOperator(page)),
  theirs: async ({ page }, use) => use(new PageAgentOperator(page, (await bundle("page-agent.js")).js)),
  serve: ({ page, site, open }, use) =>
    use(async (file) => {
      const { js, css = "" } = await bundle(file);
      const body = `<link rel="stylesheet" href="${site.add("/app.css", css)}"><script src="${site.add("/app.js", js)}"></script>`;
      return async (operator) => {
        await page.goto("about:blank");
        await open(body);
        await page.getByRole("heading").first().waitFor();
        await operator.attach();
      };
    }),
});

test.describe.configure({ mode: "parallel" });

/** Does a job, and gives what went wrong, if anything did. */
async function attempt(page: Page, operator: Operator, { steps, state }: Job): Promise<string | undefined> {
  try {
    await operator.begin();
    for (const step of steps) await operator.take(step);
    await operator.end();
    const held = JSON.parse(await page.evaluate(() => JSON.stringify(window.state)));
    expect(Object.fromEntries(Object.keys(state).map((key) => [key, held[key]]))).toEqual(state);
  } catch (error) {
    return error.message;
  }
}

const transcript = ({ turns }: Operator): string =>
  turns.map(({ shown, call, answer }) => `${shown}\n> ${call}\n${answer}`).join("\n");

/** Tabkeel must do the job, and say what came of it. */
async function succeed(page: Page, ours: Operator, name: string, job: Job): Promise<boolean> {
  const fault = await attempt(page, ours, job);
  expect.soft(fault, `${name}\n${transcript(ours)}`).toBeUndefined();
  if (job.says && !fault) expect.soft(ours.turns.at(-2).answer, name).toMatch(job.says);
  return !fault;
}

for (const [file, named] of Object.entries(jobs)) {
  test(`does every job on ${file}, and so all that page-agent does`, async ({ page, serve, ours, theirs }) => {
    test.slow();
    const load = await serve(file);
    const table: Record<string, { Tabkeel: boolean; "page-agent"?: boolean }> = {};
    await load(ours);
    for (const [name, job] of Object.entries(named)) {
      table[name] = { Tabkeel: await succeed(page, ours, name, job) };
      if (!table[name].Tabkeel) await load(ours);
    }
    for (const [name, job] of Object.entries(named)) {
      table[name]["page-agent"] = false;
      if (job.steps.some(lacks)) continue;
      // It cannot close what a job leaves open, so each has a fresh page.
      await load(theirs);
      table[name]["page-agent"] = !(await attempt(page, theirs, job));
      // A model that sees no effect would click once more, which also makes the controller leave a field.
      const again: Job = { ...job, steps: [["click", job.steps.findLast(([, target]) => target)[1]]] };
      table[name]["page-agent"] ||= !(await attempt(page, theirs, again));
    }
    console.log(file);
    console.table(table);
    expect(Object.keys(table).filter((name) => table[name]["page-agent"] && !table[name].Tabkeel)).toEqual([]);
    expect(
      Object.values(table).some((row) => row["page-agent"]),
      "page-agent is really driven",
    ).toBe(true);
  });
}

for (const [file, job] of Object.entries(inOneCall)) {
  test(`fills the widgets of ${file} in one call`, async ({ page, serve, ours }) => {
    await (await serve(file))(ours);
    await succeed(page, ours, "all at once", job);
  });
}

/** `once` counts each text when it first appears. `resent` also counts the history at every turn, as with no cache. */
function cost(turns: Turn[]): { turns: number; once: number; resent: number } {
  let [history, once, resent] = [0, 0, 0];
  for (const turn of turns) {
    const [shown, call, answer] = [turn.shown, turn.call, turn.answer].map((text) => countTokens(text));
    once += shown + call + answer;
    resent += history + shown + call;
    // page-agent, which is shown the page at each turn, keeps no call in its history.
    history += answer + (shown ? 0 : call);
  }
  return { turns: turns.length, once, resent };
}

for (const file of forms) {
  test(`fills ${file} for at most half of page-agent's tokens`, async ({ page, serve, ours, theirs }) => {
    const load = await serve(file);
    await load(ours);
    await succeed(page, ours, "a wrong address", wrongForm);
    await load(ours);
    await succeed(page, ours, "the whole form", wholeForm);
    await load(theirs);
    expect(await attempt(page, theirs, wholeForm), transcript(theirs)).toBeUndefined();
    const costs = { Tabkeel: cost(ours.turns), "page-agent": cost(theirs.turns) };
    console.log(file);
    console.table(costs);
    expect(costs.Tabkeel.once, transcript(ours)).toBeLessThanOrEqual(costs["page-agent"].once / 2);
  });
}
