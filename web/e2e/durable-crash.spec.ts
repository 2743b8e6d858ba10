import { crash, expect, hold, test } from "./harness/index.ts";

test("a crash in a call leaves it interrupted, and resume goes on without running it", async ({
  page,
  open,
  model,
}) => {
  const ran: string[] = [];
  await open();
  // The calls are counted outside the page, which does not survive.
  const start = async (tab) => {
    await tab.exposeFunction("note", (name) => ran.push(name));
    await tab.evaluate(async (model) => {
      window.agent = await Tabkeel.create({
        model,
        conversation: "bills",
        approve: () => true,
        tools: [
          { name: "a", execute: () => note("a").then(() => "paid A") },
          { name: "b", execute: () => note("b").then(() => new Promise(() => {})) },
        ],
      });
    }, model.config);
  };
  model.reply({ calls: [{ name: "a" }, { name: "b" }] }, "I will check B.");
  await start(page);
  await page.evaluate(() => void agent.prompt("Pay both"));
  await expect.poll(() => ran).toEqual(["a", "b"]);
  await page.evaluate(() => agent.steer("Then tell me"));

  const tab = await crash(page);
  await start(tab);
  await expect
    .poll(() => tab.evaluate(() => agent.state()))
    .toMatchObject({ resumable: true, runningElsewhere: false, queued: ["Then tell me"] });
  // Readers that look at the same moment must not take one another for a run.
  const states = await tab.evaluate(() => Promise.all([agent.state(), agent.state(), agent.state()]));
  expect(states.map(({ resumable }) => resumable)).toEqual([true, true, true]);
  const audit = await tab.evaluate(() => agent.audit());
  expect(audit.map(({ tool, outcome }) => [tool, outcome])).toEqual([
    ["a", "ok"],
    ["b", "unknown"],
  ]);
  expect(await tab.evaluate(() => agent.resume())).toMatchObject({ stop: "done", text: "I will check B." });
  expect(ran).toEqual(["a", "b"]);
  expect(model.requests[1].body.messages.slice(-3).map(({ content }) => JSON.stringify(content))).toEqual([
    expect.stringContaining("paid A"),
    expect.stringMatching(/interrupted.*outcome is unknown/),
    expect.stringContaining("Then tell me"),
  ]);
});

test("a crash leaves a running sub-agent interrupted, and it resumes with its context", async ({
  page,
  open,
  model,
}) => {
  const start = (tab) =>
    tab.evaluate(async (model) => {
      window.agent = await Tabkeel.create({ model, conversation: "survey" });
    }, model.config);
  model.reply(
    { calls: [{ name: "subagent", args: { task: "Write the survey" } }] },
    { calls: [{ name: "write", args: { path: "survey.md", content: "Half\n" } }] },
    { text: "Next I", until: hold().until },
  );
  await open();
  await start(page);
  await page.evaluate(() => void agent.prompt("Delegate it"));
  await expect.poll(() => model.requests.length).toBe(3);

  const tab = await crash(page);
  await start(tab);
  const children = () => tab.evaluate(() => agent.subagents.list());
  await expect.poll(children).toMatchObject([{ task: "Write the survey", state: "interrupted" }]);
  expect(model.requests).toHaveLength(3);

  model.reply("The survey is in survey.md.");
  const [{ id }] = await children();
  await tab.evaluate((id) => agent.call("subagent_control", { action: "resume", id }), id);
  await expect.poll(children).toMatchObject([{ state: "done", text: "The survey is in survey.md." }]);
  expect(JSON.stringify(model.requests[3].body.messages)).toMatch(/Write the survey.*survey\.md/);
  expect(await tab.evaluate(() => agent.changes.list())).toMatchObject([{ path: "survey.md" }]);
});
