import { type Signal, signal } from "@preact/signals";
import { type Problem, problemFrom } from "../../ui/kit/problem";

export interface Job {
  title: string;
  /** From 0 to 1, once it is known. */
  share: Signal<number | undefined>;
}

/** The user's actions under way, and the last one that failed. */
export class Jobs {
  readonly running: Signal<Job[]> = signal([]);
  readonly problem: Signal<Problem | undefined> = signal(undefined);

  /** Shows a progress bar while `work` lasts. A failure is shown under `failed`, and gives undefined. */
  async run<T>(
    title: string,
    failed: string,
    work: (progress: (share: number) => void) => Promise<T>,
  ): Promise<T | undefined> {
    const job: Job = { title, share: signal<number | undefined>(undefined) };
    this.running.value = [...this.running.value, job];
    try {
      return await work((share) => {
        job.share.value = share;
      });
    } catch (error) {
      this.problem.value = problemFrom(failed, error);
      return undefined;
    } finally {
      this.running.value = this.running.value.filter((other) => other !== job);
    }
  }
}
