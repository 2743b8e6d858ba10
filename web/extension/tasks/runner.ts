// The offscreen document's part: it works through the queue. There is only ever one such document.
import { activityOf, report } from "../host/activity";
import { Execution } from "./execution";
import { changeTask, liveRun, onTasksChange, readTasks, type Task } from "./stored";

const LOGGED_RUNS = 100;

const executions: Set<Execution> = new Set();

/** What it did before it was cut short is not known, so it is not queued again. */
function cutShort(task: Task): void {
  const run = liveRun(task);
  if (run) Object.assign(run, { outcome: "interrupted", ended: Date.now() });
}

/** Leaves the queue and enters the log in one write, so that no crash can run it twice. */
function begin(task: Task): void {
  if (task.queued === undefined) return;
  task.queued = undefined;
  task.runs = [
    { id: crypto.randomUUID(), folder: task.folder, started: Date.now(), outcome: "running" },
    ...task.runs.slice(0, LOGGED_RUNS - 1),
  ];
}

async function start(id: string): Promise<void> {
  const task = await changeTask(id, begin);
  const run = task && liveRun(task);
  if (!run) return;
  // Of a task's unseen results only the last stays on the badge. The log has the others.
  const earlier = activityOf(task.runs[1]?.conversation);
  if (earlier?.state === "ended") report(earlier, undefined);
  const execution = new Execution(task, run);
  executions.add(execution);
  void execution.carryOut().finally(() => {
    executions.delete(execution);
    void advance();
  });
}

function advance(): Promise<void> {
  return navigator.locks.request("tabkeel-tasks-runner", async () => {
    const owned = [...executions];
    const tasks = await readTasks();
    for (const execution of owned) {
      const task = tasks.find(({ id }) => id === execution.task.id);
      if (!task || liveRun(task)?.stopping) execution.stop("stopped");
    }
    const idle = tasks.filter(({ id }) => !owned.some(({ task }) => task.id === id));
    for (const { id } of idle.filter(liveRun)) await changeTask(id, cutShort);
    // A run that waits for the user steps aside.
    if (owned.some(({ waiting }) => !waiting)) return;
    const [first] = idle.filter(({ queued }) => queued !== undefined).sort((a, b) => (a.queued ?? 0) - (b.queued ?? 0));
    if (first) await start(first.id);
  });
}

export function runTasks(): void {
  onTasksChange(advance);
  void advance();
}
