// The service worker's part: it queues the tasks that are due, and starts the document that runs them.
import { startHost } from "../host/start";
import { serve } from "../worker-calls";
import { MINUTE, nextRun } from "./schedule";
import { changeTask, liveRun, readTasks, type Task } from "./stored";

const ALARM = "tasks";

const isDue = ({ next }: Task): boolean => next !== undefined && next <= Date.now();

/** However many of its times have passed, a task joins the queue once. */
function queueIfDue(task: Task): void {
  if (!isDue(task)) return;
  task.queued ??= task.next;
  task.next = nextRun(task.schedule, Date.now());
}

/** Brings the queue and the alarm in line with what is stored. */
function tick(): Promise<void> {
  return navigator.locks.request("tabkeel-tasks-clock", async () => {
    for (const { id } of (await readTasks()).filter(isDue)) await changeTask(id, queueIfDue);
    const tasks = await readTasks();
    const busy = tasks.some((task) => task.queued !== undefined || liveRun(task));
    // Looking in each minute brings back a host that has crashed.
    const when = Math.min(...tasks.map(({ next }) => next ?? Infinity), busy ? Date.now() + MINUTE : Infinity);
    await (when < Infinity ? chrome.alarms.create(ALARM, { when }) : chrome.alarms.clear(ALARM));
    if (busy) await startHost();
  });
}

export type Clock = { tick: typeof tick };

export function startClock(): void {
  serve("tasks", { tick } satisfies Clock);
  chrome.alarms.onAlarm.addListener(({ name }) => name === ALARM && void tick());
  // Chrome drops alarms when it turns the extension off, and may when it restarts. So each start looks, and
  // this listener is what makes Chrome start the worker with the browser.
  chrome.runtime.onStartup.addListener(() => {});
  void tick();
}
