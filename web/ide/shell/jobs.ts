import { Cell } from "../../ui/kit/cell";
import { type Problem, problemFrom } from "../../ui/kit/problem";

export interface Job {
  title: string;
  /** From 0 to 1, once it is known. */
  share: Cell<number | undefined>;
}

/** The user's actions under way, and the last one that failed. */
export class Jobs {
  readonly running: Cell<Job[]> = new Cell<Job[]>([]);
  readonly problem: Cell<Problem | undefined> = new Cell<Problem | undefined>(undefined);

  /** Shows a progress bar while `work` lasts. A failure is shown under `failed`, and gives undefined. */
  async run<T>(
    title: string,
    failed: string,
    work: (progress: (share: number) => void) => Promise<T>,
  ): Promise<T | undefined> {
    const job: Job = { title, share: new Cell<number | undefined>(undefined) };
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
