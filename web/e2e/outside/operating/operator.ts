import type { Step } from "./jobs.ts";

/** One turn of a model. */
export interface Turn {
  /** What it is shown for this turn alone. */
  shown: string;
  /** Its call and the answer, which stay in its history. */
  call: string;
  answer: string;
}

/** Does the steps of a job on the open page, with one product's tools. */
export interface Operator {
  /** The turns of the current job. */
  turns: Turn[];
  /** Starts on a page that has just loaded. */
  attach(): Promise<void>;
  /** Starts a job, knowing nothing of the page. */
  begin(): Promise<void>;
  /** Throws if the step cannot be done. */
  take(step: Step): Promise<void>;
  /** The turn in which the model says that it has finished. */
  end(): Promise<void>;
}
