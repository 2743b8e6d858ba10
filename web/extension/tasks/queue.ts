import { signal } from "@preact/signals";
import { t } from "../../ui/i18n/language";
import { askToEdit } from "../../ui/session/folder-access";
import type { Parts } from "../../ui/store";
import type { Place } from "../host/activity";
import { remote } from "../worker-calls";
import type { Clock } from "./clock";
import { type Draft, draftOf, planOf } from "./draft";
import { nextRun } from "./schedule";
import { addTask, changeTask, deleteTask, liveRun, onTasksChange, type Run, readTasks, type Task } from "./stored";

type Needs = Parts<"problems" | "folders" | "mode">;

/** The tasks as a side panel sees them, and what its user does to them. */
export class Queue {
  readonly tasks = signal<Task[] | undefined>(undefined);
  /** The open form. It outlasts a look at another tab. */
  readonly draft = signal<Draft | undefined>(undefined);
  readonly #needs: Needs;
  readonly #show: (place: Place) => Promise<void>;

  constructor(needs: Needs, show: (place: Place) => Promise<void>) {
    this.#needs = needs;
    this.#show = show;
    const read = async (): Promise<void> => {
      this.tasks.value = await readTasks();
    };
    onTasksChange(read);
    void this.#change(t("The tasks could not be read"), read);
  }

  /** Without a task, begins a new one in the panel's workspace and mode. */
  edit(task?: Task): void {
    const { folders, mode } = this.#needs;
    const folder = folders.open.value ?? folders.lapsed.value;
    this.draft.value = draftOf(
      task ?? { name: "", prompt: "", folder, mode: mode.current.value, schedule: { kind: "manual" } },
    );
  }

  save(draft: Draft, runNow: boolean): Promise<boolean> {
    return this.#change(t("The task was not saved"), async () => {
      const plan = planOf(
        draft,
        this.tasks.value?.find(({ id }) => id === draft.id),
      );
      if (draft.folder) await askToEdit(draft.folder);
      const edit = (task: Task): void => {
        const edited = planOf(draft, task);
        if (edited.schedule !== task.schedule && !task.paused) task.next = nextRun(edited.schedule, Date.now());
        Object.assign(task, edited);
      };
      // A task that another window deleted meanwhile is added again, so that nothing typed is lost.
      if (!(draft.id && (await changeTask(draft.id, edit)))) await addTask(plan, runNow);
      this.draft.value = undefined;
    });
  }

  run({ id, folder }: Task): Promise<boolean> {
    return this.#change(t("The task was not started"), async () => {
      if (folder) await askToEdit(folder);
      await changeTask(id, (task) => {
        if (!liveRun(task)) task.queued ??= Date.now();
      });
    });
  }

  stop({ id }: Task): Promise<boolean> {
    return this.#change(t("The run was not stopped"), () =>
      changeTask(id, (task) => {
        task.queued = undefined;
        const run = liveRun(task);
        if (run) run.stopping = true;
      }),
    );
  }

  pause({ id }: Task, paused: boolean): Promise<boolean> {
    return this.#change(t("The task was not saved"), () =>
      changeTask(id, (task) => {
        task.paused = paused;
        task.next = paused ? undefined : nextRun(task.schedule, Date.now());
        if (paused) task.queued = undefined;
      }),
    );
  }

  delete({ id }: Task): Promise<boolean> {
    return this.#change(t("The task was not deleted"), () => deleteTask(id));
  }

  /** Shows a run in the chat, in the workspace that it ran in. */
  async open({ folder, conversation = "" }: Run): Promise<void> {
    const { problems } = this.#needs;
    if (folder && !(await problems.attempt(t("The conversation was not opened"), () => askToEdit(folder)))) return;
    await this.#show({ workspace: folder ?? "default", conversation });
  }

  #change(title: string, action: () => Promise<unknown>): Promise<boolean> {
    return this.#needs.problems.attempt(title, async () => {
      await action();
      await remote<Clock>("tasks").tick();
    });
  }
}
