// The tasks in IndexedDB. The side panel, the service worker and the host share nothing else.

import { createStore, del, get, set, type UseStore, values } from "idb-keyval";
import type { Mode } from "../../sdk/agent";
import { nextRun, type Schedule } from "./schedule";

const NAME = "tabkeel-tasks";
const DATABASE: UseStore = createStore(NAME, "tasks");
const VERSION = 1;

/** No folder means the extension's own storage. */
type Folder = FileSystemDirectoryHandle | undefined;

export type Outcome = "running" | "waiting" | "done" | "limit" | "failed" | "stopped" | "unanswered" | "interrupted";

export interface Run {
  id: string;
  /** Set once the agent has started. */
  conversation?: string;
  folder: Folder;
  started: number;
  ended?: number;
  outcome: Outcome;
  /** The start of the answer, or why there is none. */
  text?: string;
  /** How many files of the workspace awaited review at the end. */
  staged?: number;
  /** The user asked for it to stop. */
  stopping?: boolean;
}

/** What the user writes. */
export interface Plan {
  name: string;
  prompt: string;
  folder: Folder;
  mode: Mode;
  schedule: Schedule;
}

export interface Task extends Plan {
  version: typeof VERSION;
  id: string;
  created: number;
  paused: boolean;
  next?: number;
  /** When it joined the queue, where it stands at most once. */
  queued?: number;
  /** Newest first. */
  runs: Run[];
}

/** Oldest first. Tasks in another format are left as they are. */
export async function readTasks(): Promise<Task[]> {
  const all: Task[] = await values(DATABASE);
  return all.filter(({ version }) => version === VERSION).sort((a, b) => a.created - b.created);
}

export function liveRun({ runs: [last] }: Task): Run | undefined {
  return last && last.ended === undefined ? last : undefined;
}

/** Hears every write, also this page's own. */
export function onTasksChange(listener: () => void): void {
  new BroadcastChannel(NAME).addEventListener("message", listener);
}

async function announce(write: Promise<void>): Promise<void> {
  await write;
  const channel = new BroadcastChannel(NAME);
  channel.postMessage(null);
  channel.close();
}

export function addTask(plan: Plan, runNow: boolean): Promise<void> {
  const [id, created] = [crypto.randomUUID(), Date.now()];
  const task: Task = { ...plan, version: VERSION, id, created, paused: false, runs: [] };
  task.next = nextRun(plan.schedule, created);
  if (runNow) task.queued = created;
  return announce(set(id, task, DATABASE));
}

/** Lets `change` edit the task as it is stored now. Gives the result, or undefined if the task is gone. */
export function changeTask(id: string, change: (task: Task) => void): Promise<Task | undefined> {
  return navigator.locks.request(NAME, async () => {
    const task: Task | undefined = await get(id, DATABASE);
    if (!task) return undefined;
    change(task);
    await announce(set(id, task, DATABASE));
    return task;
  });
}

export function deleteTask(id: string): Promise<void> {
  return navigator.locks.request(NAME, () => announce(del(id, DATABASE)));
}
