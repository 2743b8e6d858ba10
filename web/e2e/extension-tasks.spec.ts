import type { Locator } from "@playwright/test";
import { test } from "./harness/extension.ts";
import { expect, hold } from "./harness/index.ts";

test("tasks queue, wait for approval, outlast the worker, and log each run", async ({ extension, model, site }) => {
  let panel = await extension.panel();
  const showTasks = () => panel.getByRole("tab", { name: "Tasks" }).click();
  const card = (name: string) => panel.getByRole("listitem", { name });
  const press = (name: string, within?: Locator) =>
    (within ?? panel).getByRole("button", { name, exact: true }).click();
  const state = (name: string) => expect(card(name).getByRole("status"));
  const write = async (prompt: string) => {
    await press("New task");
    await panel.getByLabel("Prompt").fill(prompt);
  };

  // One at a time; but a run that waits for the user lets the next one start.
  const first = hold();
  const second = hold();
  const fetch = { name: "web_fetch", args: { url: site.add("/news", "<p>News</p>") } };
  model.reply(
    { calls: [fetch], until: first.until },
    { text: "Counting", until: second.until },
    `No news, then. ${fetch.args.url}`,
  );
  await showTasks();
  await write("Read the news");
  await press("Save and run");
  await expect.poll(() => model.requests.length).toBe(1);
  await write("Count the files");
  await panel.getByRole("combobox", { name: "Mode" }).selectOption("plan");
  await panel.getByLabel("When", { exact: true }).selectOption("weekly");
  await panel.getByLabel("Mon").uncheck();
  await press("Save");
  await expect(panel.getByRole("alert")).toContainText("No day is chosen");
  await panel.getByLabel("When", { exact: true }).selectOption("every");
  await press("Save and run");
  await state("Count").toHaveText("Queued");
  first.release();
  await state("Read").toHaveText("Waiting for you");
  await expect.poll(() => model.requests.length).toBe(2);
  expect(model.requests[1].body.tools?.map((tool) => tool.function.name)).not.toContain("write");
  await expect.poll(() => panel.evaluate(() => chrome.action.getBadgeText({}))).toBe("1");
  await expect.poll(() => panel.evaluate(async () => Object.keys(await chrome.notifications.getAll()))).toHaveLength(1);
  await press("Stop", card("Count"));
  await state("Count").toHaveText("Stopped");

  await press("Respond");
  await press("Deny");
  await expect(panel.getByRole("log")).toContainText("No news, then.");
  await expect(panel.getByRole("link")).toContainText("not fetched");
  await showTasks();
  await state("Read").toHaveText("Done");
  await card("Read").getByText("Log · 1 run").click();
  await expect(card("Read")).toContainText("No news, then.");
  expect(site.requests).toEqual([]);

  // As after a day with the browser closed: many times have passed, and only the alarm is left to act.
  model.reply({ text: "Counting again", until: hold().until });
  await panel.evaluate(async () => {
    const opening = indexedDB.open("tabkeel-tasks");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const transaction = opening.result.transaction("tasks", "readwrite");
    const store = transaction.objectStore("tasks");
    store.getAll().onsuccess = ({ target }) => {
      const task = target.result.find(({ next }) => next);
      store.put({ ...task, next: task.next - 24 * 3_600_000 }, task.id);
    };
    await new Promise((resolve) => transaction.addEventListener("complete", resolve));
  });
  const devtools = await extension.context.newCDPSession(panel);
  await devtools.send("ServiceWorker.enable");
  await devtools.send("ServiceWorker.stopAllWorkers");
  await panel.evaluate(() => chrome.alarms.create("tasks", { when: Date.now() + 500 }));
  await panel.close();
  await expect.poll(() => model.requests.length).toBe(4);

  // A run that dies with its document is logged, and not repeated.
  panel = await extension.panel();
  await showTasks();
  await state("Count").toHaveText("Running");
  await panel.evaluate(() => chrome.offscreen.closeDocument());
  await state("Count").toHaveText("Cut short");
  await card("Count").getByText("Log · 2 runs").click();
  await card("Count").getByRole("button", { name: "Open in chat" }).first().click();
  await expect(panel.getByRole("log")).toContainText("Count the files");
  await expect(panel.getByText("The agent had not finished.")).toBeVisible();

  await showTasks();
  await press("Edit", card("Count"));
  await panel.getByLabel("Interval").fill("2");
  await press("Save");
  await expect(card("Count")).toContainText("Every 2 hours · next");
  const alarmInMinutes = () =>
    panel.evaluate(async () =>
      (await chrome.alarms.getAll()).map((a) => Math.ceil((a.scheduledTime - Date.now()) / 6e4)),
    );
  await expect.poll(alarmInMinutes).toEqual([120]);
  await press("Pause");
  await expect.poll(alarmInMinutes).toEqual([]);
  await press("Delete", card("Count"));
  await press("Delete", card("Count"));
  await expect(card("Count")).toHaveCount(0);
  expect(model.requests).toHaveLength(4);
});
