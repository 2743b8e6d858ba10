import { expect, folderHandle, test } from "./harness/index.ts";

test("a run follows the folder's instructions, asks, and acts once its plan is approved", async ({
  page,
  open,
  model,
  tempFolder,
}) => {
  const folder = await tempFolder({
    "agents.md": "Use tabs.\r\n",
    ".claude/skills/pdf/SKILL.md": "---\r\nname: pdf\r\ndescription: >-\r\n  Fills\r\n  forms\r\n---\r\nThe steps.",
  });
  const todos = [{ text: "Fill it", status: "doing" }];
  model.reply(
    { calls: [{ name: "skill", args: { name: "pdf" } }] },
    { calls: [{ name: "ask_user", args: { question: "Which?", options: ["Red", "Blue"] } }] },
    { calls: [{ name: "propose_plan", args: { plan: "1. Fill it" } }] },
    {
      calls: [
        { name: "todo", args: { todos } },
        { name: "remember", args: { text: "Likes blue" } },
      ],
    },
    { text: ["Done"] },
  );
  await open();
  const run = await page.evaluate(
    async (options) => {
      const approved = [];
      const agent = await Tabkeel.create({
        ...options,
        approve: (request) => approved.push(request.tool) > 0,
        answer: async ({ options }) => `${options[1]}, please`,
      });
      const events = [];
      agent.on("todos", (event) => events.push(event.todos));
      await agent.instructions.set("persona", "A pirate.");
      await agent.prompt("go");
      return { approved, events, mode: (await agent.state()).mode };
    },
    { model: model.config, mode: "plan", conversation: "c", workspace: await folderHandle(page, folder) },
  );
  expect(run).toEqual({ approved: ["propose_plan", "remember"], events: [todos], mode: "act" });
  const sent = JSON.stringify(model.requests.at(-1));
  for (const text of ["A pirate.", "Use tabs.", "pdf: Fills forms", "The steps.", "Blue, please"]) {
    expect(sent).toContain(text);
  }

  await page.reload();
  const kept = await page.evaluate(
    async (options) => {
      const agent = await Tabkeel.create({ ...options, answer: () => undefined });
      const unanswered = await agent.call("ask_user", { question: "Which?" });
      return [await agent.todos(), await agent.instructions.get("memory"), await agent.skills(), unanswered.error.code];
    },
    { conversation: "c", workspace: await folderHandle(page, folder) },
  );
  expect(kept).toEqual([
    todos,
    "- Likes blue\n",
    [{ name: "pdf", description: "Fills forms", path: ".claude/skills/pdf/SKILL.md" }],
    "unavailable",
  ]);
});
