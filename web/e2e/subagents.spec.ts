import { expect, hold, test } from "./harness/index.ts";

test("a sub-agent stays running for a second tab, is interrupted by a reload, and resumes", async ({
  page,
  context,
  open,
  model,
}) => {
  const report = "The folder is empty, so there is nothing in it to change.";
  const held = hold();
  model.reply(
    { calls: [{ name: "subagent", args: { task: "Look around" } }] },
    { calls: [{ name: "ls" }] },
    { text: "So far", until: held.until },
    report,
    "Nothing to do.",
  );
  const join = (tab) =>
    tab.evaluate(
      async (options) => {
        window.agent = await Tabkeel.create(options);
      },
      { model: model.config, conversation: "c" },
    );
  const children = (tab) => () => tab.evaluate(() => window.agent.subagents.list());
  await open();
  await join(page);
  await page.evaluate(() => void window.agent.prompt("go"));
  await expect.poll(() => model.requests.length).toBe(3);

  const second = await context.newPage();
  await second.goto(page.url());
  await join(second);
  expect(await children(second)()).toMatchObject([{ task: "Look around", state: "running", calls: 1 }]);

  await page.reload();
  held.release();
  await expect.poll(children(second)).toMatchObject([{ state: "interrupted", calls: 1 }]);

  await join(page);
  await page.evaluate(async () => {
    const [{ id }] = await window.agent.subagents.list();
    await window.agent.call("subagent_control", { action: "resume", id });
  });
  await expect.poll(children(second)).toMatchObject([{ state: "done", text: report }]);
  expect(await page.evaluate(() => window.agent.resume())).toMatchObject({ stop: "done", text: "Nothing to do." });
  expect(JSON.stringify(model.requests.at(-1))).toContain(report);
});
