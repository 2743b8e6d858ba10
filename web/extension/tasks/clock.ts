// The service worker's part: it queues the tasks that are due, and tells the user of those that wait.
import { language, languageOf, t, teach } from "../../panel/language";
import { startHost } from "../host/start";
import { serve } from "../worker-calls";
import { MINUTE, nextRun } from "./schedule";
import { changeTask, liveRun, readTasks, type Task } from "./stored";
import { tasks as phrases } from "./zh";

const ALARM = "tasks";
const NOTIFICATION = "task:";

const isDue = ({ next }: Task): boolean => next !== undefined && next <= Date.now();

/** However many of its times have passed, a task joins the queue once. */
function queueIfDue(task: Task): void {
  if (!isDue(task)) return;
  task.queued ??= task.next;
  task.next = nextRun(task.schedule, Date.now());
}

async function showWaiting(waiting: Task[]): Promise<void> {
  await chrome.action.setBadgeText({ text: waiting.length > 0 ? String(waiting.length) : "" });
  for (const id of Object.keys(await chrome.notifications.getAll())) {
    if (id.startsWith(NOTIFICATION) && !waiting.some((task) => NOTIFICATION + task.id === id)) {
      await chrome.notifications.clear(id);
    }
  }
}

/** Brings the queue, the alarm and the badge in line with what is stored. */
function tick(): Promise<void> {
  return navigator.locks.request("tabkeel-tasks-clock", async () => {
    for (const { id } of (await readTasks()).filter(isDue)) await changeTask(id, queueIfDue);
    const tasks = await readTasks();
    const busy = tasks.some((task) => task.queued !== undefined || liveRun(task));
    // Looking in each minute brings back a host that has crashed.
    const when = Math.min(...tasks.map(({ next }) => next ?? Infinity), busy ? Date.now() + MINUTE : Infinity);
    await (when < Infinity ? chrome.alarms.create(ALARM, { when }) : chrome.alarms.clear(ALARM));
    await showWaiting(tasks.filter((task) => liveRun(task)?.outcome === "waiting"));
    if (busy) await startHost();
  });
}

async function notify(id: string, name: string): Promise<void> {
  language.value = languageOf(navigator.language);
  await chrome.notifications.create(NOTIFICATION + id, {
    type: "basic",
    iconUrl: "icon-128.png",
    title: name,
    message: t("This task is waiting for you. Open Tabkeel's Tasks tab to answer."),
    requireInteraction: true,
  });
}

export type Clock = { tick: typeof tick; notify: typeof notify };

export function startClock(): void {
  teach(phrases);
  serve("tasks", { tick, notify } satisfies Clock);
  chrome.alarms.onAlarm.addListener(({ name }) => name === ALARM && void tick());
  // Chrome may drop alarms when it restarts or updates the extension.
  chrome.runtime.onStartup.addListener(tick);
  chrome.runtime.onInstalled.addListener(tick);
  chrome.notifications.onClicked.addListener((id) => {
    if (id.startsWith(NOTIFICATION)) void chrome.tabs.create({ url: "side-panel.html#tasks" });
  });
}
