// One run of a task, in the offscreen document.

import type { Withdrawable } from "../../sdk/create-options";
import { t } from "../../ui/i18n/language";
import { closed } from "../../ui/i18n/words";
import { problemFrom } from "../../ui/kit/problem";
import { hasLapsed } from "../../ui/session/folder-access";
import { open, storedModel } from "../host/agents";
import { MINUTE } from "./schedule";
import { changeTask, type Run, type Task } from "./stored";

/** How long a run waits for the user. Until it ends, its task cannot run again. */
const PATIENCE = 24 * 60 * MINUTE;
/** The conversation has the whole answer. */
const LOGGED_CHARACTERS = 4000;

type Ending = Pick<Run, "outcome" | "text" | "staged">;

function causeOf(error: unknown): string {
  const { message, hint = "" } = problemFrom("", error);
  return `${closed(message)} ${hint}`.trim();
}

export class Execution {
  readonly task: Task;
  readonly #run: Run;
  readonly #stop: AbortController = new AbortController();
  #questions = 0;

  constructor(task: Task, run: Run) {
    this.task = task;
    this.#run = run;
  }

  get waiting(): boolean {
    return this.#questions > 0;
  }

  stop(outcome: "stopped" | "unanswered"): void {
    this.#stop.abort(outcome);
  }

  async carryOut(): Promise<void> {
    const ending = await this.#prompt().catch(
      (error: unknown): Ending => ({ outcome: "failed", text: causeOf(error) }),
    );
    await this.#log({ ...ending, text: ending.text?.slice(0, LOGGED_CHARACTERS).toWellFormed(), ended: Date.now() });
  }

  async #prompt(): Promise<Ending> {
    const { prompt, folder, mode } = this.task;
    const { signal } = this.#stop;
    const model = storedModel();
    if (!model) return { outcome: "failed", text: t("No model is chosen. Choose one in Model settings.") };
    if (folder && (await hasLapsed(folder))) {
      const text = t("The permission for “{name}” has lapsed. Run now renews it.", { name: folder.name });
      return { outcome: "failed", text };
    }
    // A task never answers for the user. It only learns that someone is being asked.
    const ask = (_: unknown, call: Withdrawable): Promise<never> => this.#wait(call.signal);
    const agent = await open({ model, mode, workspace: folder, approve: ask, answer: ask });
    try {
      await this.#log({ conversation: (await agent.state()).conversation.id });
      if (signal.aborted) return { outcome: signal.reason };
      const { stop, text, error } = await agent.prompt(prompt, { signal });
      const staged = (await agent.changes.list().catch(() => [])).length;
      if (stop === "aborted") return { outcome: signal.reason ?? "stopped", text, staged };
      return { outcome: stop === "error" ? "failed" : stop, text: error ? causeOf(error) : text, staged };
    } finally {
      await agent.close();
    }
  }

  #wait(over: AbortSignal): Promise<never> {
    const count = (step: number): void => {
      this.#questions += step;
      void this.#log({ outcome: this.waiting ? "waiting" : "running" });
    };
    const timer = setTimeout(() => this.stop("unanswered"), PATIENCE);
    count(1);
    over.addEventListener("abort", () => {
      clearTimeout(timer);
      count(-1);
    });
    return new Promise(() => {});
  }

  async #log(change: Partial<Run>): Promise<void> {
    await changeTask(this.task.id, ({ runs }) => {
      const run = runs.find(({ id }) => id === this.#run.id);
      if (run && run.ended === undefined) Object.assign(run, change);
    });
  }
}
