// One task in one page of the built product.
import { EventEmitter, once } from "node:events";
import type { Page } from "@playwright/test";
import { folderHandle, readTree } from "../e2e/harness/folders.ts";
import type { Message, Result, Usage } from "../sdk/types.gen.ts";
import { type Host, installHost, type Setup } from "./in-page.ts";
import type { Stage } from "./stage.ts";
import type { Outcome, Task } from "./task.ts";

declare const window: Host;

export interface Run {
  /** The product's `stop`, or "time" for the trial's own limit. */
  stop: Result["stop"] | "time";
  error?: string;
  seconds: number;
  usage: Usage;
  messages: Message[];
  /** Retries, compactions and waits. */
  events: object[];
  outcome: Outcome;
}

function document(language: string, title: string, body: string): string {
  return `<!doctype html><html lang="${language}"><meta charset="utf-8"><title>${title}</title>${body}</html>`;
}

function setupOf(task: Task, { settings, app, web, forwarder }: Stage): Setup {
  const model = { ...settings.model, baseURL: forwarder.baseURL, apiKey: forwarder.apiKey };
  const index = Object.entries(task.web ?? {}).map(([path, { title, html }]) => ({
    title,
    url: web.add(path, document(task.language, title, `<main><h1>${title}</h1>${html}</main>`)),
    text: `${title} ${html.replace(/<.*?>/g, " ")}`.toLowerCase(),
  }));
  const options = { ...task.kind.options, model, limits: { turns: settings.turns } };
  return { options, origins: [app.url, web.url], index, onLoad: !task.files };
}

/** Sets the task up in a new page, with its files in folder, and gives the function that puts it to the agent. */
export async function openTrial(page: Page, folder: string, stage: Stage, task: Task): Promise<() => Promise<Run>> {
  const { app, web, settings } = stage;
  const session = await page.context().newCDPSession(page);
  const storageTypes = "indexeddb,file_systems,local_storage";
  await session.send("Storage.clearDataForOrigin", { origin: app.url, storageTypes });

  const events: object[] = [];
  const heard = new EventEmitter();
  await page.exposeFunction("report", async (event: { type: string; update?: { waiting?: string } }) => {
    if (event.type === "agent_end") return void heard.emit("end", event);
    events.push(event);
    if (event.update?.waiting !== "submit") return;
    // As the person would. If the form has gone, the run says so or meets its time limit.
    await page.click("form[data-tabkeel-active] [type=submit]").catch(() => {});
  });
  await page.addInitScript(installHost, setupOf(task, stage));
  const html = document(task.language, "Work", `<script src="/tabkeel.js"></script><body>${task.body ?? ""}</body>`);
  await page.goto(task.path ? app.url + task.path : app.add("/work", html));
  if (task.files) await page.evaluate((handle) => window.startAgent(handle), await folderHandle(page, folder));
  await page.evaluate(async () => void (await window.agent));

  const prompt = task.prompt.replaceAll("{web}", web.url);
  return async () => {
    const began = performance.now();
    const ended = once(heard, "end", { signal: AbortSignal.timeout(settings.seconds * 1000) }).catch(() => []);
    // No promise of prompt() survives a navigation, so the end comes as an event.
    await page.evaluate(async (text) => {
      const refused = ({ message }: Error): void =>
        window.report({ type: "agent_end", stop: "error", error: { message } });
      void (await window.agent).prompt(text).catch(refused);
    }, prompt);
    const [result] = (await ended) as Result[];
    const seconds = Math.round((performance.now() - began) / 100) / 10;

    await page.waitForLoadState();
    const { usage, mode, messages, printed } = await page.evaluate(async (probe) => {
      const agent = await window.agent;
      await agent.abort();
      const [{ usage, mode }, messages] = [await agent.state(), await agent.messages()];
      await agent.changes.accept();
      const tried = probe && (await agent.call("run_js", { code: probe, timeout: 20 }));
      const printed = tried ? (tried.ok ? (tried.data as { text: string }).text : tried.error?.message) : "";
      return { usage, mode, messages, printed: printed ?? "" };
    }, task.probe);
    const state = task.kind.state && (await page.evaluate(task.kind.state));
    const [before, files] = [task.files ?? {}, await readTree(folder)];
    const outcome = { prompt, answer: result?.text ?? "", before, files, state, mode, printed };
    return { stop: result?.stop ?? "time", error: result?.error?.message, seconds, usage, messages, events, outcome };
  };
}
